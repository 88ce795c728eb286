import { createServer } from 'node:net';
import { expect, test, vi } from 'vitest';
import { FailJob, Worker } from '../../src/client/index.ts';
import { cleanUp } from '../support/index.ts';
import { advance, idsOf, scriptedClient, scriptedWorker, settle } from './scripted.ts';

const messages = (errors) => errors.map(({ message }) => message);

/** Answers the next heartbeat: the leases of `lost` are gone. */
async function lose({ sent }, ...lost) {
  await advance(10_000);
  const { body, answer } = sent('heartbeat').at(-1);
  await answer({ results: body.jobs.map(({ id }) => ({ id, ok: !lost.includes(Number(id)) })) });
}

test('it says when a lease is lost, when the handler is stuck, and when that ends', async () => {
  const scene = await scriptedWorker({ concurrency: 2, manual: ['heartbeat'] });
  const { worker, give, finish, errors } = scene;
  await give(2);
  await lose(scene, 1);
  await advance(4999);
  expect(worker.health()).toEqual({ ok: true, running: 2, stuck: 0, connected: true });
  await advance(1);
  expect(worker.health()).toEqual({ ok: false, running: 2, stuck: 1, connected: true });
  await advance(1000);
  await finish(1);

  expect(worker.health()).toMatchObject({ ok: true, running: 1, stuck: 0 });
  expect(messages(errors)).toEqual([
    'Job 1 lost its lease: the service has ended this attempt',
    'Job 1 is stuck: it still runs 5 s after it was told to stop. It keeps its slot',
    'Job 1 has ended at last, 6.0 s after it was told to stop',
  ]);
});

test('a timer keeps the process alive while every slot is stuck, until the worker stops', async () => {
  const scene = await scriptedWorker({ manual: ['heartbeat'] });
  await scene.give(1);
  await lose(scene, 1);
  await advance(60_000);
  expect(vi.getTimerCount()).toBe(1);
  const stopped = scene.worker.stop({ graceSeconds: 0, abortSeconds: 0 });
  await advance(1);
  await advance(1);
  await stopped;
  expect(vi.getTimerCount()).toBe(0);
});

test("a time-out is named, although the service's clock is an hour ahead", async () => {
  const scene = await scriptedWorker({ manual: ['heartbeat'] });
  const timeoutAt = new Date(Date.now() + 3_605_000).toISOString();
  await scene.give(1, { timeoutAt, leaseExpiresAt: timeoutAt });
  await lose(scene, 1);
  expect(messages(scene.errors)).toEqual(['Job 1 lost its lease: it passed its time-out']);
});

test('a blocked thread is named, when it is the report that finds the lease lost', async () => {
  const { give, finish, sent, errors } = await scriptedWorker({ concurrency: 2, manual: ['complete'] });
  await give(1);
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 40_000);
  await advance(10_000);
  await finish(1);
  await sent('complete')[0].answer({ results: [{ id: '1', ok: false, code: 'lease_lost' }] });
  expect(messages(errors)).toEqual([
    expect.stringMatching(/lost its lease: the thread was blocked for over 30/),
  ]);
});

test('a spare slot replaces one stuck handler with its cost, and then the next', async () => {
  const scene = await scriptedWorker({ capacity: 10, spareSlots: 1, manual: ['heartbeat'] });
  const { worker, give, finish, claims } = scene;
  await give(2, { cost: 5 });
  await lose(scene, 1, 2);
  await advance(5000);
  expect(claims().at(-1).body.inUse).toBe(5);
  expect(worker.health()).toMatchObject({ ok: false, stuck: 2 });

  await give(0);
  await finish(1);
  expect(claims().at(-1).body.inUse).toBe(0);
  expect(worker.health()).toMatchObject({ ok: true, stuck: 1 });
});

test('it is healthy through an outage and a stop, and not afterwards', async () => {
  const { worker, claims, give, finish } = await scriptedWorker({ concurrency: 2 });
  await give(1);
  await claims().at(-1).drop();
  expect(worker.health()).toMatchObject({ ok: true, connected: false });
  await advance(100);
  expect(claims().at(-1).body.waitSeconds).toBeUndefined();
  await give(0);
  expect(worker.health().connected).toBe(true);

  const stopped = worker.stop();
  await settle();
  expect(worker.health().ok).toBe(true);
  await finish(1);
  await stopped;
  expect(worker.health().ok).toBe(false);
});

test('a health port that is taken ends the run before any claim', async () => {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  cleanUp(() => server.close());
  const { client, calls } = scriptedClient();
  const healthPort = server.address().port;
  const worker = new Worker({ client, queues: ['q'], handler() {}, healthPort, healthHost: '127.0.0.1' });
  await expect(worker.run()).rejects.toThrow(`cannot listen on port ${healthPort}: listen EADDRINUSE`);
  expect(calls).toEqual([]);
});

test('during a stop, and just before it if a signal is to blame, only a FailJob spends an attempt', async () => {
  const { worker, give, running, sent, errors } = await scriptedWorker({ concurrency: 3 });
  await give(3);
  running.get('1').reject(Object.assign(new Error('Command failed'), { signal: 'SIGTERM' }));
  await advance(900);
  const stopped = worker.stop();
  running.get('2').reject(new Error('Pool\nclosed'));
  running.get('3').reject(new FailJob('No such user'));
  await stopped;

  expect(sent('release').flatMap(({ body }) => idsOf(body.jobs))).toEqual([1, 2]);
  expect(idsOf(sent('fail')[0].body.jobs)).toEqual([3]);
  expect(errors[1].message).toBe('Job 2 is released, as it failed during a stop: Pool\\u000aclosed');
});

test('a subprocess that is killed without a stop fails its job', async () => {
  const { give, running, sent } = await scriptedWorker();
  await give(1);
  running.get('1').reject(new Error('Killed by SIGTERM'));
  await advance(1000);
  expect(idsOf(sent('fail')[0].body.jobs)).toEqual([1]);
});
