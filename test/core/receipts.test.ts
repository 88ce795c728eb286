import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { UNRESTRICTED } from '../../src/engine/access.ts';
import { advanceAlone, beforeEvery } from '../isolation/loops.ts';
import { startInstance, startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, times } from '../support/scenes.ts';

const adminKey = 'the-admin-key-of-this-test';
const stack = await startStack({ instances: 2, steered: true, adminKey });
const { api, engine, sql, clock } = stack;
const other = stack.instances[1].api;

const BATCH = '/v1/jobs/batch';
const UNKNOWN = '987654321';
const newKey = () => crypto.randomUUID();
const send = (caller, key, path, body) =>
  caller.send('POST', path, body, { headers: { 'idempotency-key': key } });
const stored = (queue) => sql('select id from leasehold.jobs where queue = $1 order by id', [queue]);

const enqueued = [];
for (const instance of stack.instances)
  instance.engine.events.on('enqueued', (queue) => enqueued.push(queue));

/** Sends a request to one instance and then the other, and gives the answer, which must be the same. */
async function twice(path, body, between = async () => {}) {
  const key = newKey();
  const first = await send(api, key, path, body);
  expect(first.status, first.text).toBe(200);
  await between();
  const before = [enqueued.length, await sql('select count(*) from leasehold.jobs')];
  expect((await send(other, key, path, body)).text).toBe(first.text);
  expect([enqueued.length, await sql('select count(*) from leasehold.jobs')]).toEqual(before);
  return first.body;
}

describe.each([
  ['one job', (queue, job) => [`/v1/queues/${queue}/jobs`, job]],
  ['a bulk call', (queue, job) => ['/v1/jobs/bulk', { jobs: [{ queue, ...job }] }]],
  ['a batch', (queue, job) => [BATCH, { jobs: [{ queue, ...job }] }]],
  ['an atomic batch', (queue, job) => [BATCH, { jobs: [{ queue, ...job }], atomic: true }]],
])('%s', (_, call) => {
  test('is stored and counted once', async () => {
    const queue = newQueue();
    const answer = await twice(...call(queue, { idempotencyKey: 'i' }));
    expect(JSON.stringify(answer)).toContain(`"id":"${(await stored(queue))[0].id}","duplicate":false`);
    expect(enqueued.filter((name) => name === queue)).toHaveLength(1);
  });

  test('gets its first answer after the job and its dependency have been deleted', async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { retention: { completedSeconds: 0 } });
    await twice(...call(queue, { dependsOn: [await api.enqueue(queue)] }), async () => {
      for (let step = 0; step < 2; step++) {
        await drain(api, queue);
        await clock.advance(120);
      }
      expect(await stored(queue)).toEqual([]);
    });
  });

  test('is refused with the key of another body or queue', async () => {
    const [key, queue] = [newKey(), newQueue()];
    const first = await send(api, key, ...call(queue, { payload: 1 }));
    for (const request of [call(queue, { payload: 2 }), call(`${queue}-b`, { payload: 1 })]) {
      const { body } = await send(other, key, ...request);
      expect(body).toMatchObject({ status: 400, detail: expect.stringContaining('another request') });
    }
    expect([(await stored(queue)).length, await stored(`${queue}-b`)]).toEqual([1, []]);
    expect((await send(api, key, ...call(queue, { payload: 1 }))).text).toBe(first.text);
  });

  test.each(['', 'k'.repeat(256), 'caf\xe9', 'a\tb'])('is refused with the key %j', async (key) => {
    const { body } = await send(api, key, ...call(newQueue(), {}));
    expect(body).toMatchObject({ status: 400, detail: expect.stringMatching(/^Idempotency-Key must/) });
  });
});

test('a key may have any printable characters, and is known by all of them', async () => {
  const queue = newQueue();
  const long = times(254, (n) => String.fromCharCode(32 + ((n + 1) % 95))).join('');
  for (const key of [`${long}a`, `${long}A`, `${long}a`]) await send(api, key, `/v1/queues/${queue}/jobs`);
  expect(await stored(queue)).toHaveLength(2);
});

