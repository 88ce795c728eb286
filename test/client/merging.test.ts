import { beforeEach, describe, expect, test } from 'vitest';
import { MOST_JOBS } from '../../src/client/enqueue/gatherer.ts';
import { advance, scriptedClient, settle, steerClock } from './scripted.ts';

const LOCKED = { ok: false, code: 'unavailable', detail: 'It met a lock.' };
const caught = (promise) => promise.catch((error) => error);
const payloadsOf = ({ body }) => body.jobs.map(({ payload }) => payload);
const keyOf = ({ headers }) => headers['idempotency-key'];
/** A job's id is its payload. */
const stored = (payload) => ({ ok: true, id: String(payload), duplicate: false });
const accept = (call) => call.answer({ results: payloadsOf(call).map(stored) });

function scene() {
  const { client, calls } = scriptedClient();
  const enqueue = (payload, options = {}) => caught(client.enqueue('q', { payload }, options));
  return { client, calls, enqueue };
}

beforeEach(steerClock);

test('calls made together leave at once, in one request with one key', async () => {
  const { client, calls } = scene();
  const job = { payload: 1 };
  const answers = [client.enqueue('a', job), client.enqueue('b')];
  job.payload = 'changed';
  await settle();
  expect(calls).toMatchObject([{ path: '/v1/jobs/batch', at: 0 }]);
  expect(calls[0].body).toEqual({ jobs: [{ queue: 'a', payload: 1 }, { queue: 'b' }] });

  await calls[0].answer({ results: [stored(1), { ...stored(2), duplicate: false }] });
  expect(await Promise.all(answers)).toEqual([
    { id: '1', duplicate: false },
    { id: '2', duplicate: false },
  ]);
});

test('calls gather behind a request, and are joined by the callers whom it answers', async () => {
  const { calls, enqueue } = scene();
  void enqueue(1).then(() => enqueue(4));
  for (const payload of [2, 3]) {
    await advance(10);
    void enqueue(payload);
  }
  await accept(calls[0]);
  expect(calls.map(payloadsOf)).toEqual([[1], [2, 3, 4]]);
  expect(keyOf(calls[1]) > keyOf(calls[0])).toBe(true);
});

test('requests are bounded by jobs and by size, and keep the order of the calls', async () => {
  const { calls, enqueue } = scene();
  const payloads = [...Array(MOST_JOBS + 1).keys(), 'x'.repeat(300_000), 'last'];
  for (const payload of payloads) void enqueue(payload);
  await settle();
  for (let answered = 0; answered < 4; answered++) {
    expect(calls).toHaveLength(answered + 1);
    await accept(calls[answered]);
  }
  expect(calls.map(({ body }) => body.jobs.length)).toEqual([MOST_JOBS, 1, 1, 1]);
  expect(calls.flatMap(payloadsOf)).toEqual(payloads);
});

test('a call that cannot be written is rejected, and sends nothing', async () => {
  const { client, calls, enqueue } = scene();
  const circular = {};
  circular.self = circular;
  expect(await enqueue(circular)).toBeInstanceOf(TypeError);
  await expect(client.enqueue('..')).rejects.toMatchObject({ status: 400, code: 'invalid_request' });
  await settle();
  expect(calls).toEqual([]);
});

test('a request that is too large for a proxy is split until only the job at fault is refused', async () => {
  const { client } = scriptedClient({}, (call) => {
    void (payloadsOf(call).includes('large') ? call.answer('<html>', 413) : accept(call));
  });
  const answers = [1, 2, 'large', 4].map((payload) => caught(client.enqueue('q', { payload })));
  expect(await Promise.all(answers)).toMatchObject([{ id: '1' }, { id: '2' }, { status: 413 }, { id: '4' }]);
});

test('a request that may have been stored is never split', async () => {
  const { calls, enqueue } = scene();
  void Promise.all([enqueue(1), enqueue(2)]);
  await settle();
  await calls[0].drop();
  await advance(100);
  await calls[1].answer('<html>', 413);
  await advance(200);
  expect(calls.map((call) => [keyOf(call), payloadsOf(call)])).toEqual(
    Array(3).fill([keyOf(calls[0]), [1, 2]]),
  );
});

test('an answer for the wrong number of jobs is believed by nobody', async () => {
  const { calls, enqueue } = scene();
  const answers = Promise.all([enqueue(1), enqueue(2)]);
  await settle();
  await calls[0].answer({ results: [stored(1)] });
  expect(await answers).toMatchObject(Array(2).fill({ code: 'unexpected_answer' }));
});

describe('later calls', () => {
  test('wait only briefly for a request that is not answered, however many they are', async () => {
    const { calls, enqueue } = scene();
    for (let payload = 0; payload < 3 * MOST_JOBS; payload++) void enqueue(payload);
    await advance(1000);
    expect(calls.map(({ at }) => at)).toEqual([0, 250, 250]);
  });

  test('do not wait for a request that is backing off', async () => {
    const { calls, enqueue } = scene();
    void enqueue(1);
    await settle();
    void enqueue(2);
    await calls[0].answer({ code: 'unavailable', detail: 'Busy.' }, 503, '3');
    expect(calls.map((call) => [call.at, payloadsOf(call)])).toEqual([
      [0, [1]],
      [0, [2]],
    ]);
  });
});

