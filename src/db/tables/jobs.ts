import { sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  primaryKey,
  smallint,
  text,
} from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

/**
 * What the producer sent. Each job also has one row in either `live_jobs` or `outcomes`. There are no
 * foreign keys, which would lock this row at every step of the job's life.
 */
export const jobs = leasehold.table(
  'jobs',
  {
    id: int8('id').primaryKey(),
    createdAt: time('created_at').notNull(),
    cost: bigint('cost', { mode: 'number' }).notNull(),
    /** As asked for. A retry by hand grants this many more. */
    maxAttempts: integer('max_attempts').notNull(),
    priority: smallint('priority').notNull(),
    queue: name('queue').notNull(),
    /** Empty for a job without a group, here and in every other table. */
    group: name('group_name').notNull(),
    type: text('type'),
    /** JSON as sent, like every any-JSON column: jsonb would reorder keys and refuse `\u0000`. */
    payload: text('payload'),
    metadata: text('metadata'),
    /** Only the fields that the job or its queue's defaults gave. */
    retry: jsonb('retry'),
    timeoutSeconds: doublePrecision('timeout_seconds'),
    groupVersion: text('group_version'),
    idempotencyKey: text('idempotency_key'),
    uniqueKey: name('unique_key'),
    uniqueUntil: text('unique_until'),
    onDuplicate: text('on_duplicate'),
    onDependencyFailure: text('on_dependency_failure'),
    ref: text('ref'),
    parentId: int8('parent_id'),
    /** The schedule that made this job or its ancestor, and the id of the job that it made. */
    schedule: name('schedule'),
    runId: int8('run_id'),
    /** The attempts that it had had when it was last replaced or moved. Its retry delay counts from there. */
    attemptsReplaced: integer('attempts_replaced'),
    /** A job that it needed, and that was deleted without having completed. So it can never run. */
    lostDependency: int8('lost_dependency'),
    tags: text('tags').array(),
    /** As given, or as worked out from `expiresInSeconds`, which is kept so that a `replace` can do so again. */
    expiresAt: time('expires_at'),
    expiresInSeconds: doublePrecision('expires_in_seconds'),
    maxDelaySeconds: doublePrecision('max_delay_seconds'),
    /** A step of its parent made it, so its failure is the parent's to handle. False once that step is forgotten. */
    fromStep: boolean('from_step'),
    /** How many children its own steps have made. */
    stepChildren: integer('step_children'),
    /** The job whose finish made this job or its ancestor, by a queue's `onFinish`. */
    onFinishOf: int8('on_finish_of'),
    /** How many of its children were erased without having completed. They count as cancelled. Null until any is erased. */
    erasedChildren: integer('erased_children'),
    /** The queue whose SQS redrive policy moved it here. */
    movedFrom: name('moved_from'),
    /** When its first attempt began, once that has failed in a queue with SQS settings. */
    firstStartedAt: time('first_started_at'),
    /** How often it was retried by hand, moved or given a new payload, if its queue has had `push`. Part of its `webhook-id`. */
    revision: integer('revision'),
  },
  (t) => [
    index('jobs_by_parent').on(t.parentId, t.id).where(sql`parent_id is not null`),
    index('jobs_by_unique_key').on(t.uniqueKey, t.id).where(sql`unique_key is not null`),
    index('jobs_by_schedule').on(t.schedule, t.id).where(sql`schedule is not null`),
    index('jobs_by_finish_of').on(t.onFinishOf).where(sql`on_finish_of is not null`),
  ],
);

/** The index of `jobs.tags`. Unlike a GIN index it is in order of id, so a page of a common tag is as cheap as any. */
export const jobTags = leasehold.table(
  'job_tags',
  { jobId: int8('job_id').notNull(), tag: name('tag').notNull() },
  (t) => [primaryKey({ columns: [t.tag, t.jobId] })],
);

/** A job may have several: a key sent with a duplicate of a unique job stands for that job from then on. */
export const idempotencyKeys = leasehold.table(
  'idempotency_keys',
  { jobId: int8('job_id').notNull(), queue: name('queue').notNull(), key: name('key').notNull() },
  (t) => [primaryKey({ columns: [t.queue, t.key] }), index('idempotency_keys_by_job').on(t.jobId)],
);

/** Who holds each `uniqueKey` now. */
export const uniqueKeys = leasehold.table(
  'unique_keys',
  {
    jobId: int8('job_id').notNull(),
    queue: name('queue').notNull(),
    key: name('key').notNull(),
    /** The started job that the holder took the key from, and runs after. It may have finished since. */
    takenFrom: int8('taken_from'),
  },
  (t) => [primaryKey({ columns: [t.queue, t.key] })],
);

export const progress = leasehold.table('progress', {
  jobId: int8('job_id').primaryKey(),
  progress: text('progress'),
  checkpoint: text('checkpoint'),
});
