import { sql } from 'drizzle-orm';
import { bigint, boolean, check, doublePrecision, index, integer, primaryKey } from 'drizzle-orm/pg-core';
import { leasehold, name, time, xid8 } from './schema.ts';

const tally = (column: string) => bigint(column, { mode: 'number' }).notNull();

/** The sum of the `count_changes` that have been rolled up. */
export const queueCounts = leasehold.table(
  'queue_counts',
  {
    jobs: tally('jobs'),
    changedAt: time('changed_at').notNull(),
    queue: name('queue').notNull(),
    state: name('state').notNull(),
  },
  (t) => [primaryKey({ columns: [t.queue, t.state] })],
);

/** Which transactions may still have rows in `count_changes`, so that nobody walks the deleted ones. */
export const countHorizon = leasehold.table(
  'count_horizon',
  {
    only: boolean('only_row').primaryKey().default(true),
    /** This one and all later ones. */
    fromXid: xid8('from_xid').notNull(),
    /** Earlier ones that were still open at the last roll-up. */
    openXids: xid8('open_xids').array().notNull(),
    /** Equals the row's own `xmin`, unless the row was restored into a cluster with other xids. */
    writtenBy: xid8('written_by').notNull(),
  },
  () => [check('count_horizon_has_one_row', sql`only_row`)],
);

/** What happened in a queue, by minute for the last hour and by quarter of an hour for the last day. */
export const activity = leasehold.table(
  'activity',
  {
    at: time('at').notNull(),
    enqueued: tally('enqueued'),
    started: tally('started'),
    /** Attempts that ended in any way. */
    ended: tally('ended'),
    /** Attempts that failed or expired, with another to come. */
    retried: tally('retried'),
    completed: tally('completed'),
    failed: tally('failed'),
    cancelled: tally('cancelled'),
    waitedSeconds: doublePrecision('waited_seconds').notNull(),
    ranSeconds: doublePrecision('ran_seconds').notNull(),
    stepSeconds: integer('step_seconds').notNull(),
    queue: name('queue').notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.queue, t.stepSeconds, t.at] }),
    index('activity_by_time').on(t.stepSeconds, t.at),
  ],
);
