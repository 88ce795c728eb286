import { expect, test } from 'vitest';
import { createDatabase, describePostgres, startInstance, startStack } from '../support/index.ts';
import { idsOf, newQueue, startWaiting, times } from '../support/scenes.ts';

const { api, instances, clock } = await startStack({ instances: 2 });

async function queueOf(costs, job = {}) {
  const queue = newQueue();
  const ids = await api.enqueueAll(
    queue,
    costs.map((cost) => ({ cost, ...job })),
  );
  const claim = async (fields, through = api) =>
    (await through.claim(queue, { maxJobs: 100, capacity: 10, leaseSeconds: 1000, ...fields })).map(
      (each) => each.cost,
    );
  return { queue, ids, claim };
}

test('a claim gets the next jobs that fit together, and those it passed keep their place', async () => {
  const { claim } = await queueOf([4, 7, 3, 3, 1, 1]);
  expect(await claim({ inUse: 2 })).toEqual([4, 3, 1]);
  expect(await claim({ inUse: 10 })).toEqual([]);
  expect(await claim({})).toEqual([7, 3]);
});

test('capacity is shared between the queues of one claim', async () => {
  const [first, second] = [await queueOf([6]), await queueOf([5, 4, 1])];
  const jobs = await api.claim([first.queue, second.queue], { maxJobs: 9, capacity: 10 });
  expect(jobs.map((job) => job.cost)).toEqual([6, 4]);
});

test('an idle worker gets an oversize job alone, when it is next, up to its maxCost', async () => {
  const { claim } = await queueOf([1, 500, 50, 1]);
  expect(await claim({ maxJobs: 1 })).toEqual([1]);
  expect(await claim({ maxCost: 100 })).toEqual([50]);
  expect(await claim({})).toEqual([500]);
});

test('a maxCost below the capacity keeps out oversize jobs only', async () => {
  const { claim } = await queueOf([11, 8, 2]);
  expect(await claim({ maxCost: 1 })).toEqual([8, 2]);
});

test('a small job is found behind thousands of large ones, and again after a cost is lowered', async () => {
  const { queue, ids, claim } = await queueOf([...times(3000, () => 9), 2]);
  expect(await claim({ inUse: 5 })).toEqual([2]);
  expect(await claim({ inUse: 5 })).toEqual([]);
  await api.patch(`/v1/jobs/${ids[1500]}`, { cost: 3 });
  await api.enqueue(queue, { cost: 1, priority: -1 });
  expect(await claim({ inUse: 5 })).toEqual([3, 1]);
});

test('after maxPassOverSeconds, one worker that could take the job is left to drain', async () => {
  const { claim } = await queueOf([8, ...times(50, () => 1)]);
  const busy = (workerId, fields = {}) =>
    claim({ workerId, inUse: 5, maxJobs: 1, ...fields }, instances[1].api);
  expect(await busy('a')).toEqual([1]);
  await clock.advance(30);
  expect(await busy('a')).toEqual([1]);
  await clock.advance(31);
  expect(await busy('small', { capacity: 7, maxCost: 7 })).toEqual([1]);
  expect(await busy('a')).toEqual([]);
  expect(await busy('b')).toEqual([1]);
  await clock.advance(100);
  expect(await claim({ workerId: 'b', inUse: 5, maxJobs: 1 })).toEqual([1]);
  expect(await busy('a', { inUse: 3 })).toEqual([]);
  expect(await busy('a', { inUse: 2 })).toEqual([8]);
  expect(await busy('a')).toEqual([1]);
});

test('a draining worker that has gone is replaced, and one is let off when the job is', async () => {
  const { queue, ids, claim } = await queueOf([8, 1, 1, 1]);
  await claim({ workerId: 'first', inUse: 5, maxJobs: 1 });
  await clock.advance(61);
  expect(await claim({ workerId: 'gone', inUse: 5 })).toEqual([]);
  await clock.advance(11);
  const { jobs } = await startWaiting(instances[0], queue, { workerId: 'next', capacity: 10, inUse: 5 });
  await api.post(`/v1/jobs/${ids[0]}/cancel`);
  expect(idsOf(await jobs)).toEqual([ids[2]]);
});

test('a job that no longer fits by the time its turn comes is passed over', async () => {
  const { claim } = await queueOf([1, 4, 4, 4, 1, 1]);
  expect(await claim({})).toEqual([1, 4, 4, 1]);
  expect(await claim({})).toEqual([4, 1]);
});

test('a job is never taken past the head of an ordered group', async () => {
  const { queue, claim } = await queueOf([8, 1], { group: 'a' });
  await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
  expect(await claim({ inUse: 5 })).toEqual([]);
  expect(await claim({})).toEqual([8]);
});

test('a job goes to the waiting claim that has room, although others have waited longer', async () => {
  const queue = newQueue();
  const cramped = [];
  for (const n of [1, 2, 3])
    cramped.push(await startWaiting(instances[1], queue, { capacity: 10, inUse: 6 + n }));
  const { jobs } = await startWaiting(instances[1], queue, { capacity: 10, inUse: 1 });
  const id = await api.enqueue(queue, { cost: 9 });
  expect(idsOf(await jobs)).toEqual([id]);
  await api.enqueueAll(queue, [{}, {}, {}]);
  for (const each of cramped) expect(await each.jobs).toHaveLength(1);
});

describePostgres('on a database that prints floats with 15 digits', () => {
  test('a cost of 16 digits stays exact', async () => {
    const database = await createDatabase();
    await database.sql(
      `alter database ${new URL(database.url).pathname.slice(1)} set extra_float_digits = 0`,
    );
    const { api } = await startInstance(database);
    const cost = 1_234_567_890_123_456;
    await api.enqueue('exact', { cost });
    const fields = { capacity: cost + 1, inUse: 1, claimId: 'again' };
    expect(await api.claim('exact', fields)).toMatchObject([{ cost }]);
    expect(await api.claim('exact', fields)).toMatchObject([{ cost }]);
  });
});
