import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { defineTask, FailJob, ReleaseJob, Worker } from '../../src/client/index.ts';
import { TestQueue } from '../../src/client/testing/index.ts';

const remind = defineTask({
  name: 'remind',
  queue: 'mail',
  payload: z.object({ to: z.string(), at: z.date().optional() }),
  result: z.date(),
});
const AT = new Date('2031-03-04T05:06:07Z');
const reminding = remind.handler(() => AT);

const throwing = (thrown) => () => {
  throw thrown;
};

test('it shows what was enqueued, and its assertion says what it found instead', async () => {
  const queue = new TestQueue();
  const transaction = { query: throwing(new Error('Not to be used')) };
  await queue.client.enqueue(remind, { to: 'a', at: AT }, { delaySeconds: 60, transaction });
  await queue.client.enqueue('other');

  expect(await queue.enqueued()).toHaveLength(2);
  expect(await queue.enqueued(remind)).toMatchObject([
    { payload: { at: AT }, delaySeconds: 60, state: 'scheduled' },
  ]);
  queue.assertEnqueued(remind);
  queue.assertEnqueued(remind, { at: AT });
  expect(() => queue.assertEnqueued(remind, { to: 'b' })).toThrow(
    /with \{"to":"b"\}. The queue holds:\n {2}job 1 \("remind" in mail\): \{"to":"a"/,
  );
});

test('a run gives all that the handler did, and stores nothing', async () => {
  const queue = new TestQueue();
  const handler = remind.handler(async (job, { progress, checkpoint, addChildren }) => {
    progress(job.attempt);
    await checkpoint(job.checkpoint + 1);
    addChildren([remind.job({ to: 'b' })]);
    return job.payload.at;
  });
  expect(await queue.run(handler, { to: 'a', at: AT }, { attempt: 3, checkpoint: 7 })).toMatchObject({
    ...{ outcome: 'completed', result: AT, progress: 3, checkpoint: 8 },
    children: [{ queue: 'mail', type: 'remind', payload: { to: 'b' } }],
  });
  expect(await queue.enqueued()).toEqual([]);
});

test.each([
  [throwing(new RangeError('No')), { outcome: 'failed', retryable: true, error: { code: 'RangeError' } }],
  [throwing(new FailJob('No', { retryAfterSeconds: 5 })), { outcome: 'failed', delaySeconds: 5 }],
  [throwing(new ReleaseJob({ delaySeconds: 9 })), { outcome: 'released', delaySeconds: 9 }],
  [throwing(new ReleaseJob({ delaySeconds: -1 })), { outcome: 'failed', error: { code: 'invalid_release' } }],
  [() => 'x'.repeat(2 ** 20), { outcome: 'failed', retryable: false, error: { code: 'invalid_result' } }],
  [
    (_, { addChildren }) => addChildren([{ priorty: 1 }]),
    { error: { message: expect.stringContaining('priorty') } },
  ],
])('a run maps what a handler does as a worker would: %#', async (handler, run) => {
  expect(await new TestQueue().run(handler)).toMatchObject(run);
});

test("a drain takes a worker's queues and middleware, moves its own clock, and needs no timer", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queue = new TestQueue();
  const { client } = queue;
  const handle = vi.fn((_job, next) => next());
  const start = queue.now;
  const [{ id }] = await Promise.all([
    client.enqueue(remind, { to: 'a' }, { delaySeconds: 3600 }),
    client.enqueue('other'),
  ]);
  await expect(client.result(remind, id)).rejects.toThrow('drain it first');

  expect(
    await queue.drain(new Worker({ client, tasks: [reminding], middleware: [{ handle }] })),
  ).toHaveLength(1);
  expect(await client.result(remind, id)).toEqual(AT);
  expect(handle).toHaveBeenCalledOnce();
  expect(queue.now - start).toBe(3_600_000);
});

test('a drain rejects for a job that has failed for good, with what its handler threw', async () => {
  const queue = new TestQueue();
  const cause = new Error('No such user');
  await queue.client.enqueue(remind, { to: 'a' });
  await expect(queue.drain([remind.handler(throwing(cause))])).rejects.toMatchObject({
    message: 'These jobs have failed for good:\n  job 1 ("remind" in mail): "No such user"',
    cause,
  });
  expect(await queue.drain([reminding])).toEqual([]);
});

test('a job that releases itself for ever ends the drain', async () => {
  const queue = new TestQueue();
  await queue.client.enqueue('q');
  await expect(queue.drain({ handler: throwing(new ReleaseJob()) }, { maxRuns: 50 })).rejects.toThrow(
    'not empty after 50 runs. The last was job 1 (null in q), which was released',
  );
});

test('a cancel reaches dependants, and a replacement follows a job that is running', async () => {
  const queue = new TestQueue();
  const { client } = queue;
  const { id } = await client.enqueue('q', { payload: 'cancelled' });
  await client.enqueue('q', { payload: 'dependant', dependsOn: [id] });
  await client.jobs.cancel(id);
  const unique = (payload) =>
    client.enqueue('q', { payload, uniqueKey: 'k', onDuplicate: 'replace', maxAttempts: 1 });
  await unique('first');
  async function handler({ payload }) {
    if (payload === 'first')
      await unique('stale')
        .then(() => unique('fresh'))
        .then(throwing(new Error('No')));
  }
  await queue.drain({ handler }, { throwOnFailure: false });
  const states = (await queue.enqueued()).map(({ payload, state }) => `${payload} ${state}`);
  expect(states).toEqual(['cancelled cancelled', 'dependant cancelled', 'first failed', 'fresh completed']);
  await expect(client.queues.get('q')).rejects.toThrow('has no GET /v1/queues/q');
});
