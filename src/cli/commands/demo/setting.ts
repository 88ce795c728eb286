import type { NewSchedule, QueuePatch } from '../../../client/index.ts';

const retention = { completedSeconds: 3600, failedSeconds: 86_400 };
const retry = { baseSeconds: 1, maxSeconds: 20 };

/** The demo touches these queues and schedules, and no others. */
export const QUEUES = {
  'demo.emails': { retention, rateLimit: { jobs: 100, perSeconds: 1 }, defaults: { maxAttempts: 4, retry } },
  'demo.webhooks': {
    retention,
    groupConcurrency: 3,
    groupBackoff: { strategy: 'exponential', baseSeconds: 5, maxSeconds: 120, afterFailures: 4 },
    defaults: { maxAttempts: 2, retry, timeoutSeconds: 10 },
  },
  'demo.images': { retention, defaults: { maxAttempts: 3, retry } },
  'demo.reports': { retention, concurrency: 6, defaults: { maxAttempts: 3, retry } },
  // It has no worker, so it ages.
  'demo.exports': { retention },
} satisfies Record<string, QueuePatch>;

export const SCHEDULES: Record<string, NewSchedule> = {
  'demo.usage-report': {
    everySeconds: 20,
    job: { queue: 'demo.reports', type: 'report', payload: { parts: 12 } },
  },
  'demo.digest': {
    cron: '* * * * *',
    overlap: 'allow',
    job: { queue: 'demo.emails', type: 'digest', payload: { list: 'subscribers' } },
  },
  'demo.nightly-export': {
    cron: '30 2 * * *',
    timezone: 'Europe/Berlin',
    job: { queue: 'demo.exports', type: 'export', payload: { format: 'csv' } },
  },
  'demo.monthly-invoices': {
    cron: '0 6 1 * *',
    timezone: 'America/New_York',
    paused: true,
    job: { queue: 'demo.reports', type: 'report', payload: { parts: 40 } },
  },
};

/** The first has most of the traffic. */
export const TENANTS = ['acme', 'globex', 'hooli', 'umbrella', 'soylent', 'initech'];

/** Its webhook endpoint is down, so its group backs off. */
export const FAILING_TENANT = 'initech';
