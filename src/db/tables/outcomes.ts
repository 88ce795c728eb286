import { sql } from 'drizzle-orm';
import { boolean, index, integer, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

/** What finished a job: a lease call, its lease's expiry, a cancel, its own `expiresAt`, a relative, or an SQS move task. */
export type Ending =
  | 'complete'
  | 'fail'
  | 'release'
  | 'expire'
  | 'cancel'
  | 'deadline'
  | 'dependency'
  | 'parent'
  | 'children'
  | 'move';

/** One row for each finished job. A retry by hand moves it back to `live_jobs`. */
export const outcomes = leasehold.table(
  'outcomes',
  {
    jobId: int8('job_id').primaryKey(),
    runAt: time('run_at').notNull(),
    finishedAt: time('finished_at').notNull(),
    /** Retention counts from here: the finish, or later while a relative keeps the job. */
    retainedFrom: time('retained_from').notNull(),
    startedAt: time('started_at'),
    attempt: integer('attempt').notNull(),
    maxAttempts: integer('max_attempts').notNull(),
    /** The token of the call that finished it, so that a repeat of that call is recognised. */
    leaseToken: uuid('lease_token'),
    cancelRequested: boolean('cancel_requested').notNull(),
    state: name('state').$type<'completed' | 'failed' | 'cancelled'>().notNull(),
    ending: text('ending').$type<Ending>().notNull(),
    queue: name('queue').notNull(),
    group: name('group_name').notNull(),
    type: text('type'),
    /** Of the latest error. */
    errorCode: text('error_code'),
    parentId: int8('parent_id'),
    result: text('result'),
  },
  (t) => [
    index('outcomes_by_queue').on(t.queue, t.state, t.jobId),
    index('outcomes_by_age').on(t.queue, t.state, t.retainedFrom),
    index('outcomes_failed_by_group')
      .on(t.queue, t.group, t.jobId)
      .where(sql`state = 'failed' and group_name <> ''`),
    // Failed jobs lie far apart, so their summary reads this and not the table. An index has no room for very long names.
    index('outcomes_failed_summary')
      .on(t.queue, t.jobId, t.type, t.errorCode, t.group, t.finishedAt)
      .where(
        sql`state = 'failed' and coalesce(octet_length(type), 0) + coalesce(octet_length(error_code), 0) + octet_length(group_name) < 2000`,
      ),
    index('outcomes_of_unsuccessful_children')
      .on(t.parentId, t.jobId)
      .where(sql`parent_id is not null and state <> 'completed'`),
  ],
);

export const errors = leasehold.table(
  'errors',
  {
    jobId: int8('job_id').notNull(),
    /** Orders a job's errors. An attempt's number cannot, since a parent may fail twice in one attempt. */
    number: int8('number').notNull(),
    at: time('at').notNull(),
    attempt: integer('attempt').notNull(),
    message: text('message').notNull(),
    code: text('code'),
    stack: text('stack'),
    workerId: text('worker_id'),
    /** The token of the `fail` call and the answer that it got, so that a repeat gets the same. */
    leaseToken: uuid('lease_token'),
    nextState: text('next_state'),
    nextRunAt: time('next_run_at'),
  },
  (t) => [primaryKey({ columns: [t.jobId, t.number] })],
);
