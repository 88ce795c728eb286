import { sql } from 'drizzle-orm';
import { doublePrecision, integer, primaryKey, text } from 'drizzle-orm/pg-core';
import { leasehold, name, rowNumber, xid8 } from './schema.ts';

/**
 * Every statement that moves jobs appends how many, and maintenance rolls the rows up: a counter per
 * queue would make writers wait for each other.
 */
export const countChanges = leasehold.table(
  'count_changes',
  {
    xid: xid8('xid').notNull().default(sql`pg_current_xact_id()`),
    /** Summed over the jobs: time spent ready for a move to `running`, time run for a move from it. */
    seconds: doublePrecision('seconds'),
    jobs: integer('jobs').notNull(),
    queue: name('queue').notNull(),
    /** Null for new jobs. */
    fromState: text('from_state'),
    /** Null for deleted jobs. */
    toState: text('to_state'),
    /** For a move from `running`: complete, fail, release or expire. */
    ending: text('ending'),
    rowNumber: rowNumber(),
  },
  (t) => [primaryKey({ columns: [t.xid, t.rowNumber] })],
);
