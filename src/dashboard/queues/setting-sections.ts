import { type Setting, within } from '../forms/settings.ts';
import { BACKOFF, RETRY, rateLimitSettings } from './policy-settings.ts';

export interface Section {
  title: string;
  about: string;
  settings: readonly Setting[];
}

export const RETENTION = [
  { path: 'retention.completedSeconds', label: 'Completed', kind: 'duration', fallback: '1d' },
  { path: 'retention.failedSeconds', label: 'Failed and cancelled', kind: 'duration', fallback: '7d' },
] as const satisfies Setting[];

export const PUSH: Section = {
  title: 'Push',
  about: 'The service POSTs each job to a URL, in place of a worker.',
  settings: [
    { path: 'push.url', label: 'Push URL', kind: 'url', fallback: 'None' },
    { path: 'push.concurrency', label: 'Deliveries at once', fallback: '10' },
    { path: 'push.timeoutSeconds', label: 'Delivery timeout', kind: 'duration', fallback: '30s' },
  ],
};

export const SECTIONS: readonly Section[] = [
  {
    title: 'Limits',
    about: 'For the queue as a whole, across all workers.',
    settings: [
      { path: 'concurrency', label: 'Concurrency', fallback: 'No limit' },
      ...rateLimitSettings('rateLimit', 'No limit'),
      {
        path: 'maxPassOverSeconds',
        label: 'Pass over costly jobs',
        kind: 'duration',
        hint: 'Then a worker drains for it.',
        fallback: '1m',
      },
      {
        path: 'maxUnfinished',
        label: 'Most unfinished jobs',
        hint: 'Then enqueues are refused.',
        fallback: 'No limit',
      },
      {
        path: 'limits',
        label: 'Shared limits',
        hint: 'Their names, with commas between.',
        fallback: 'None',
        kind: 'list',
      },
    ],
  },
  {
    title: 'Group limits',
    about: 'For each group. A group may override them.',
    settings: [
      { path: 'groupConcurrency', label: 'Concurrency', fallback: 'No limit' },
      ...rateLimitSettings('groupRateLimit', 'No limit'),
      { path: 'groupOrdered', label: 'Keep each group in order', hint: 'One job at a time.', kind: 'flag' },
    ],
  },
  {
    title: 'Group backoff',
    about: 'Slows down a group whose jobs keep failing.',
    settings: within('groupBackoff', BACKOFF),
  },
  PUSH,
  {
    title: 'Defaults',
    about: 'For new jobs and claims that give no value of their own.',
    settings: [
      { path: 'defaults.maxAttempts', label: 'Attempts', fallback: '20' },
      { path: 'defaults.priority', label: 'Priority', fallback: '0' },
      { path: 'defaults.timeoutSeconds', label: 'Timeout', kind: 'duration', fallback: 'None' },
      { path: 'defaults.expiresInSeconds', label: 'Expires after', kind: 'duration', fallback: 'Never' },
      { path: 'defaults.leaseSeconds', label: 'Lease', kind: 'duration', fallback: '30s' },
      ...within('defaults.retry', RETRY),
    ],
  },
  {
    title: 'When a job finishes',
    about: 'Enqueues a job that says how it ended.',
    settings: [
      {
        path: 'onFinish.queue',
        label: 'Enqueue in',
        hint: "A queue's name.",
        fallback: 'Nowhere',
        kind: 'text',
      },
      {
        path: 'onFinish.states',
        label: 'For these states',
        hint: 'Any of: completed, failed, cancelled',
        kind: 'list',
      },
    ],
  },
  {
    title: 'Retention',
    about: 'Finished jobs are deleted after this long.',
    settings: RETENTION,
  },
];
