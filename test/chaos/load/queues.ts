/** The checker holds only a few queues' histories at a time, so this bounds its memory. */
const JOBS_PER_BULK_QUEUE = 25_000;

/** The timeout never strikes. It is there because `timeoutAt` gives away when a lease began. */
const defaults = {
  timeoutSeconds: 3600,
  maxAttempts: 100,
  retry: { strategy: 'fixed', baseSeconds: 0.05 },
  leaseSeconds: 2,
};

/** Nobody works on the queue that it names, whose jobs are read at the end. */
const notifying = (name) => ({
  onFinish: { queue: `${name}-notices`, states: ['completed', 'failed', 'cancelled'] },
});

const TROUBLE = { flaky: 0.05, snooze: 0.05, doomed: 0.02 };

/**
 * Jobs trickle in, so that many find a claim waiting and no job ahead of them. Two that come together are more than
 * their group may start.
 */
const AWAITED = {
  awaited: true,
  plans: TROUBLE,
  groups: 6,
  maxJobs: 2,
  holdMs: 100,
  backlog: 12,
  everyMs: 150,
};

/**
 * `plans` are the shares of jobs that a worker does not simply complete; see worker.ts. A worker takes up to
 * `maxJobs` and holds them for about `holdMs`; a queue without these has workers of its own. Producers keep about
 * `backlog` jobs unfinished, with a round of calls every `everyMs`; see rounds.ts.
 */
