import Type, { type Static } from 'typebox';
import { DEFAULTS } from './defaults.ts';
import {
  choice,
  count,
  decimal,
  described,
  flag,
  list,
  named,
  nullable,
  optional,
  seconds,
  text,
  time,
} from './fields.ts';
import { leaseSeconds, maxAttempts, priority, RetryPolicy, timeoutSeconds } from './job-options.ts';
import { StateCounts } from './job-state.ts';
import { nextCursor } from './paging.ts';
import { concurrency, GroupBackoff, RateLimit } from './throttles.ts';

export const QueueDefaults = named('QueueDefaults', 'Values for jobs and claims that give none.', {
  maxAttempts: optional(maxAttempts('Attempts before a job has failed for good.')),
  retry: optional(described(RetryPolicy, 'The wait between attempts.')),
  timeoutSeconds: optional(timeoutSeconds('The longest that one attempt may run.')),
  priority: optional(priority('Higher runs first.')),
  leaseSeconds: optional(leaseSeconds('How long a lease lasts.')),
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

export const QueuePatch = named(
  'QueuePatch',
  "Changes to a queue's settings. Each replaces its field whole.",
  {
    ...Type.Partial(Type.Object(settings)).properties,
    reset: optional(
      list(
        choice(Object.keys(settings) as (keyof typeof settings)[], 'A setting.'),
        'Settings to put back to their defaults.',
        { maxItems: 100 },
      ),
    ),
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
});
export type Queue = Static<typeof Queue>;

export const QueueList = named('QueueList', 'A page of queues.', {
  queues: list(Queue, 'By name.'),
  nextCursor,
});
export type QueueList = Static<typeof QueueList>;

export const DeleteQueueQuery = Type.Object({
  force: optional(flag('Delete it although it has unfinished jobs.')),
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
