import { sql } from 'drizzle-orm';
import { boolean, index, jsonb, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

/**
 * Work that an SQS call began on all of a queue's jobs, and that may outlast the call. A row says nothing of any
 * job. It goes when the work is done, but for a move's, which stays to be listed.
 */
export const sqsTasks = leasehold.table(
  'sqs_tasks',
  {
    /** From the same numbers as jobs' ids, so the jobs that were there at the call have lower ones. */
    id: int8('id').primaryKey(),
    startedAt: time('started_at').notNull(),
    /** When its next step is due. The last step of a move that has ended deletes the row. */
    dueAt: time('due_at').notNull(),
    /** The id of the job that this lap through the queue has reached. */
    reached: int8('reached').notNull().default(sql`0`),
    moved: int8('moved').notNull().default(sql`0`),
    toMove: int8('to_move'),
    /** This lap has had to leave a job for the next. */
    passedOver: boolean('passed_over').notNull().default(false),
    queue: name('queue').notNull(),
    /** A `delete` becomes a `forget` when only the queue's history is left. */
    kind: text('kind').$type<'purge' | 'delete' | 'forget' | 'retain' | 'move'>().notNull(),
    status: text('status').$type<'RUNNING' | 'COMPLETED' | 'CANCELLED' | 'FAILED'>().notNull(),
    /** What the call asked for. The step of each kind says what it reads here. */
    terms: jsonb('terms'),
    failure: text('failure'),
  },
  (t) => [
    index('sqs_tasks_by_queue').on(t.queue, t.id),
    index('sqs_tasks_due').on(t.dueAt),
    uniqueIndex('sqs_tasks_one_move').on(t.queue).where(sql`kind = 'move' and status = 'RUNNING'`),
  ],
);
