import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, jsonb, primaryKey, text } from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

/**
 * Settings. A queue works without a row, so an enqueue never waits to create one. The jsonb columns hold
 * the contract's objects as given; null means the default.
 */
export const queues = leasehold.table(
  'queues',
  {
    name: name('name').primaryKey(),
    createdAt: time('created_at').notNull().defaultNow(),
    paused: boolean('paused').notNull().default(false),
    heldUntil: time('held_until'),
    /** The queue or one of its groups has a limit: claims take turns under a lock and give out slots. */
    limited: boolean('limited').notNull().default(false),
    concurrency: integer('concurrency'),
    rateLimit: jsonb('rate_limit'),
    groupConcurrency: integer('group_concurrency'),
    groupRateLimit: jsonb('group_rate_limit'),
    groupOrdered: boolean('group_ordered').notNull().default(false),
    /** `groupOrdered` as the jobs' lines reflect it. The two differ only while the setting is changed. */
    linedUp: boolean('lined_up').notNull().default(false),
    groupBackoff: jsonb('group_backoff'),
    maxPassOverSeconds: doublePrecision('max_pass_over_seconds'),
    defaults: jsonb('defaults'),
    retention: jsonb('retention'),
    maxUnfinished: integer('max_unfinished'),
    onFinish: jsonb('on_finish'),
    /** The names of the limits that it shares. */
    limits: text('limits').array(),
    /** What SQS calls have set that no other column holds. See `SqsSettings`. */
    sqs: jsonb('sqs'),
    push: jsonb('push'),
  },
  (t) => [index('queues_with_push').on(t.name).where(sql`push is not null`)],
);

/** Only groups with an override, a hold or a failure have a row. */
export const groups = leasehold.table(
  'groups',
  {
    queue: name('queue').notNull(),
    name: name('name').notNull(),
    changedAt: time('changed_at').notNull(),
    weight: integer('weight'),
    concurrency: integer('concurrency'),
    rateLimit: jsonb('rate_limit'),
    backoff: jsonb('backoff'),
    paused: boolean('paused').notNull().default(false),
    /** From a `release` with `hold`. Unlike the backoff's wait, a new `groupVersion` does not end it. */
    heldUntil: time('held_until'),
    version: text('version'),
    /** In a row. */
    failures: integer('failures').notNull().default(0),
    /** The latest outcomes, oldest first: `x` for a failure and `.` for a success. */
    recent: text('recent').notNull().default(''),
    blockedUntil: time('blocked_until'),
    /** One job at a time, until one succeeds. */
    probing: boolean('probing').notNull().default(false),
    suspended: boolean('suspended').notNull().default(false),
  },
  (t) => [
    primaryKey({ columns: [t.queue, t.name] }),
    index('groups_with_limits')
      .on(t.queue)
      .where(sql`concurrency is not null or rate_limit is not null or backoff is not null`),
    index('groups_with_weight').on(t.queue).where(sql`weight is not null`),
    index('groups_blocked').on(
      t.queue,
      sql`(case when paused or suspended then 'infinity' else greatest(blocked_until, held_until) end)`,
    ),
    index('groups_without_overrides')
      .on(t.queue, t.changedAt)
      .where(sql`not paused and num_nonnulls(weight, concurrency, rate_limit, backoff) = 0`),
  ],
);

/** The log behind rate limits: a row per claim and limit. An empty group stands for the whole queue. */
export const starts = leasehold.table(
  'starts',
  {
    at: time('at').notNull(),
    expiresAt: time('expires_at').notNull(),
    /** A running total, so that the starts in a window are the difference between two rows. */
    before: int8('before').notNull(),
    count: integer('count').notNull(),
    queue: name('queue').notNull(),
    group: name('group_name').notNull(),
  },
  (t) => [primaryKey({ columns: [t.queue, t.group, t.at] }), index('starts_by_expiry').on(t.expiresAt)],
);

/** The one worker per queue that is left to drain, and the costly job that it drains for. */
export const reservations = leasehold.table(
  'reservations',
  {
    queue: name('queue').primaryKey(),
    jobId: int8('job_id').notNull(),
    workerId: text('worker_id').notNull(),
    /** After this the worker counts as gone, unless it runs a job of the queue. */
    until: time('until').notNull(),
    /** After this another worker may be tried. Null in an earlier build's reservation, as are the next two. */
    termEndsAt: time('term_ends_at'),
    termSeconds: doublePrecision('term_seconds'),
    /** The least that the worker has had in use. Each new low starts its term afresh. */
    leastInUse: int8('least_in_use'),
  },
  (t) => [index('reservations_by_worker').on(t.workerId)],
);
