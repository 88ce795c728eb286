import { describe, expect, test } from 'vitest';
import { MOST_CARRIED } from '../../src/client/worker/fetcher.ts';
import { advance, idsOf, scriptedWorker } from './scripted.ts';

const POLL_ONLY = { pollIntervalSeconds: 1, cooldownSeconds: 0 };
const times = (claims) => claims.map(({ at }) => at);

describe.each([
  ['with long polls', {}],
  ['poll-only', POLL_ONLY],
])('%s', (_, mode) => {
  test('it never claims with no free slot', async () => {
    const { claims, give } = await scriptedWorker({ ...mode, concurrency: 3 });
    await give(3);
    await advance(120_000);
    expect(claims().map(({ body }) => body.maxJobs)).toEqual([3]);
  });

  test('after a full answer it claims the moment a slot opens, and carries the completion', async () => {
    const { claims, give, finish, sent } = await scriptedWorker({ ...mode, concurrency: 3 });
    await give(3);
    await advance(50);
    await finish(1, 3);

    expect(times(claims())).toEqual([0, 50]);
    expect(claims()[1].body).toMatchObject({ maxJobs: 2 });
    expect(idsOf(claims()[1].body.complete)).toEqual([1, 3]);
    expect(sent('complete')).toEqual([]);
  });

  test('a claim that was skipped for lack of slots is made when one opens, not at the next tick', async () => {
    const { claims, give, finish } = await scriptedWorker({ ...mode, concurrency: 1 });
    await give(1);
    await advance(3300);
    await finish(1);
    expect(times(claims())).toEqual([0, 3300]);
  });

  test('slots that opened while a claim was in flight are claimed for as soon as it comes back full', async () => {
    const { claims, give, finish } = await scriptedWorker({ ...mode, concurrency: 3 });
    await give(3);
    await finish(1);
    await finish(2, 3);
    expect(claims()).toHaveLength(2);
    await give(1);
    expect(claims().map(({ at, body }) => [at, body.maxJobs])).toEqual([
      [0, 3],
      [0, 1],
      [0, 2],
    ]);
  });

  test('the cooldown spaces claims out, and does not hold completions back', async () => {
    const { claims, give, finish, sent } = await scriptedWorker({ ...mode, cooldownSeconds: 0.1 });
    for (const id of [1, 2, 3]) {
      await give(1);
      await advance(10);
      await finish(id);
      await advance(90);
    }
    expect(times(claims())).toEqual([0, 100, 200, 300]);
    expect(times(sent('complete'))).toEqual([10, 110, 210]);
  });

  test('it asks for 1,000 jobs at most, and goes on at once for the rest', async () => {
    const { claims, give } = await scriptedWorker({ ...mode, concurrency: 1200 });
    await give(1000);
    expect(claims().map(({ at, body }) => [at, body.maxJobs])).toEqual([
      [0, 1000],
      [0, 200],
    ]);
  });
});

describe('after a short answer', () => {
  test.each([0, 2])('of %i jobs, poll-only sleeps for its interval', async (count) => {
    const { claims, give } = await scriptedWorker({ ...POLL_ONLY, concurrency: 3 });
    await advance(20);
    await give(count);
    await advance(5000);
    expect(times(claims())).toEqual([0, 1020]);
    expect(claims()[1].body.waitSeconds).toBeUndefined();
  });

  test('a job that ends does not end the sleep, and is completed without waiting for it', async () => {
    const { claims, give, finish, sent } = await scriptedWorker({ ...POLL_ONLY, concurrency: 3 });
    await give(2);
    await advance(200);
    await finish(1, 2);
    await advance(5000);
    expect(times(claims())).toEqual([0, 1000]);
    expect(times(sent('complete'))).toEqual([200]);
  });

  test('the next claim is a long poll, which jobs that end leave alone', async () => {
    const { claims, give, finish, sent } = await scriptedWorker({ concurrency: 3 });
    await give(2);
    await finish(1, 2);
    await advance(20_000);

    expect(claims().map(({ body }) => body.waitSeconds)).toEqual([undefined, 30]);
    expect(claims()[1].signal.aborted).toBe(false);
    expect(idsOf(sent('complete')[0].body.jobs)).toEqual([1, 2]);
  });

  test('long polls that are answered empty at once are not repeated in a tight loop', async () => {
    const { claims, give } = await scriptedWorker();
    await give(0);
    await give(0);
    await advance(1000);
    expect(times(claims())).toEqual([0, 0, 250]);
  });
});

