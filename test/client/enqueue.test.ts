import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MOST_JOBS } from '../../src/client/enqueue/gatherer.ts';
import { fetchTransport, JsonText, Leasehold, stringifyJson } from '../../src/client/index.ts';
import { describePostgres, startProxy, startStack } from '../support/index.ts';
import { collect, newQueue } from './real.ts';

const { url, api, database } = await startStack();
const direct = new Leasehold({ url });

describe.each([
  ['node:http', undefined],
  ['fetch', fetchTransport()],
])('when an answer is lost, over %s', (_, transport) => {
  async function losing(text, call) {
    const proxy = await startProxy(url);
    const lost = proxy.cutOnAnswer(text);
    const answer = await call(new Leasehold({ url: proxy.url, transport }));
    await lost;
    return answer;
  }

  test('an enqueue makes one job, and does not call it a duplicate', async () => {
    const queue = newQueue();
    const answer = await losing('"duplicate"', (client) => client.enqueue(queue, { payload: 1 }));
    expect(answer.duplicate).toBe(false);
    expect(await collect(direct.jobs.list({ queue }))).toMatchObject([{ id: answer.id }]);
  });

  test('enqueues that share a request make one job each', async () => {
    const queue = newQueue();
    const answers = await losing('"duplicate"', (client) =>
      Promise.all([{}, {}, { uniqueKey: 'k' }].map((job) => client.enqueue(queue, job))),
    );
    expect(answers.map(({ duplicate }) => duplicate)).toEqual([false, false, false]);
    const stored = await collect(direct.jobs.list({ queue }));
    expect(stored.map(({ id }) => id).sort()).toEqual(answers.map(({ id }) => id).sort());
  });

  test('a bulk call keeps equal jobs apart, and still reports a real duplicate', async () => {
    const queue = newQueue();
    const job = Object.freeze({ queue, payload: 'same' });
    const keyed = { queue, idempotencyKey: 'mine' };
    await direct.enqueueBulk([keyed]);
    const answers = await losing('"duplicate"', (client) => client.enqueueBulk([job, job, keyed]));
    expect(answers.map(({ duplicate }) => duplicate)).toEqual([false, false, true]);
    expect(await collect(direct.jobs.list({ queue }))).toHaveLength(3);
  });

  test('a claim gets the same lease, and a complete has one effect', async () => {
    const queue = newQueue();
    const [first] = await api.enqueueAll(queue, [{}, {}]);
    const { jobs } = await losing('"leaseToken"', (client) => client.claim({ queues: [queue] }));
    expect(jobs).toMatchObject([{ id: first, attempt: 1 }]);

    const request = { leaseToken: jobs[0].leaseToken, children: [{}] };
    await losing('"state"', (client) => client.leases.complete(first, request));
    expect(await collect(direct.jobs.list({ parentId: first }))).toHaveLength(1);
  });
});

test('a repeated replace does not undo a later one', async () => {
  const queue = newQueue();
  const version = (payload) => ({ payload, uniqueKey: 'k', onDuplicate: 'replace' });
  const { id } = await direct.enqueue(queue, version(1));
  const send = fetchTransport();
  let tries = 0;
  const transport = async (request) => {
    const answer = await send(request);
    if (++tries > 1) return answer;
    await direct.enqueue(queue, version(3));
    throw new Error('The answer was lost');
  };
  await new Leasehold({ url, transport }).enqueue(queue, version(2));
  expect([tries, (await direct.jobs.get(id)).payload]).toEqual([2, 3]);
});

test("being safe to repeat changes neither uniqueness nor a shuffle's order", async () => {
  const queue = newQueue();
  const first = await direct.enqueue(queue, { uniqueKey: 'k' });
  expect(await direct.enqueue(queue, { uniqueKey: 'k' })).toEqual({ id: first.id, duplicate: true });

  const payloads = Array.from({ length: 20 }, (_, index) => index);
  async function order(options) {
    await direct.enqueueBulk(
      payloads.map((payload) => ({ queue: 'shuffled', payload })),
      { shuffle: true, ...options },
    );
    return (await api.claim('shuffled', { maxJobs: 20, leaseSeconds: 600 })).map(({ payload }) => payload);
  }
  const repeatable = await order({});
  expect(repeatable).not.toEqual(payloads);
  expect(await order({ retrySeconds: 0 })).toEqual(repeatable);
});

test('a payload can be written and read without rounding', async () => {
  const text = '{"zz":9007199254740993,"2":1.0}';
  const { id } = await direct.enqueue(newQueue(), { payload: new JsonText(text) });
  expect((await direct.jobs.get(id, {}, { json: 'text' })).payload.text).toBe(text);

  const exact = new Leasehold({ url, json: 'bigint' });
  const big = await exact.enqueue(newQueue(), { payload: [2n ** 63n + 1n, 1] });
  expect((await exact.jobs.get(big.id)).payload).toEqual([2n ** 63n + 1n, 1]);
});

test('calls line up in the order in which they were made', async () => {
  const queue = newQueue();
  const payloads = Array.from({ length: MOST_JOBS }, (_, index) => index);
  await Promise.all(payloads.map((payload) => direct.enqueue(queue, { payload })));
  expect((await api.claim(queue, { maxJobs: MOST_JOBS })).map(({ payload }) => payload)).toEqual(payloads);
});

test('a job that shares a request is refused as the single route refuses it, and alone', async () => {
  const queue = newQueue();
  const faulty = [
    [queue, { priorty: 1 }],
    [queue, { priority: 'high' }],
    [queue, { queue: 'another' }],
    [queue, { runAt: '2030-01-01T00:00:00Z', delaySeconds: 1 }],
    [queue, { dependsOn: ['999999999'] }],
    [queue, { dependsOnRefs: ['neighbour'] }],
    [queue, { metadata: { note: 'x'.repeat(5000) } }],
    [queue, { payload: new JsonText('['.repeat(300) + ']'.repeat(300)) }],
    ['not a "name"', { priority: 'high' }],
    ['x'.repeat(129), {}],
    [queue, { payload: 'x'.repeat(2 ** 20) }],
  ];
  const first = direct.enqueue(queue, { ref: 'neighbour' });
  const refusals = faulty.map(([name, job]) => direct.enqueue(name, job).catch((error) => error));
  const last = direct.enqueue(queue);

  for (const [index, [name, job]] of faulty.entries()) {
    const path = `/v1/queues/${encodeURIComponent(name)}/jobs`;
    const { status, body } = await api.send('POST', path, stringifyJson(job));
    expect(await refusals[index]).toMatchObject({
      name: 'ApiError',
      status,
      code: body.code,
      message: body.detail,
    });
  }
  const ids = [(await last).id, (await first).id];
  expect((await collect(direct.jobs.list({ queue }))).map(({ id }) => id)).toEqual(ids);
});

describePostgres('when a transaction holds the key of one job', () => {
  test('its neighbours are stored, and it follows when the lock is gone', async () => {
    const queue = newQueue();
    await api.enqueue(queue);
    const holder = new pg.Client(database.url);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('begin');
    await holder.query(`select leasehold.enqueue($1, null, '{"uniqueKey": "held"}')`, [queue]);

    const held = direct.enqueue(queue, { uniqueKey: 'held' });
    await direct.enqueue(queue);
    await holder.query('rollback');
    expect(await held).toMatchObject({ duplicate: false });
    expect(await collect(direct.jobs.list({ queue }))).toHaveLength(3);
  });
});