const KINDS = {
  bulk: {
    settings: { defaults: { ...defaults, leaseSeconds: 4 } },
    plans: { flaky: 0.01, snooze: 0.01, doomed: 0.002, stall: 0.0003 },
    maxJobs: 250,
    holdMs: 0,
  },
  single: {
    plans: { ...TROUBLE, stall: 0.25, slow: 0.05, late: 0.1 },
    maxJobs: 1,
    holdMs: 0,
    backlog: 60,
    everyMs: 60,
  },
  limited: {
    settings: { concurrency: 6, groupConcurrency: 2 },
    plans: { ...TROUBLE, stall: 0.003 },
    groups: 4,
    maxJobs: 4,
    holdMs: 100,
    backlog: 40,
  },
  rated: {
    settings: { rateLimit: { jobs: 15, perSeconds: 0.5 }, groupRateLimit: { jobs: 4, perSeconds: 0.4 } },
    plans: TROUBLE,
    groups: 4,
    maxJobs: 4,
    holdMs: 20,
    backlog: 40,
  },
  ordered: {
    settings: { groupOrdered: true },
    plans: { ...TROUBLE, stall: 0.003 },
    groups: 6,
    maxJobs: 3,
    holdMs: 100,
    backlog: 40,
  },
  'awaited-limited': { ...AWAITED, settings: { concurrency: 4, groupConcurrency: 1 } },
  'awaited-rated': {
    ...AWAITED,
    settings: { rateLimit: { jobs: 5, perSeconds: 0.5 }, groupRateLimit: { jobs: 1, perSeconds: 0.2 } },
    holdMs: 20,
  },
  'awaited-ordered': { ...AWAITED, settings: { groupOrdered: true } },
  shipped: { plans: { flaky: 0.05 }, backlog: 100, everyMs: 700 },
  flows: {
    settings: notifying('flows'),
    plans: { ...TROUBLE, split: 0.2, stall: 0.005 },
    maxJobs: 8,
    holdMs: 100,
    backlog: 80,
  },
  ticks: { plans: {}, maxJobs: 4, holdMs: 0, schedules: { 'every-second': 1, 'less-often': 1.5 } },
  timed: {
    settings: { groupOrdered: true },
    plans: { flaky: 0.02, snooze: 0.02 },
    groups: 6,
    maxJobs: 100,
    holdMs: 50,
    backlog: 60,
  },
  meddled: {
    settings: notifying('meddled'),
    plans: { flaky: 0.1, doomed: 0.25, slow: 0.4, stall: 0.1, late: 0.4 },
    maxJobs: 4,
    holdMs: 200,
    backlog: 40,
  },
  unique: {
    // Retries wait long enough to be replaced.
    settings: { defaults: { ...defaults, retry: { strategy: 'fixed', baseSeconds: 0.6 } } },
    plans: { ...TROUBLE, flaky: 0.3, slow: 0.3, stall: 0.02, late: 0.2 },
    maxJobs: 2,
    holdMs: 200,
    backlog: 40,
  },
  held: { plans: { ...TROUBLE, slow: 0.3 }, maxJobs: 4, holdMs: 100, backlog: 60, everyMs: 1500 },
  failing: {
    settings: {
      groupBackoff: { strategy: 'exponential', baseSeconds: 0.5, maxSeconds: 1, afterFailures: 1 },
    },
    // Most attempts fail, since a lease is known to be a probe only if no success can have come before it.
    plans: { doomed: 0.6, flaky: 0.25, snooze: 0.05, stall: 0.05 },
    groups: 3,
    maxJobs: 4,
    holdMs: 100,
    backlog: 15,
  },
  fleeting: {
    settings: { retention: { completedSeconds: 3, failedSeconds: 5 } },
    plans: { doomed: 0.15, split: 0.2, flaky: 0.1 },
    maxJobs: 4,
    holdMs: 50,
    backlog: 30,
    everyMs: 1000,
  },
  // Its workers claim from two queues at once, which therefore share a history.
  costly: {
    names: ['costly', 'costly-rival'],
    settings: { maxPassOverSeconds: 1 },
    plans: {},
    backlog: 100,
    everyMs: 500,
  },
  // The plans are those of the parents; see durable.ts.
  durable: {
    settings: notifying('durable'),
    plans: { flaky: 0.1, stall: 0.1, hasty: 0.2, interrupted: 0.3 },
    maxJobs: 4,
    holdMs: 20,
    backlog: 30,
  },
  // Its workers fall behind, so that jobs expire in every state.
  expiring: {
    settings: {
      ...notifying('expiring'),
      defaults: { ...defaults, retry: { strategy: 'fixed', baseSeconds: 0.3 } },
    },
    plans: { flaky: 0.2, snooze: 0.2, nap: 0.2, stall: 0.1, late: 0.2 },
    maxJobs: 1,
    holdMs: 300,
    backlog: 30,
    everyMs: 500,
  },
  // Its queues share a history, as they do their limits. Workers claim from either, or from both.
  shared: {
    names: ['shared', 'shared-too'],
    settings: { limits: ['together', 'each-group'] },
    sharedLimits: {
      together: { concurrency: 3, rateLimit: { jobs: 6, perSeconds: 1 } },
      'each-group': { concurrency: 1, rateLimit: { jobs: 1, perSeconds: 0.7 }, perGroup: true },
    },
    plans: { ...TROUBLE, nap: 0.1 },
    groups: 5,
    maxJobs: 3,
    holdMs: 300,
    backlog: 12,
  },
  // SQS calls make these queues, and consumers in the worker processes follow their plans; see sqs-consumers.ts.
  sqs: {
    names: ['sqs', 'sqs-dead'],
    sqs: { visibilitySeconds: 2, deadLetterQueue: 'sqs-dead', maxReceiveCount: 3 },
    plans: { poison: 0.08, flaky: 0.1, stall: 0.1, slow: 0.08 },
    backlog: 30,
    everyMs: 400,
  },
  fifo: {
    names: ['sqs.fifo'],
    sqs: { visibilitySeconds: 2, fifo: true },
    plans: { flaky: 0.1, stall: 0.03, slow: 0.03 },
    groups: 3,
    backlog: 20,
    everyMs: 400,
  },
  // A 429 holds back only its job's group. See receiver.ts for the plans.
  pushed: {
    push: { concurrency: 4, timeoutSeconds: 1 },
    plans: { flaky: 0.1, snooze: 0.1, doomed: 0.15, stall: 0.05, dropped: 0.07 },
    groups: 8,
    backlog: 16,
    everyMs: 500,
  },
  bystander: { plans: {} },
};

export const QUEUE_KINDS = Object.keys(KINDS);

export function queuesFor(kinds, jobs) {
  return kinds.flatMap((kind) => {
    const count = kind === 'bulk' ? Math.ceil(jobs / JOBS_PER_BULK_QUEUE) : 1;
    return Array.from({ length: count }, (_, index) => {
      const name = kind === 'bulk' ? `bulk-${index + 1}` : kind;
      const settings = { defaults, ...KINDS[kind].settings };
      return { names: [name], everyMs: 250, ...KINDS[kind], kind, name, settings };
    });
  });
}

export const choosePlan = (plans, random) =>
  Object.keys(plans).find((plan) => random.chance(plans[plan])) ?? 'plain';
