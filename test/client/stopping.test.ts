import { expect, test, vi } from 'vitest';
import { advance, idsOf, scriptedWorker, settle } from './scripted.ts';

const reported = (calls) => calls.map(({ at, body }) => [at, idsOf(body.jobs)]);

test('jobs finish in the grace, are aborted after it, and are released even if they ignore that', async () => {
  const { worker, give, finish, running, sent, claims } = await scriptedWorker({
    concurrency: 3,
    prefetch: 1,
  });
  await give(4);
  const { context, reject } = running.get('2');
  context.signal.addEventListener('abort', () => reject(context.signal.reason));

  const stopped = worker.stop({ graceSeconds: 12, abortSeconds: 2 });
  await advance(1000);
  await finish(1);
  await advance(20_000);
  await stopped;

  expect(reported(sent('complete'))).toEqual([[1000, [1]]]);
  expect(reported(sent('heartbeat'))).toEqual([[10_000, [2, 3]]]);
  expect(reported(sent('release'))).toEqual([
    [0, [4]],
    [12_000, [2]],
    [14_000, [3]],
  ]);
  expect(context.signal.reason.code).toBe('shutdown');
  expect(claims()).toHaveLength(1);

  await finish(3);
  expect(sent('complete')).toHaveLength(1);
  expect(vi.getTimerCount()).toBe(0);
});

test('a second stop shortens the grace', async () => {
  const { worker, give, running } = await scriptedWorker();
  await give(1);
  void worker.stop({ graceSeconds: 60 });
  await advance(1000);
  expect(running.get('1').context.signal.aborted).toBe(false);
  void worker.stop({ graceSeconds: 0 });
  await advance(1);
  expect(running.get('1').context.signal.aborted).toBe(true);
});

test('it hangs up its long poll, and releases what that poll had been given', async () => {
  const { worker, give, running, sent, claims } = await scriptedWorker();
  await give(0);
  const stopped = worker.stop();
  await settle();

  const [, poll, repeat] = claims();
  expect(poll.signal.aborted).toBe(true);
  expect(repeat.body).toMatchObject({ claimId: poll.body.claimId, capacity: 1, inUse: 1 });
  await give(1);
  await stopped;
  expect(reported(sent('release'))).toEqual([[0, [1]]]);
  expect(running.size).toBe(0);
  expect(vi.getTimerCount()).toBe(0);
});

test('completions that an abandoned claim carried are sent on their own', async () => {
  const { worker, give, finish, sent } = await scriptedWorker();
  await give(1);
  await finish(1);
  const stopped = worker.stop();
  await settle();
  await give(0);
  await stopped;
  expect(reported(sent('complete'))).toEqual([[0, [1]]]);
});

test('it ends although the service does not answer', async () => {
  const onOutcome = vi.fn();
  const { worker, give, finish } = await scriptedWorker({ manual: ['complete'], onOutcome });
  await give(1);
  const stopped = worker.stop();
  await finish(1);
  await advance(5001);
  await stopped;
  expect(onOutcome).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ id: '1' }), { kind: 'lost' });
  expect(vi.getTimerCount()).toBe(0);
});

test('through an outage it repeats one claim, at least every two seconds, and warns once', async () => {
  const { claims, errors, give, running } = await scriptedWorker();
  for (let tries = 1; tries <= 12; tries++) {
    expect(claims()).toHaveLength(tries);
    await (tries % 2 ? claims().at(-1).drop() : claims().at(-1).answer('<h1>No backend</h1>', 404));
    await advance(2000);
  }
  await give(1);
  expect(new Set(claims().map(({ body }) => body.claimId)).size).toBe(1);
  expect(errors).toHaveLength(1);
  expect(running.size).toBe(1);
});
