import { bigint, index, primaryKey, text } from 'drizzle-orm/pg-core';
import { leasehold, name, time } from './schema.ts';

/** Who has claimed from which queue lately. Instances write it every few seconds, never during a claim. */
export const workers = leasehold.table(
  'workers',
  {
    seenAt: time('seen_at').notNull(),
    capacity: bigint('capacity', { mode: 'number' }),
    maxCost: bigint('max_cost', { mode: 'number' }),
    /** Empty for all the workers that give none. */
    workerId: name('worker_id').notNull(),
    queue: name('queue').notNull(),
  },
  (t) => [primaryKey({ columns: [t.workerId, t.queue] }), index('workers_by_age').on(t.seenAt)],
);

/** The collector's bookmarks: how far it has come in `outcomes_by_age`, so that it does not walk what it has deleted. */
export const collectionMarks = leasehold.table(
  'collection_marks',
  {
    mark: time('mark').notNull(),
    /** When it last started from the beginning, for the rows that were locked when it passed them. */
    sweptAt: time('swept_at').notNull(),
    queue: name('queue').notNull(),
    state: name('state').notNull(),
  },
  (t) => [primaryKey({ columns: [t.queue, t.state] })],
);

/** The latest rebuild of each index. Writing the row is how an instance takes the work for itself. */
export const rebuilds = leasehold.table('rebuilds', {
  indexName: text('index_name').primaryKey(),
  startedAt: time('started_at').notNull(),
});
