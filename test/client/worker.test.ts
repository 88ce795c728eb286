import { setImmediate as turn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Leasehold } from '../../src/client/index.ts';
import { startInstance, startProxy, startStack, until } from '../support/index.ts';
import { newQueue, startWorker, untilAborted } from './real.ts';

const { url, api, clock, database, engine } = await startStack();
const client = new Leasehold({ url });
const isRunning = (id) => until(async () => (await api.job(id)).state === 'running');

test('two workers run each of 2,000 jobs once, within their concurrency, while connections are cut', async () => {
  const queue = newQueue();
  const proxy = await startProxy(url);
  const ids = await api.enqueueAll(queue, Array(2000).fill({}));
  const seen = [];
  const workers = [0, 1].map(() => {
    const slots = { used: 0, most: 0 };
    async function handler({ id, attempt }) {
      slots.most = Math.max(slots.most, ++slots.used);
      if (seen.push(`${id}/${attempt}`) % 400 === 0) void proxy.cutOnAnswer('"leaseToken"');
      await turn();
      slots.used--;
    }
    return {
      slots,
      ...startWorker(new Leasehold({ url: proxy.url }), { queues: [queue], concurrency: 50, handler }),
    };
  });
  await until(
    () =>
      workers.flatMap(({ outcomes }) => outcomes).filter(({ kind }) => kind === 'completed').length === 2000,
  );

  expect(seen.sort()).toEqual(ids.map((id) => `${id}/1`).sort());
  expect(workers.map(({ slots }) => slots.most)).toEqual([50, 50]);
  expect(workers.flatMap(({ errors }) => errors).length).toBeGreaterThan(0);
});

test('a cancel aborts the handler, and records no error', async () => {
  const { queue } = startWorker(client, { heartbeatSeconds: 0.02, handler: untilAborted });
  const id = await api.enqueue(queue);
  await isRunning(id);
  await client.jobs.cancel(id);
  expect(await client.jobs.wait(id)).toMatchObject({ state: 'cancelled', errors: [] });
});

test('a job that runs past its timeout has its handler aborted', async () => {
  const { queue, outcomes } = startWorker(client, {
    heartbeatSeconds: 0.02,
    leaseSeconds: 600,
    handler: untilAborted,
  });
  const id = await api.enqueue(queue, { timeoutSeconds: 60, maxAttempts: 1 });
  await isRunning(id);
  await clock.advance(61);
  await until(() => outcomes.length > 0);
  expect(outcomes).toEqual([{ id, kind: 'lost' }]);
  expect(await api.job(id)).toMatchObject({ state: 'failed', errors: [{ code: 'timeout' }] });
});

test('heartbeats carry a job far past its first lease', async () => {
  const { queue } = startWorker(client, { heartbeatSeconds: 0.02, leaseSeconds: 100, handler: untilAborted });
  const id = await api.enqueue(queue);
  await isRunning(id);
  for (let step = 0; step < 3; step++) {
    await clock.advance(60);
    await until(async () => Date.parse((await api.job(id)).leaseExpiresAt) - (await clock.now()) > 90_000);
  }
  expect(await api.job(id)).toMatchObject({ state: 'running', attempt: 1, errors: [] });
});

test('a stop releases what has not finished, at no cost in attempts', async () => {
  const handler = vi.fn(untilAborted);
  const { queue, worker, outcomes } = startWorker(client, { concurrency: 2, handler });
  const id = await api.enqueue(queue, { maxAttempts: 1 });
  await until(() => handler.mock.calls.length > 0);
  await worker.stop({ graceSeconds: 0 });
  expect(outcomes).toEqual([{ id, kind: 'released', state: 'ready' }]);
  expect(await api.claim(queue)).toMatchObject([{ id, attempt: 1 }]);
});

test('a stop releases a job whose answer was still on its way', async () => {
  const proxy = await startProxy(url);
  await until(() => engine.dispatcher.waiting === 0);
  const { queue, worker, outcomes } = startWorker(new Leasehold({ url: proxy.url }), {
    handler: untilAborted,
  });
  await until(() => engine.dispatcher.waiting === 1);
  proxy.halfOpen();
  const [id, other] = await api.enqueueAll(queue, [{}, {}]);
  await isRunning(id);
  await worker.stop();
  expect(outcomes).toEqual([{ id, kind: 'released', state: 'ready' }]);
  expect((await api.job(other)).state).toBe('ready');
});

test('it rides out a restart, and reports the job that ended meanwhile', async () => {
  const first = await startInstance(database);
  let hasStarted = false;
  let isDown = false;
  const { queue, errors } = startWorker(new Leasehold({ url: first.url }), {
    async handler({ attempt }) {
      hasStarted = true;
      await until(() => isDown);
      return attempt;
    },
  });
  const during = await api.enqueue(queue);
  await until(() => hasStarted);
  await first.close();
  isDown = true;
  await until(() => errors.length > 0);
  await startInstance(database, { port: Number(new URL(first.url).port) });

  expect(await client.jobs.result(during)).toBe(1);
  expect(await client.jobs.result(await api.enqueue(queue))).toBe(1);
});

test('a claim that the service refuses ends the run with the reason', async () => {
  const { ended } = startWorker(client, { queues: ['not a name'], handler() {} });
  await expect(ended).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining('queues'),
  });
});