describe('an abort', () => {
  test('before the request leaves keeps the job out', async () => {
    const { calls, enqueue } = scene();
    const controller = new AbortController();
    const answers = [enqueue(1, { signal: AbortSignal.abort('early') }), enqueue(2, controller)];
    void enqueue(3);
    controller.abort('late');
    expect(await Promise.all(answers)).toEqual(['early', 'late']);
    await settle();
    expect(calls.map(payloadsOf)).toEqual([[3]]);
  });

  test('afterwards rejects that caller alone, and a repeat is still the same', async () => {
    const { calls, enqueue } = scene();
    const controller = new AbortController();
    const answers = [enqueue(1, controller), enqueue(2)];
    await settle();
    controller.abort('enough');
    expect([await answers[0], calls[0].signal.aborted]).toEqual(['enough', false]);

    await calls[0].drop();
    await advance(100);
    expect([keyOf(calls[1]), payloadsOf(calls[1])]).toEqual([keyOf(calls[0]), [1, 2]]);
    await accept(calls[1]);
    expect(await answers[1]).toMatchObject({ id: '2' });
  });

  test('by the last caller ends the request, and makes way', async () => {
    const { calls, enqueue } = scene();
    const controller = new AbortController();
    void Promise.all([enqueue(1, controller), enqueue(2, controller)]);
    await settle();
    void enqueue(3);
    controller.abort();
    await advance(10_000);
    expect(calls.map((call) => [call.at, call.signal.aborted, payloadsOf(call)])).toEqual([
      [0, true, [1, 2]],
      [0, false, [3]],
    ]);
  });
});

describe('each caller has its own time', () => {
  test('for retries, and one who is told that nothing arrived is left out of the repeat', async () => {
    const { calls, enqueue } = scene();
    const answers = [enqueue(1, { retrySeconds: 0 }), enqueue(2)];
    await settle();
    await calls[0].drop('ECONNREFUSED');
    expect(await answers[0]).toMatchObject({ name: 'ConnectionError', mayHaveArrived: false });

    await advance(100);
    await accept(calls[1]);
    expect([payloadsOf(calls[1]), await answers[1]]).toEqual([[2], { id: '2', duplicate: false }]);
  });

  test("for a try, and does not fail by a neighbour's", async () => {
    const { calls, enqueue } = scene();
    const answers = [1, 60].map((seconds) =>
      enqueue(seconds, { retrySeconds: 0, requestTimeoutSeconds: seconds }),
    );
    await advance(1000);
    expect(await answers[0]).toMatchObject({ message: expect.stringContaining('timed out after 1 s') });

    await advance(50_000);
    expect(keyOf(calls[0])).toBeDefined();
    expect(calls.map(keyOf)).toEqual([keyOf(calls[0]), keyOf(calls[0])]);
    await accept(calls[1]);
    expect(await answers[1]).toMatchObject({ id: '60' });
  });

  test("and one caller's short timeout does not cut every try short for the others", async () => {
    const { calls, enqueue } = scene();
    const answers = [enqueue('hasty', { requestTimeoutSeconds: 1 }), enqueue('calm')];
    await advance(1000 + 100 + 1500);
    expect(calls).toHaveLength(2);
    await accept(calls[1]);
    expect(await Promise.all(answers)).toMatchObject([{ id: 'hasty' }, { id: 'calm' }]);
  });

  test('and jobs that may be repeated for longer than the header lasts get keys of their own', async () => {
    const { client, calls } = scriptedClient({ retrySeconds: Number.POSITIVE_INFINITY });
    void client.enqueue('q');
    void client.enqueueBulk([{ queue: 'q' }]);
    await settle();
    expect(calls.map(({ body }) => body.jobs)).toMatchObject(
      Array(2).fill([{ idempotencyKey: expect.any(String) }]),
    );
  });

  test('and where nobody repeats, no key is sent', async () => {
    const { calls, enqueue } = scene();
    void Promise.all([1, 2].map((payload) => enqueue(payload, { retrySeconds: 0 })));
    await settle();
    expect(calls.map((call) => [keyOf(call), payloadsOf(call)])).toEqual([[undefined, [1, 2]]]);
  });
});

test('a job that met a lock is tried alone under new keys, until its time is up', async () => {
  const { client, calls } = scriptedClient({ retrySeconds: 2 }, (call) => ({
    results: payloadsOf(call).map((payload) => (payload === 'locked' ? LOCKED : stored(payload))),
  }));
  const answers = ['locked', 2].map((payload) => caught(client.enqueue('q', { payload })));
  await advance(60_000);

  expect(await Promise.all(answers)).toMatchObject([
    { name: 'ApiError', status: 503, code: 'unavailable', message: LOCKED.detail },
    { id: '2' },
  ]);
  expect(calls.slice(1, 4).map(payloadsOf)).toEqual(Array(3).fill(['locked']));
  expect(new Set(calls.map(keyOf)).size).toBe(calls.length);
  expect(calls.at(-1).at).toBeLessThanOrEqual(2000);
});
