/** What holds where neither a request nor its queue says otherwise. The schemas and the SQL both read it. */
export const DEFAULTS = {
  /** By the name of the option. */
  job: {
    priority: 0,
    maxAttempts: 20,
    cost: 1,
    retry: { strategy: 'exponential', baseSeconds: 2, maxSeconds: 3600, jitter: 0.2 },
  },
  leaseSeconds: 30,
  maxPassOverSeconds: 60,
  retention: { completedSeconds: 86_400, failedSeconds: 604_800 },
  push: { concurrency: 10, timeoutSeconds: 30 },
  groupWeight: 1,
  groupBackoff: { baseSeconds: 10, maxSeconds: 3600, afterFailures: 1 },
} as const;
