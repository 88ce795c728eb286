import { describe, expect, test } from 'vitest';
import { fetchTransport, JsonText, Leasehold } from '../../src/client/index.ts';
import { startProxy, startStack } from '../support/index.ts';
import { collect, newQueue } from './real.ts';

const { url, api } = await startStack();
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

test("the client's own keys change neither uniqueness nor a shuffle's order", async () => {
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
  const withKeys = await order({});
  expect(withKeys).not.toEqual(payloads);
  expect(await order({ retrySeconds: 0 })).toEqual(withKeys);
});

test('a payload can be written and read without rounding', async () => {
  const text = '{"zz":9007199254740993,"2":1.0}';
  const { id } = await direct.enqueue(newQueue(), { payload: new JsonText(text) });
  expect((await direct.jobs.get(id, {}, { json: 'text' })).payload.text).toBe(text);

  const exact = new Leasehold({ url, json: 'bigint' });
  const big = await exact.enqueue(newQueue(), { payload: [2n ** 63n + 1n, 1] });
  expect((await exact.jobs.get(big.id)).payload).toEqual([2n ** 63n + 1n, 1]);
});