test('the same body on another route is another request, and so is a long one with another end', async () => {
  const queue = newQueue();
  const body = (end) => ({
    jobs: [...Array(5).fill('x'.repeat(1e6)), end].map((payload) => ({ queue, payload })),
  });
  const key = newKey();
  const statusOf = async (path, end) => (await send(api, key, path, body(end))).status;
  expect([await statusOf(BATCH, 1), await statusOf('/v1/jobs/bulk', 1), await statusOf(BATCH, 2)]).toEqual([
    200, 400, 400,
  ]);
});

test('each API key has keys of its own', async () => {
  const [key, queue] = [newKey(), newQueue()];
  const made = await Promise.all(times(2, () => api.post('/v1/keys', { name: 'p', scopes: ['produce'] })));
  const callers = [api, ...made.map((one) => api.withKey(one.key))];
  const ids = [];
  for (const caller of [...callers, ...callers])
    ids.push((await send(caller, key, `/v1/queues/${queue}/jobs`)).body.id);
  const distinct = idsOf(await stored(queue));
  expect(ids).toEqual([...distinct, ...distinct]);
});

test('a refused request leaves its key unused', async () => {
  const [key, queue] = [newKey(), newQueue()];
  const statusOf = async (job) => (await send(api, key, `/v1/queues/${queue}/jobs`, job)).status;
  expect([await statusOf({ x: 1 }), await statusOf({ dependsOn: [UNKNOWN] }), await statusOf({})]).toEqual([
    400, 400, 200,
  ]);
});

test('a repeat has the duplicates and refusals of the first answer, and replaces nothing again', async () => {
  const queue = newQueue();
  const holder = await api.enqueue(queue, { uniqueKey: 'u' });
  const replace = (payload) => ({ uniqueKey: 'u', onDuplicate: 'replace', payload });
  const items = [{ x: 1 }, {}, { ...replace(1), group: 'g', groupVersion: '1' }, { dependsOn: [UNKNOWN] }];
  items.push({ idempotencyKey: 'i' }, { '\0': 1 }, { idempotencyKey: 'i' }, {}, {});
  const { results } = await twice(BATCH, { jobs: items.map((item) => ({ queue, ...item })) }, () =>
    api.enqueue(queue, { ...replace(2), group: 'g', groupVersion: '2' }),
  );
  const [refused, stays, repeats] = [undefined, false, true];
  expect(results.map(({ duplicate }) => duplicate)).toEqual([
    refused,
    stays,
    repeats,
    refused,
    stays,
    refused,
    repeats,
    stays,
    stays,
  ]);
  expect(await api.job(holder)).toMatchObject({ payload: 2 });
  expect(await sql('select version from leasehold.groups where queue = $1', [queue])).toEqual([
    { version: '2' },
  ]);
});

test.each([[[]], [[{ x: 1 }]], [[{ queue: 'q', dependsOn: [UNKNOWN] }]]])(
  'a batch of %j, which stores nothing, still uses its key',
  async (jobs) => {
    expect((await twice(BATCH, { jobs })).results).toHaveLength(jobs.length);
    const key = newKey();
    await send(api, key, BATCH, { jobs });
    expect((await send(api, key, BATCH, { jobs: [{ queue: 'q' }] })).status).toBe(400);
  },
);

test('an instance with other limits repeats the first answer', async () => {
  const strict = await startInstance(stack.database, { steered: true, adminKey, maxPayloadBytes: 1024 });
  const queue = newQueue();
  const body = { jobs: [{ queue, payload: 'x'.repeat(2000) }, { queue }] };
  for (const [first, second] of [
    [api, strict.api],
    [strict.api, api],
  ]) {
    const key = newKey();
    const answer = await send(first, key, BATCH, body);
    expect(answer.body.results[0].ok).toBe(first === api);
    expect((await send(second, key, BATCH, body)).text).toBe(answer.text);
  }
});

