import { sql } from 'drizzle-orm';
import { boolean, check, integer, json, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { leasehold, name, rowNumber, time, xid8 } from './schema.ts';

/**
 * Writes that may let a claim succeed, for instances to keep their lanes current. It is read by
 * transaction id, since a sequence or a time would miss a transaction that commits late.
 */
export const news = leasehold.table(
  'news',
  {
    xid: xid8('xid').notNull().default(sql`pg_current_xact_id()`),
    queue: name('queue').notNull(),
    kind: text('kind').$type<'arrivals' | 'unblocked' | 'settings'>().notNull(),
    items: json('items'),
    rowNumber: rowNumber(),
  },
  (t) => [primaryKey({ columns: [t.xid, t.rowNumber] })],
);

/** One row of facts about the service as a whole. */
export const service = leasehold.table(
  'service',
  {
    only: boolean('only_row').primaryKey().default(true),
    /** When an instance last looked for expired leases. A gap means that workers could not reach us. */
    seenAt: time('seen_at'),
    /** As the last instance to start was configured. For `leasehold.enqueue`. */
    maxPayloadBytes: integer('max_payload_bytes').notNull().default(1_048_576),
    /** Tells this database's jobs from another's, in the ids that others drop repeats by. */
    installation: uuid('installation').notNull().defaultRandom(),
  },
  () => [check('service_has_one_row', sql`only_row`)],
);
