import Type, { type Static } from 'typebox';
import { DEFAULTS } from './defaults.ts';
import {
  choice,
  count,
  decimal,
  described,
  flag,
  list,
  name,
  named,
  nullable,
  optional,
  seconds,
  text,
  time,
  whole,
} from './fields.ts';
import {
  expiresInSeconds,
  leaseSeconds,
  maxAttempts,
  priority,
  RetryPolicy,
  timeoutSeconds,
} from './job-options.ts';
import { StateCounts } from './job-state.ts';
import { LIMITS } from './limits.ts';
import { nextCursor } from './paging.ts';
import { NewPush, Push } from './push.ts';
import { QueueSqs } from './queue-sqs.ts';
import { concurrency, GroupBackoff, RateLimit } from './throttles.ts';

export const QueueDefaults = named('QueueDefaults', 'Values for jobs and claims that give none.', {
  maxAttempts: optional(maxAttempts('Attempts before a job has failed for good.')),
  retry: optional(described(RetryPolicy, 'The wait between attempts.')),
  timeoutSeconds: optional(timeoutSeconds('The longest that one attempt may run.')),
  priority: optional(priority('Higher runs first.')),
  leaseSeconds: optional(leaseSeconds('How long a lease lasts.')),
  expiresInSeconds: optional(expiresInSeconds('A job expires this long after it is first due.')),
});
export type QueueDefaults = Static<typeof QueueDefaults>;

export const Retention = named('Retention', 'How long finished jobs are kept.', {
  completedSeconds: optional(
    seconds(`For completed jobs. Default ${DEFAULTS.retention.completedSeconds}, a day.`),
  ),
  failedSeconds: optional(
    seconds(`For failed and cancelled jobs. Default ${DEFAULTS.retention.failedSeconds}, a week.`),
  ),
});
export type Retention = Static<typeof Retention>;

export const OnFinish = named('OnFinish', 'Each finish in one of `states` enqueues one job in `queue`.', {
  queue: name('Its jobs get the payload `{id, queue, type, group, state, error}`.'),
  states: list(choice(['completed', 'failed', 'cancelled'], 'A final state.'), 'The finishes that count.', {
    minItems: 1,
    maxItems: 3,
  }),
});
export type OnFinish = Static<typeof OnFinish>;

const settings = {
  paused: flag('No job is handed out. Enqueues are still accepted.'),
  concurrency: concurrency('The most jobs that run at once.'),
  rateLimit: described(RateLimit, 'How often jobs may start.'),
  groupConcurrency: concurrency('The most jobs of one group that run at once.'),
  groupRateLimit: described(RateLimit, "How often one group's jobs may start."),
  groupOrdered: flag("Each group's jobs run one at a time, in the order in which they could first run."),
  groupBackoff: described(GroupBackoff, 'How failing groups are slowed down.'),
  maxPassOverSeconds: seconds(
    `How long a costly job is passed over before a worker drains for it. Default ${DEFAULTS.maxPassOverSeconds}.`,
  ),
  defaults: described(QueueDefaults, 'Values for jobs and claims that give none.'),
  retention: described(Retention, 'How long finished jobs are kept.'),
};

/** Optional in answers, so that clients can still read those of a release that lacks them. */
const laterSettings = {
  maxUnfinished: whole(1, LIMITS.count, 'With this many unfinished jobs, enqueues are refused with a 429.'),
  onFinish: described(OnFinish, 'Where to enqueue a job when one of its own finishes.'),
  limits: list(name("A shared limit's name."), 'The limits that it shares with other queues.', {
    maxItems: LIMITS.limitsPerQueue,
  }),
  push: described(NewPush, 'Where the service delivers its jobs, in place of a worker.'),
};

const SETTINGS = Object.keys({ ...settings, ...laterSettings }) as (
  | keyof typeof settings
  | keyof typeof laterSettings
)[];

export const QueuePatch = named(
  'QueuePatch',
  "Changes to a queue's settings. Each replaces its field whole.",
  {
    ...Type.Partial(Type.Object(settings)).properties,
    reset: optional(
      list(choice(SETTINGS, 'A setting.'), 'Settings to put back to their defaults.', { maxItems: 100 }),
    ),
    ...Type.Partial(Type.Object(laterSettings)).properties,
  },
);
export type QueuePatch = Static<typeof QueuePatch>;

export const Queue = named('Queue', 'A queue, with its settings and counts. A null limit is no limit.', {
  name: text("The queue's name."),
  ...settings,
  concurrency: nullable(settings.concurrency),
  rateLimit: nullable(settings.rateLimit),
  groupConcurrency: nullable(settings.groupConcurrency),
  groupRateLimit: nullable(settings.groupRateLimit),
  groupBackoff: nullable(settings.groupBackoff),
  heldUntil: nullable(time('Until when a `release` with `hold` keeps its jobs back.')),
  counts: described(StateCounts, 'Its jobs by state.'),
  oldestReadySeconds: nullable(
    decimal(
      'How long its oldest ready job has waited. A lower bound when the ready jobs span more than 100 pairs of group and priority.',
    ),
  ),
  blockedGroups: count('Groups that are paused, suspended, held or backing off, counted up to 100,000.'),
  maxUnfinished: optional(nullable(laterSettings.maxUnfinished)),
  onFinish: optional(nullable(laterSettings.onFinish)),
  limits: optional(laterSettings.limits),
  claimable: optional(
    count(
      'Ready jobs that pauses, holds, suspension, backoff and the lines of ordered groups would let a worker have. Concurrency and rate limits are not considered.',
    ),
  ),
  oldestClaimableSeconds: optional(
    nullable(decimal('How long the oldest of those has been ready. A lower bound among many groups.')),
  ),
  claimableCapped: optional(flag('There was too much to count, so `claimable` is a lower bound.')),
  push: optional(nullable(described(Push, 'Where the service delivers its jobs, in place of a worker.'))),
  sqs: optional(nullable(described(QueueSqs, 'Null unless an SQS call has made or changed the queue.'))),
});
export type Queue = Static<typeof Queue>;

export const QueueList = named('QueueList', 'A page of queues.', {
  queues: list(Queue, 'By name.'),
  nextCursor,
});
export type QueueList = Static<typeof QueueList>;

export const DeleteQueueQuery = Type.Object({
  force: optional(flag('Delete it although it has unfinished jobs.')),
  ifEmpty: optional(flag('Delete no job: a queue that has any stays. Not together with `force`.')),
});
export type DeleteQueueQuery = Static<typeof DeleteQueueQuery>;

export const DeletedQueue = named('DeletedQueue', 'A queue that was deleted.', {
  name: text("The queue's name."),
  deletedJobs: count('How many jobs went with it.'),
  remainingJobs: count(
    'Jobs that are left, because jobs in other queues need them or the call ran out of time. Repeat it until this is 0.',
  ),
});
export type DeletedQueue = Static<typeof DeletedQueue>;
