import { describe, expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, times } from '../support/scenes.ts';

const { api, engine, sql } = await startStack({
  adminKey: 'the-admin-key-of-this-test',
  maxPayloadBytes: 2048,
});
const BATCH = '/v1/jobs/batch';
const UNKNOWN = '987654321';
const batch = async (jobs, fields = {}) => (await api.post(BATCH, { jobs, ...fields })).results;
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

/** What the single route makes of a job, in the form of a batch's result. */
async function alone(caller, { queue, ...job }) {
  const { status, body } = await caller.send('POST', `/v1/queues/${encodeURIComponent(queue)}/jobs`, job);
  return status === 200 ? { ok: true, ...body } : { ok: false, code: body.code, detail: body.detail };
}

test('jobs are stored and answered in order, in one statement', async () => {
  const queue = newQueue();
  let statements = 0;
  engine.db.onStatement((label) => label === 'enqueue' && statements++);
  const results = await batch(times(5, (payload) => ({ queue, payload })));
  expect(statements).toBe(1);
  const jobs = await drain(api, queue, { maxJobs: 9 });
  expect(jobs.map(({ payload }) => payload)).toEqual([0, 1, 2, 3, 4]);
  expect(results).toEqual(jobs.map(({ id }) => ({ ok: true, id, duplicate: false })));
  expect(await batch([])).toEqual([]);
});

describe('what the single route refuses is refused alone, in the same words', async () => {
  const { key } = await api.post('/v1/keys', { name: 'own', scopes: ['produce'], queues: ['queue-*'] });
  const producer = api.withKey(key);

  test.each([
    ['a mistyped field', { maxAttemps: 3 }],
    ['an unknown field', { customer: { id: [1, '}'] } }],
    ['a bad value', { priority: 5000, payload: 1 }],
    ['a bad value within a field', { retry: { strategy: 'linar' } }],
    ['a wrong type', { metadata: { a: 1 } }],
    ['a NUL', { 'a\0b\ud800': 1 }],
    ['an oversize payload', { payload: 'x'.repeat(3000) }],
    ['a payload that is too deep', { payload: nested(300) }],
    ['too many dependencies', { dependsOn: times(10_001, String) }],
    ['a bad queue name', { queue: 'no spaces' }],
    ["a queue beyond the key's reach", { queue: 'foreign' }],
    ['two times', { runAt: '2030-01-01T00:00:00Z', delaySeconds: 1 }],
    ['a dependency that is no id', { dependsOn: ['nobody'] }],
    ['an unknown dependency', { dependsOn: [UNKNOWN] }],
    ["another item's ref", { dependsOnRefs: ['good'] }],
    ['its own ref', { ref: 'me', dependsOnRefs: ['me'] }],
  ])('%s', async (_, fields) => {
    const queue = newQueue();
    const [good, bad] = [
      { queue, ref: 'good' },
      { queue, ...fields },
    ];
    const refusal = await alone(producer, bad);
    expect(refusal.ok).toBe(false);

    const { results } = await producer.post(BATCH, { jobs: [good, bad, good] });
    const stored = (await drain(api, queue)).map(({ id }) => ({ ok: true, id, duplicate: false }));
    expect(stored).toHaveLength(2);
    expect(results).toEqual([stored[0], refusal, stored[1]]);
    expect((await producer.post(BATCH, { jobs: [bad] })).results).toEqual([refusal]);
  });
});

test('an item that is no job is refused alone', async () => {
  const results = await batch([7, null, {}, { queu: 'q' }, { queue: newQueue() }]);
  expect(results.map(({ detail }) => detail)).toEqual([
    'The body must be an object, not a number.',
    'The body must be an object, not null.',
    'queue is required.',
    'queu is not a known field. Did you mean queue?',
    undefined,
  ]);
});

test.each([
  ['broken JSON', '{"jobs":[{"queue":"whole"},{"queue":"whole",}]}', 'not valid JSON'],
  ['broken JSON in a bad item', '{"jobs":[{"queue":"whole"},{"x":1,"y":nope}]}', 'not valid JSON'],
  ['an unknown field', { jobs: [{ queue: 'whole' }, { x: 1 }], atomik: true }, 'Did you mean atomic?'],
  ['shuffle without atomic', { jobs: [{ queue: 'whole' }], shuffle: true }, 'shuffle needs atomic'],
  ['too many jobs', { jobs: Array(10_001).fill({ queue: 'whole' }) }, 'at most 10000 items'],
])('%s refuses the whole request', async (_, body, detail) => {
  const answer = await api.send('POST', BATCH, body);
  expect(answer.body).toMatchObject({ status: 400, detail: expect.stringContaining(detail) });
  expect((await api.send('GET', '/v1/queues/whole')).status).toBe(404);
});