test('a thousand jobs take one small row, even if their ids have a gap', async () => {
  const queue = newQueue();
  const newest = () =>
    sql(
      'select pg_column_size(r.*) as bytes from leasehold.receipts r order by first_id desc nulls last limit 1',
    );
  const body = { jobs: Array(1000).fill({ queue }) };
  await twice('/v1/jobs/bulk', body);
  expect((await newest())[0].bytes).toBeLessThan(150);

  const [{ definition }] = await sql(
    `select pg_get_functiondef('leasehold.new_ids(integer)'::regprocedure) as definition`,
  );
  const redefine = (text) => stack.db.query({ label: 'test', text });
  await redefine(
    definition.replace(
      'generate_series(1, p_count)',
      `generate_series(1, p_count) n where n <> 400 or nextval('leasehold.numbers') > 0`,
    ),
  );
  const { jobs } = await twice('/v1/jobs/bulk', body).finally(() => redefine(definition));
  expect(BigInt(jobs[999].id) - BigInt(jobs[0].id)).toBe(1000n);
  expect((await newest())[0].bytes).toBeLessThan(250);
});

test('requests with keys, without keys and their repeats share one statement', async () => {
  const queue = newQueue();
  const call = (key, jobs) => {
    const fingerprint = createHash('md5').update(JSON.stringify(jobs)).digest('hex');
    const requestKey = key && { key: `${queue} ${key}`, fingerprint };
    return engine
      .enqueue(
        UNRESTRICTED,
        jobs.map((job) => ({ queue, ...job })),
        { path: 'jobs', requestKey },
      )
      .catch((error) => error.code);
  };
  const linked = [{ ref: 'a' }, { dependsOnRefs: ['a'] }];
  const alike = [{ uniqueKey: 'u' }, { uniqueKey: 'u' }];
  const earlier = await call('earlier', linked);

  let statements = 0;
  engine.db.onStatement((label) => label === 'enqueue' && statements++);
  const [plain, repeat, first, second, changed, empty, last] = await Promise.all([
    call(undefined, [{}]),
    call('earlier', linked),
    call('twin', alike),
    call('twin', alike),
    call('twin', [{}]),
    call('empty', []),
    call('last', linked),
  ]);
  expect(statements).toBe(1);
  expect([repeat, second, changed, empty]).toEqual([earlier, first, 'invalid_request', []]);
  expect(first).toMatchObject([{ duplicate: false }, { id: first[0].id, duplicate: true }]);
  expect(idsOf(await stored(queue))).toEqual(idsOf([...earlier, ...plain, first[0], ...last]));
  const edges = await sql('select dependency_id as id from leasehold.dependencies where job_id = $1', [
    last[1].id,
  ]);
  expect(idsOf(edges)).toEqual([last[0].id]);
  expect(await call('last', linked)).toEqual(last);
});

test('many concurrent repeats on two instances store each request once', async () => {
  const queue = newQueue();
  const answers = await Promise.all(
    times(120, (n) =>
      send(n % 2 ? api : other, `${queue} ${n % 15}`, BATCH, { jobs: [{ queue }, { queue }] }),
    ),
  );
  expect(answers.map(({ text }) => text)).toEqual(times(120, (n) => answers[n % 15].text));
  expect(await stored(queue)).toHaveLength(30);
});

test('a request without the header writes no receipt', async () => {
  const mend = await beforeEvery(stack, 'insert', 'receipts', 'true', `raise sqlstate 'LH400'`);
  const path = `/v1/queues/${newQueue()}/jobs`;
  const answers = [await api.send('POST', path), await send(api, newKey(), path)];
  await mend();
  expect(answers.map(({ status }) => status)).toEqual([200, 400]);
});

test('after an hour a key is new, before its row has been trimmed, and good for another hour', async () => {
  const [key, queue] = [newKey(), newQueue()];
  const enqueue = async (payload) => (await send(api, key, `/v1/queues/${queue}/jobs`, { payload })).body.id;
  const rows = () => sql('select from leasehold.receipts where key = $1', [key]);
  const first = await enqueue(1);
  await clock.advance(3590);
  expect(await enqueue(1)).toBe(first);

  await advanceAlone(stack, 10);
  expect(await rows()).toHaveLength(1);
  const second = await enqueue(2);
  await clock.advance(3590);
  expect(await enqueue(2)).toBe(second);
  expect(idsOf(await stored(queue))).toEqual([first, second]);

  await clock.advance(71);
  expect(await sql('select from leasehold.receipts')).toEqual([]);
});