test('poll-only has a cooldown of 100 ms unless told otherwise', async () => {
  const { claims, give, finish } = await scriptedWorker({ pollIntervalSeconds: 1 });
  await give(1);
  await finish(1);
  await advance(2000);
  expect(times(claims())).toEqual([0, 100]);
});

test('a prefetched job starts when a running one ends, without waiting for a claim', async () => {
  const { claims, give, finish, running } = await scriptedWorker({ concurrency: 2, prefetch: 1 });
  await give(3);
  expect([...running.keys()]).toEqual(['1', '2']);
  await finish(2);
  expect([...running.keys()]).toEqual(['1', '2', '3']);
  expect(claims().map(({ body }) => body.maxJobs)).toEqual([3, 1]);
});

describe('with a capacity', () => {
  test('it does not claim while the capacity is used up', async () => {
    const { claims, give, finish } = await scriptedWorker({ capacity: 100 });
    await give(2, { cost: 50 });
    await advance(5000);
    await finish(1);
    expect(claims().map(({ at, body }) => [at, body.capacity, body.inUse])).toEqual([
      [0, 100, 0],
      [5000, 100, 50],
    ]);
  });

  test('a job that ends has the long poll repeated with the room that it left', async () => {
    const { claims, give, finish } = await scriptedWorker({ capacity: 100 });
    await give(1, { cost: 60 });
    await finish(1);

    const [, stale, fresh] = claims();
    expect([stale.body.inUse, stale.signal.aborted]).toEqual([60, true]);
    expect(fresh.body).toMatchObject({ inUse: 0, claimId: stale.body.claimId });
  });

  test('a job that ends cuts the poll interval short, since the next one may fit now', async () => {
    const { claims, give, finish } = await scriptedWorker({ ...POLL_ONLY, capacity: 100 });
    await give(1, { cost: 60 });
    await advance(300);
    await finish(1);
    await give(0);
    await advance(2000);
    expect(times(claims())).toEqual([0, 300, 1300]);
  });
});

describe('a large worker', () => {
  test('keeps two claims in flight, which together ask for no more than its free slots', async () => {
    const { claims, give, finish } = await scriptedWorker({ concurrency: 2500 });
    const asked = () => claims().map(({ body }) => body.maxJobs);
    expect(asked()).toEqual([1000, 1000]);
    await give(1000);
    expect(asked()).toEqual([1000, 1000, 500]);
    await give(500);
    await finish(1);
    expect(asked()).toEqual([1000, 1000, 500, 1]);
  });

  test('stops claiming while its completions pile up, and goes on when they are answered', async () => {
    const { claims, give, sent } = await scriptedWorker({
      concurrency: 500,
      manual: ['complete'],
      handler() {},
    });
    await give(500);
    await give(500);
    await advance(1000);
    expect(claims()).toHaveLength(2);
    const [call] = sent('complete');
    await call.answer({ results: call.body.jobs.map(({ id }) => ({ id, ok: true, state: 'completed' })) });
    expect(claims()).toHaveLength(3);
  });

  test('sends many completions beside its claim, which then need not wait for them', async () => {
    const many = MOST_CARRIED + 1;
    const { claims, give, finish, sent } = await scriptedWorker({ concurrency: many });
    await give(many);
    await finish(...Array.from({ length: many }, (_, index) => index + 1));
    expect(claims()[1].body).toMatchObject({ maxJobs: many });
    expect(claims()[1].body.complete).toBeUndefined();
    expect(sent('complete')[0].body.jobs).toHaveLength(many);
  });
});
