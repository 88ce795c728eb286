import { boolean, integer } from 'drizzle-orm/pg-core';
import { leasehold, name, time } from './schema.ts';

/** The builds whose SQL functions are installed. See `src/db/functions/install.ts`. */
export const builds = leasehold.table('builds', {
  /** What the names of its functions end in. */
  id: name('id').primaryKey(),
  /** How many migrations it knows. Of two builds, the one that knows more is the later. */
  migrations: integer('migrations').notNull(),
  installedAt: time('installed_at').notNull().defaultNow(),
  /** When one of its instances last checked in. */
  seenAt: time('seen_at').notNull().defaultNow(),
  /** `leasehold.enqueue` calls its functions. */
  servesEnqueue: boolean('serves_enqueue').notNull().default(false),
});
