import { expect, test } from 'vitest';
import { FailJob, Leasehold, ReleaseJob, Worker } from '../../src/client/index.ts';
import { startStack, until } from '../support/index.ts';
import { newQueue, startWorker } from './real.ts';

const { url, api } = await startStack();
const client = new Leasehold({ url });

/** Gives the jobs after the worker, which claims them together, has reported on each. */
async function work(jobs, options) {
  const queue = newQueue();
  const ids = await api.enqueueAll(queue, jobs);
  const { outcomes } = startWorker(client, { queues: [queue], concurrency: jobs.length, ...options });
  await until(() => outcomes.length >= jobs.length);
  return Promise.all(ids.map(api.job));
}

const throwing = (value) => () => {
  throw value;
};

test('jobs go to the handler of their type, and an unknown type is left for a newer worker', async () => {
  const handlers = {
    double: ({ payload }) => payload * 2,
    greet: async ({ payload }) => `Hello, ${payload}`,
  };
  const jobs = [
    { type: 'double', payload: 21 },
    { type: 'greet', payload: 'Ada' },
    { type: 'constructor', retry: { baseSeconds: 600 } },
  ];
  expect(await work(jobs, { handlers })).toMatchObject([
    { state: 'completed', result: 42 },
    { state: 'completed', result: 'Hello, Ada' },
    { state: 'scheduled', errors: [{ code: 'unknown_type' }] },
  ]);
});

test('whatever a handler throws is recorded', async () => {
  const circular = {};
  circular.self = circular;
  const thrown = [
    new TypeError('outer', { cause: new Error('inner') }),
    'text \0 \ud83d',
    { status: 502 },
    undefined,
    circular,
    new Error('x'.repeat(40_000_000)),
  ];
  const jobs = await work(
    thrown.map((_, payload) => ({ payload, maxAttempts: 1 })),
    { handler: ({ payload }) => Promise.reject(thrown[payload]) },
  );

  expect(jobs.map(({ state }) => state)).toEqual(thrown.map(() => 'failed'));
  expect(jobs[0].errors).toMatchObject([
    { message: 'outer', code: 'TypeError', stack: expect.stringContaining('Caused by: Error: inner') },
  ]);
  expect(jobs[2].errors[0].message).toBe('{"status":502}');
});

test('a handler can fail for good, choose its retry, or hand the job back', async () => {
  const handlers = {
    final: throwing(new FailJob('No such user', { code: 'no_user', retryable: false })),
    later: throwing(new FailJob('Busy', { retryAfterSeconds: 3000 })),
    back: throwing(new ReleaseJob({ delaySeconds: 3000 })),
    badRetry: throwing(new FailJob('Busy', { retryAfterSeconds: -1 })),
    badRelease: throwing(new ReleaseJob({ delaySeconds: -1 })),
  };
  const jobs = await work(
    Object.keys(handlers).map((type) => ({ type, retry: { baseSeconds: 600 } })),
    { handlers },
  );
  expect(jobs).toMatchObject([
    { state: 'failed', errors: [{ code: 'no_user' }] },
    { state: 'scheduled', errors: [{ message: 'Busy' }] },
    { state: 'scheduled', errors: [] },
    { state: 'scheduled', errors: [{ message: 'Busy' }] },
    { state: 'scheduled', errors: [{ code: 'invalid_release' }] },
  ]);
  expect(Date.parse(jobs[1].runAt) - Date.parse(jobs[1].createdAt)).toBeGreaterThanOrEqual(3_000_000);
});

test('a result or a child that cannot be stored fails its own job, and not its batch', async () => {
  const handlers = {
    fine: () => 'fine',
    large: () => 'x'.repeat(2 ** 20),
    huge: () => 'x'.repeat(2 ** 25),
    unwritable: () => ({ toJSON: throwing(new Error('No JSON')) }),
    badShape: (_, { addChildren }) => addChildren([{ priority: 'high' }]),
    badRef: (_, { addChildren }) => addChildren([{ dependsOnRefs: ['nobody'] }]),
  };
  const jobs = await work(
    [...Object.keys(handlers), 'fine'].map((type) => ({ type })),
    { handlers },
  );
  const refused = { state: 'failed', attempt: 1, errors: [{ code: 'invalid_result' }] };
  expect(jobs).toMatchObject([{ result: 'fine' }, ...Array(5).fill(refused), { result: 'fine' }]);
});

test('children are enqueued with the completion, and not by an attempt that fails', async () => {
  const { queue } = startWorker(client, {
    handlers: {
      parent({ attempt }, { addChildren }) {
        addChildren([{ type: 'child' }, { type: 'child' }]);
        if (attempt === 1) throw new FailJob('Once more', { retryAfterSeconds: 0 });
        return 'split';
      },
      child: () => {},
    },
  });
  const { id } = await client.enqueue(queue, { type: 'parent' });
  expect(await client.jobs.wait(id)).toMatchObject({
    state: 'completed',
    result: 'split',
    children: { completed: 2 },
  });
});

test('progress shows on the job, and a checkpoint reaches the next attempt', async () => {
  const { queue, errors } = startWorker(client, {
    heartbeatSeconds: 0.02,
    async handler({ id, checkpoint: saved }, { progress, checkpoint }) {
      if (saved) return saved;
      progress('x'.repeat(5000));
      await until(() => errors.length > 0);
      progress({ done: 5 });
      await until(async () => (await api.job(id)).progress?.done === 5);
      await expect(checkpoint('x'.repeat(2 ** 20))).rejects.toMatchObject({ name: 'ApiError' });
      await checkpoint({ row: 5 });
      throw new FailJob('Interrupted', { retryAfterSeconds: 0 });
    },
  });
  const job = await client.jobs.wait(await api.enqueue(queue));
  expect(job).toMatchObject({ result: { row: 5 }, errors: [{ message: 'Interrupted' }] });
  expect(errors[0].message).toContain('progress');
});

test.each([
  [{ concurrency: 0 }, '`concurrency` must be a whole number of at least 1, but is 0.'],
  [{ concurrency: '4' }, 'but is "4"'],
  [{ pollIntervalSeconds: Number.NaN }, '`pollIntervalSeconds` must be a number'],
  [{ capacity: 10, prefetch: 1 }, '`prefetch` cannot be used with `capacity`'],
  [{ handler: undefined }, 'needs a `handler`'],
])('the options %o are refused', (options, message) => {
  expect(() => new Worker({ client, queues: ['q'], handler() {}, ...options })).toThrow(message);
});
