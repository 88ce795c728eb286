import { expect, it } from 'vitest';
import { GroupPatch, NewSchedule, NewSharedLimit, QueuePatch } from '../../src/contract/index.ts';
import { startStack } from '../support/index.ts';
import { commandLine } from './leasehold.ts';

const adminKey = 'the-admin-key-of-the-round-trip-tests';
const secret = 'the-secret-of-the-round-trip-tests-0123';
const source = await startStack({ adminKey, secret });
const copy = await startStack({ adminKey, secret });

const rateLimit = { jobs: 7, perSeconds: 0.5 };
const retry = { strategy: 'linear', baseSeconds: 1.5, maxSeconds: 90, jitter: 0 };
const backoff = {
  strategy: 'exponential',
  baseSeconds: 2,
  maxSeconds: 50,
  afterFailures: 2,
  failureRate: { threshold: 0.25, window: 40 },
  suspendAfterFailures: 9,
};
const LIMIT = { concurrency: 3, rateLimit, perGroup: true };
const GROUP = { weight: 4, concurrency: 1, rateLimit, backoff };
const QUEUE = {
  concurrency: 8,
  rateLimit,
  groupConcurrency: 1,
  groupRateLimit: rateLimit,
  groupOrdered: true,
  groupBackoff: backoff,
  maxPassOverSeconds: 0,
  defaults: {
    maxAttempts: 4,
    retry,
    timeoutSeconds: 30,
    priority: -3,
    leaseSeconds: 15,
    expiresInSeconds: 600,
  },
  retention: { completedSeconds: 0, failedSeconds: 31_536_000 },
  maxUnfinished: 1000,
  onFinish: { queue: 'alerts', states: ['failed', 'cancelled'] },
  limits: ['mail'],
  push: { url: 'http://127.0.0.1:9/jobs?token=a#b', concurrency: 2, timeoutSeconds: 1.5 },
};
const CRON = {
  cron: '0 3 1 1 *',
  timezone: 'Asia/Kolkata',
  overlap: 'allow',
  catchUp: 'none',
  job: {
    queue: 'team.mail',
    payload: { to: ['Zoë'], zip: '01067' },
    type: 'digest',
    priority: 0,
    delaySeconds: 5,
    maxAttempts: 2,
    retry,
    timeoutSeconds: 9,
    group: '007',
    groupVersion: '1.10',
    cost: 2,
    uniqueKey: 'null',
    uniqueUntil: 'started',
    onDuplicate: 'replace',
    ref: 'r',
    onDependencyFailure: 'run',
    metadata: { on: 'off', count: '1' },
    tags: ['order:77'],
    expiresInSeconds: 3600,
    maxDelaySeconds: 60,
  },
};
const INTERVAL = { everySeconds: 86_400.5, job: { queue: 'other' } };

const ENTRIES = [
  ['put', '/v1/limits/mail', LIMIT],
  ['patch', '/v1/queues/team.mail', QUEUE],
  ['patch', '/v1/queues/team.mail/group?name=007', GROUP],
  ['put', '/v1/schedules/yearly', CRON],
  ['put', '/v1/schedules/daily', INTERVAL],
];
for (const [method, path, body] of ENTRIES) await source.api[method](path, body);

const exported = async ({ url }, key = adminKey) => (await commandLine(url, key)('export')).stdout;
const apply = ({ url }, stdin, key = adminKey) => commandLine(url, key)('apply - --prune', { stdin });
const NOTHING = { code: 0, stdout: 'Nothing to change.\n' };

function lackedBy(example, { properties = {} }, prefix = '') {
  return Object.entries(properties).flatMap(([name, schema]) =>
    name in example ? lackedBy(example[name], schema, `${prefix}${name}.`) : [prefix + name],
  );
}

it('has an example of every setting, so that a new one must be added here', () => {
  expect(lackedBy(LIMIT, NewSharedLimit)).toEqual([]);
  expect(lackedBy(QUEUE, QueuePatch).sort()).toEqual(['paused', 'reset']);
  expect(lackedBy(GROUP, GroupPatch).sort()).toEqual(['blockedUntil', 'paused', 'reset']);
  // These are refused in a schedule, or name jobs that another service does not have.
  const ofOneJob = ['dependsOn', 'dependsOnRefs', 'expiresAt', 'idempotencyKey', 'runAt'];
  expect(lackedBy({ ...INTERVAL, ...CRON }, NewSchedule).sort()).toEqual([
    ...ofOneJob.map((name) => `job.${name}`),
    'paused',
  ]);
});

it('carries every setting to an empty service, and can take each away again', async () => {
  const file = await exported(source);
  expect(await apply(source, file)).toMatchObject(NOTHING);
  expect(await apply(copy, file)).toMatchObject({ code: 0, stderr: '' });
  for (const [, path, body] of ENTRIES) expect(await copy.api.get(path)).toMatchObject(body);
  expect(await apply(copy, file)).toMatchObject(NOTHING);

  const bare = 'limits: {}\nqueues:\n  team.mail: {}\nschedules: {}\n# End of settings\n';
  await apply(copy, bare);
  expect((await exported(copy)).replace(/^(#.*\n)+/, '')).toBe(bare);
});

it('lets a restricted key apply its own export, which names a limit and a queue that are beyond it', async () => {
  const { key } = await source.api.post('/v1/keys', { name: 'team', scopes: ['admin'], queues: ['team.*'] });
  const [whole, own] = [await exported(source), await exported(source, key)];
  expect(own).not.toContain('daily');
  expect(await apply(source, own, key)).toMatchObject(NOTHING);

  const changed = (file) => file.replace('concurrency: 8', 'concurrency: 9');
  expect((await apply(source, changed(own), key)).stdout).toContain('Made 1 change.');
  expect(await exported(source)).toBe(changed(whole));
});
