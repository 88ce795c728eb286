import { expect, test } from 'vitest';
import { advance, idsOf, scriptedWorker } from './scripted.ts';

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** A worker whose first claim has filled its slots, and whose jobs have then all ended. */
async function afterOneLap({ claimMs = 2, lapMs = 50, concurrency = 20, ...options } = {}) {
  const outcomes = [];
  const onOutcome = ({ id }, { kind }) => outcomes.push([Number(id), kind]);
  const scene = await scriptedWorker({ concurrency, onOutcome, ...options });
  await advance(claimMs);
  await scene.give(concurrency);
  await advance(lapMs - claimMs);
  await scene.finish(...range(1, concurrency));
  return { ...scene, outcomes, asked: () => scene.claims().map(({ body }) => body.maxJobs) };
}

test.each([
  ['the jobs that end in the time of three claims', { claimMs: 5, lapMs: 100 }, 23],
  ['more when claims are slower', { claimMs: 10, lapMs: 100 }, 26],
  ['more when jobs are shorter', { claimMs: 5, lapMs: 50 }, 26],
  ['one job for each slot at most', { claimMs: 5, lapMs: 6 }, 40],
])('with a backlog of short jobs it claims ahead for %s', async (_, timing, maxJobs) => {
  expect((await afterOneLap(timing)).asked()).toEqual([20, maxJobs]);
});

test.each([
  ['when jobs are long, even if they end together', { lapMs: 200 }, 20],
  ['with three slots', { concurrency: 3 }, 3],
  ['with prefetch 0', { prefetch: 0 }, 20],
  ['with a capacity', { capacity: 20 }, 20],
  ['when poll-only', { pollIntervalSeconds: 1, cooldownSeconds: 0 }, 20],
  ['with a cooldown', { cooldownSeconds: 0.01 }, 20],
])('it does not claim ahead %s', async (_, options, maxJobs) => {
  expect((await afterOneLap(options)).asked()).toEqual([maxJobs, maxJobs]);
});

test('it claims no more than 500 ahead', async () => {
  const { give, asked } = await afterOneLap({ concurrency: 900, claimMs: 5, lapMs: 6 });
  await give(1000);
  expect(asked()).toEqual([900, 1000, 400]);
});

test('a short answer ends it', async () => {
  const { give, asked } = await afterOneLap();
  await give(15);
  expect(asked()).toEqual([20, 23, 5]);
});

test('a job claimed ahead starts the moment a slot opens, and not before', async () => {
  const { give, finish, running, sent } = await afterOneLap();
  await give(23);
  expect(running.size).toBe(40);
  await finish(21, 22, 23);
  expect([...running.keys()].slice(40)).toEqual(['41', '42', '43']);
  await advance(5000);
  expect(sent('release')).toEqual([]);
});

test('a service that does not know keepPlace gets one plain release for them all', async () => {
  const { give, sent, errors } = await afterOneLap({ manual: ['release'] });
  await give(23);
  await advance(400);
  await sent('release')[0].answer(
    { code: 'invalid_request', detail: 'keepPlace is not a known field.' },
    400,
  );
  expect(sent('release')[1].body.jobs).toEqual(
    range(41, 43).map((id) => ({ id: String(id), leaseToken: `token-${id}` })),
  );
  expect(errors).toEqual([]);
});

test('when jobs turn long, those that wait go back unseen, and no more are claimed ahead', async () => {
  const { give, finish, running, sent, asked, outcomes } = await afterOneLap();
  await give(23);
  await advance(399);
  expect(sent('release')).toEqual([]);
  await advance(1);
  expect(sent('release').map(({ body }) => body.jobs)).toEqual([
    range(41, 43).map((id) => ({ id: String(id), leaseToken: `token-${id}`, keepPlace: true })),
  ]);

  await finish(21);
  expect(asked()).toEqual([20, 23, 1]);
  expect(running.size).toBe(40);
  expect(outcomes).toEqual(range(1, 20).map((id) => [id, 'completed']));
});

test('each waiting job gets the whole wait, counted from its own claim', async () => {
  const { give, finish, sent } = await afterOneLap();
  await give(23);
  await advance(20);
  await finish(21, 22);
  await give(1);
  await advance(5000);
  expect(sent('release').map(({ at, body }) => [at, idsOf(body.jobs)])).toEqual([
    [450, [43]],
    [470, [44]],
  ]);
});

test('a job that was prefetched on purpose waits for as long as it takes', async () => {
  const { give, sent } = await scriptedWorker({ concurrency: 20, prefetch: 5 });
  await give(25);
  await advance(60_000);
  expect(sent('release')).toEqual([]);
});