test('the dependencies of all the jobs have one limit', async () => {
  const jobs = Array(51).fill({ queue: 'whole', dependsOn: Array(10_000).fill('1') });
  expect((await api.send('POST', BATCH, { jobs })).body).toMatchObject({ code: 'too_large' });
});

describe.each([
  ['', []],
  [' beside one that the database refuses', [{ dependsOn: [UNKNOWN] }]],
])('items with the same key%s act as enqueues in that order', (_, more) => {
  const replace = { uniqueKey: 'u', onDuplicate: 'replace' };
  test.each([
    [[{ idempotencyKey: 'i' }, { idempotencyKey: 'i' }]],
    [[{ uniqueKey: 'u' }, { uniqueKey: 'u' }, { ...replace, type: 'last' }]],
    [[{ ...replace, type: 'kept' }, { ...replace, priority: 3 }, replace, { uniqueKey: 'u' }]],
    [[{ uniqueKey: 'u' }, { uniqueKey: 'u', idempotencyKey: 'i' }, { ...replace, idempotencyKey: 'i' }]],
    [
      [
        { uniqueKey: 'u', idempotencyKey: 'i', dependsOn: [UNKNOWN] },
        { uniqueKey: 'u' },
        { idempotencyKey: 'i' },
      ],
    ],
    [[{ uniqueKey: 'u' }, { uniqueKey: 'u', dependsOn: [UNKNOWN] }]],
  ])('%j', async (items) => {
    async function outcome(send) {
      const queue = newQueue();
      const results = await send([...items, ...more].map((item, payload) => ({ queue, payload, ...item })));
      const ids = idsOf(results);
      const jobs = await drain(api, queue);
      return {
        results: results.map((result) => ({ ...result, id: result.id && ids.indexOf(result.id) })),
        jobs: jobs.map(({ id, payload, type }) => ({ id: ids.indexOf(id), payload, type })),
      };
    }
    const inTurn = await outcome(async (jobs) => {
      const results = [];
      for (const job of jobs) results.push(await alone(api, job));
      return results;
    });
    expect(await outcome(batch)).toEqual(inTurn);
  });
});

test('a job whose dependency has finished is ready for the next claim, beside a refused one', async () => {
  const queue = newQueue();
  const done = await api.enqueue(queue);
  await drain(api, queue);
  const [, { id }] = await batch([UNKNOWN, done].map((dependency) => ({ queue, dependsOn: [dependency] })));
  expect(idsOf(await api.claim(queue))).toEqual([id]);
});

test('a long batch with many bad items keeps its order', async () => {
  const queue = newQueue();
  const faults = [{}, { dependsOn: [UNKNOWN] }, { priority: 'high' }];
  const jobs = times(1500, (n) => ({ queue, payload: [n, 'x'.repeat(1000)], ...faults[n % 3] }));
  const results = await batch(jobs);
  expect(results.map(({ detail }) => detail?.split(' ')[0])).toEqual(
    jobs.map((_, n) => [undefined, 'dependsOn', 'priority'][n % 3]),
  );
  const stored = await sql('select id, payload from leasehold.jobs where queue = $1 order by id', [queue]);
  expect(stored.map(({ id, payload }) => [id, JSON.parse(payload)[0]])).toEqual(
    times(500, (n) => [results[3 * n].id, 3 * n]),
  );
});

describe('with atomic', () => {
  test.each([[{ priority: 'high' }], [{ x: 1 }], [{ dependsOn: [UNKNOWN] }], [{ dependsOnRefs: ['none'] }]])(
    '%j refuses all, as in a bulk call',
    async (bad) => {
      const jobs = [{ queue: 'whole' }, { queue: 'whole', ...bad }];
      const { body } = await api.send('POST', BATCH, { jobs, atomic: true });
      expect(body.detail).toMatch(/^jobs\[1\]\./);
      expect(body).toEqual((await api.send('POST', '/v1/jobs/bulk', { jobs })).body);
      expect((await api.send('GET', '/v1/queues/whole')).status).toBe(404);
    },
  );

  test('jobs may name each other', async () => {
    const queue = newQueue();
    const results = await batch(
      [
        { queue, dependsOnRefs: ['a'] },
        { queue, ref: 'a' },
      ],
      { atomic: true },
    );
    expect(idsOf(await api.claim(queue, { maxJobs: 2 }))).toEqual([results[1].id]);
    expect(results[0]).toEqual({ ok: true, id: expect.any(String), duplicate: false });
  });

  test('jobs may be shuffled', async () => {
    const queue = newQueue();
    const jobs = times(20, (payload) => ({ queue, payload }));
    const order = async () => (await drain(api, queue, { maxJobs: 20 })).map(({ payload }) => payload);
    await api.post('/v1/jobs/bulk', { jobs, shuffle: true });
    const ofBulk = await order();
    await batch(jobs, { atomic: true, shuffle: true });
    expect(await order()).toEqual(ofBulk);
  });
});
