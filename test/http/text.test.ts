import { expect, test } from 'vitest';
import { LIMITS } from '../../src/contract/index.ts';
import { startStack } from '../support/index.ts';

const { api, sql } = await startStack({ databaseTimeoutSeconds: 60 });

const VALUES = [
  '9007199254740993',
  '1.0',
  '1e400',
  '{"zz":1,"a":2,"2":3,"1":4}',
  '{"__proto__":{"admin":true},"a":1,"a":2}',
  '"nul \\u0000 and \\u0001"',
  '"half \\ud83d, whole 😀"',
  '[ 1,\r\n\t2 ]',
  '"\'; drop table jobs; -- \\\\ $1"',
  '[]',
  '""',
  'false',
];

test.each(VALUES)('%s comes back as sent in every any-JSON field', async (value) => {
  const queue = `values-${VALUES.indexOf(value)}`;
  const { id } = await api.post(`/v1/queues/${queue}/jobs`, `{"payload":${value}}`);
  const claim = () => api.send('POST', '/v1/claim', { queues: [queue] });
  const call = (action, { body }, fields) =>
    api.post(`/v1/jobs/${id}/${action}`, `{"leaseToken":"${body.jobs[0].leaseToken}"${fields}}`);
  const read = async () => (await api.send('GET', `/v1/jobs/${id}`)).text;

  const first = await claim();
  expect(first.text).toContain(`"payload":${value},`);
  await call('heartbeat', first, `,"progress":${value},"checkpoint":${value}`);
  expect(await read()).toContain(`"progress":${value},"checkpoint":${value},`);
  await call('release', first, '');

  const second = await claim();
  expect(second.text).toContain(`"checkpoint":${value},`);
  await call('complete', second, `,"result":${value}`);
  expect(await read()).toContain(`"payload":${value},"result":${value},`);
});

test('metadata keeps a key named __proto__', async () => {
  await api.post('/v1/queues/metadata/jobs', '{"metadata":{"__proto__":"a","é":"\\"😀"}}');
  const { text } = await api.send('POST', '/v1/claim', { queues: ['metadata'] });
  expect(text).toContain('"metadata":{"__proto__":"a","é":"\\"😀"}');
});

test.each(['a\0b', 'a\ud83db'])('the key %j is refused by name', async (idempotencyKey) => {
  const { body } = await api.send('POST', '/v1/queues/keys/jobs', { idempotencyKey });
  expect(body).toMatchObject({ status: 400, detail: expect.stringMatching(/^idempotencyKey must not hold/) });
});

test.each([
  ['NUL and half an emoji', { message: 'start \0 \ud83d', code: '\0\udc00', stack: '\0' }],
  ['emoji across the trimming point', { message: `start ${'😀'.repeat(200_000)}`, code: '😀'.repeat(999) }],
  ['emoji across it, one further on', { message: `start x${'😀'.repeat(200_000)}` }],
  ['no object around it', 'start of a bare string'],
])('an error with %s is recorded', async (_name, error) => {
  const id = await api.enqueue('errors', { maxAttempts: 1 });
  await api.fail((await api.claim('errors'))[0], { error });
  const { state, errors } = await api.job(id);
  expect(state).toBe('failed');
  expect(errors[0].message).toMatch(/^start /);
  expect(errors[0].message.length).toBeLessThan(100_000);
  expect(errors[0].message.isWellFormed()).toBe(true);
});

/** Four bytes each, and varied, so that an index cannot compress them. */
const wide = (seed) =>
  String.fromCodePoint(
    ...Array.from({ length: 255 }, (_, n) => 0x10000 + (((seed + n) * 7919 * (n + 1)) % 0xf0000)),
  );

test('the longest keys work in four-byte characters', async () => {
  const queue = 'w'.repeat(128);
  const job = {
    type: wide(1),
    group: wide(2),
    groupVersion: wide(3),
    idempotencyKey: wide(4),
    uniqueKey: wide(5),
  };
  const id = await api.enqueue(queue, job);
  expect(await api.enqueue(queue, job)).toBe(id);
  const [claimed] = await api.claim(queue, { workerId: wide(6), claimId: wide(7) });
  await api.complete(claimed);
  expect(await api.job(id)).toMatchObject({ ...job, state: 'completed' });
});

test('the largest bulk call works with every option set, and one job more stores nothing', async () => {
  const dependency = await api.enqueue('dependency');
  const jobs = Array.from({ length: LIMITS.jobsPerEnqueue + 1 }, (_, n) => ({
    ...{ queue: 'largest', payload: { n }, type: 't', priority: 1, delaySeconds: 1, maxAttempts: 2, cost: 2 },
    ...{ retry: { strategy: 'linear', baseSeconds: 1, maxSeconds: 2, jitter: 0 }, timeoutSeconds: 9 },
    ...{ group: `g${n % 10}`, groupVersion: 'v', idempotencyKey: `i${n}`, metadata: { a: 'b' } },
    ...{ uniqueKey: `u${n}`, uniqueUntil: 'started', onDuplicate: 'replace', onDependencyFailure: 'run' },
    ...{ dependsOn: [dependency], ref: `r${n}`, dependsOnRefs: n === 0 ? [] : ['r0'] },
  }));
  const stored = async () => (await sql(`select from leasehold.jobs where queue = 'largest'`)).length;

  const { body } = await api.send('POST', '/v1/jobs/bulk', { jobs });
  expect(body).toMatchObject({
    status: 400,
    detail: expect.stringContaining('jobs must have at most 10000'),
  });
  expect(await stored()).toBe(0);

  await api.post('/v1/jobs/bulk', { jobs: jobs.slice(0, -1), shuffle: true });
  expect(await stored()).toBe(LIMITS.jobsPerEnqueue);
});
