import { describe, expect, test, vi } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, secondsBetween, times } from '../support/scenes.ts';

const { api, instances, clock } = await startStack({ instances: 2 });

async function queueWith(settings, jobs) {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, settings);
  return { queue, ids: await api.enqueueAll(queue, jobs) };
}

/** Fifty claims at once, on two instances. */
const rush = async (queue) =>
  (
    await Promise.all(times(50, (n) => instances[n % 2].api.claim(queue, n % 5 ? {} : { capacity: 9 })))
  ).flat();

const ENDINGS = [
  (job) => api.complete(job),
  (job) => api.complete(job, { children: [{ queue: 'elsewhere' }] }),
  (job) => api.fail(job),
  (job) => api.fail(job, { retryable: false }),
  (job) => api.release(job),
  () => clock.advance(31),
  async (job) => {
    await api.post(`/v1/jobs/${job.id}/cancel`);
    expect(await rush(job.queue)).toEqual([]);
    await api.release(job);
  },
];

test.each([{ concurrency: 1 }, { groupConcurrency: 1 }])(
  '%j holds, and every ending frees the slot',
  async (limit) => {
    const { queue } = await queueWith(
      limit,
      times(20, (n) => ({ group: 'a', priority: n % 3 })),
    );
    for (const end of [...ENDINGS, () => {}]) {
      const jobs = await rush(queue);
      expect(jobs).toHaveLength(1);
      await end(jobs[0]);
    }
  },
);

test('a limit counts jobs that were running before it was set', async () => {
  const { queue } = await queueWith(
    {},
    times(9, () => ({ group: 'a' })),
  );
  await api.claim(queue, { maxJobs: 2 });
  await api.patch(`/v1/queues/${queue}/group?name=a`, { concurrency: 3 });
  expect(await rush(queue)).toHaveLength(1);
  await api.patch(`/v1/queues/${queue}/group?name=a`, { reset: ['concurrency'] });
  expect(await api.claim(queue, { maxJobs: 9 })).toHaveLength(6);
});

test("one claim does not pass a group's limit through its several priorities", async () => {
  const { queue } = await queueWith(
    { groupConcurrency: 3 },
    times(40, (priority) => ({ group: 'a', priority })),
  );
  expect(await api.claim(queue, { maxJobs: 40 })).toHaveLength(3);
});

test('a limit that is set after a claim by cost has been planned still binds it', async () => {
  const { queue, ids } = await queueWith(
    {},
    times(3, (n) => ({ group: 'a', priority: -n })),
  );
  const { db } = instances[1].engine;
  const query = db.query;
  const spy = vi.spyOn(db, 'query').mockImplementation(async (statement, values) => {
    if (statement.label === 'claim') await api.patch(`/v1/queues/${queue}`, { groupConcurrency: 2 });
    return query(statement, values);
  });
  const jobs = await instances[1].api.claim(queue, { maxJobs: 3, capacity: 9 });
  spy.mockRestore();
  expect(idsOf(jobs)).toEqual(ids.slice(0, 2));
});

test.each(['rateLimit', 'groupRateLimit'])(
  '%s holds in every window and keeps the order, across midnight',
  async (setting) => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { [setting]: { jobs: 5, perSeconds: 2 } });
    await clock.set(`${(await clock.now()).toISOString().slice(0, 10)}T23:59:53Z`);
    await rush(queue);
    const ids = await api.enqueueAll(
      queue,
      times(50, () => ({ group: 'a' })),
    );
    const started = [];
    for (let round = 0; started.length < 50; round++) {
      const jobs = await instances[round % 2].api.claim(queue, { maxJobs: 3, leaseSeconds: 600 });
      started.push(...jobs);
      if (jobs.length === 0) await clock.advance(0.9);
    }
    expect(idsOf(started)).toEqual(ids);
    for (let n = 5; n < 50; n++) {
      expect(secondsBetween(started[n - 5].leaseExpiresAt, started[n].leaseExpiresAt)).toBeGreaterThanOrEqual(
        2,
      );
    }
  },
);

test('a whole window of starts may go at once, and no more in a rush', async () => {
  const jobs = times(30, (n) => ({ group: ['a', 'b', undefined][n % 3] }));
  const { queue } = await queueWith({ groupRateLimit: { jobs: 4, perSeconds: 1000 } }, jobs);
  await api.patch(`/v1/queues/${queue}/group?name=b`, { rateLimit: { jobs: 6, perSeconds: 1000 } });
  const started = [...(await rush(queue)), ...(await drain(api, queue))];
  expect(
    started
      .map((job) => job.group ?? '-')
      .sort()
      .join(''),
  ).toBe('----------aaaabbbbbb');
});

test('a paused group waits while the others go on', async () => {
  const { queue, ids } = await queueWith({}, [{ group: 'a', priority: 9 }, { group: 'b' }]);
  await api.patch(`/v1/queues/${queue}/group?name=a`, { paused: true });
  expect(idsOf(await drain(api, queue))).toEqual([ids[1]]);
  await api.patch(`/v1/queues/${queue}/group?name=a`, { paused: false });
  expect(idsOf(await drain(api, queue))).toEqual([ids[0]]);
});

test.each([
  ['group', 'a', 1],
  ['group', undefined, 1],
  ['queue', 'a', 0],
])('a hold on the %s of a job in group %s is only ever extended', async (hold, group, unaffected) => {
  const { queue } = await queueWith(
    {},
    times(3, () => ({ group })),
  );
  const [first, second] = await api.claim(queue, { maxJobs: 2 });
  await api.enqueue(queue, { group: 'b' });
  await api.release(first, { hold, delaySeconds: 200 });
  await instances[1].api.release(second, { hold, delaySeconds: 50 });
  await clock.advance(100);
  expect(await drain(api, queue)).toHaveLength(unaffected);
  await clock.advance(101);
  expect(await drain(api, queue)).toHaveLength(4 - unaffected);
});

describe('an ordered group', () => {
  const ordered = (jobs) =>
    queueWith(
      { groupOrdered: true },
      jobs.map((job) => ({ group: 'a', ...job })),
    );

  test('runs one job at a time, in the order in which they could first run, whatever their priority', async () => {
    const { queue, ids } = await ordered([
      { delaySeconds: 10, priority: 9 },
      {},
      { priority: 5 },
      { priority: -5 },
    ]);
    await clock.advance(11);
    for (const id of [...ids.slice(1), ids[0]]) {
      const jobs = await rush(queue);
      expect(idsOf(jobs)).toEqual([id]);
      await api.complete(jobs[0]);
    }
  });

  test('keeps a retrying job at its head, until that finishes in any way', async () => {
    const { queue, ids } = await ordered([{}, { priority: 1 }, {}]);
    await api.fail((await api.claim(queue))[0], { retryAfterSeconds: 100 });
    expect(await rush(queue)).toEqual([]);
    await clock.advance(101);
    const again = await rush(queue);
    expect(idsOf(again)).toEqual([ids[0]]);
    await api.release(again[0], { delaySeconds: 100 });
    expect(await api.claim(queue)).toEqual([]);
    await api.post(`/v1/jobs/${ids[0]}/cancel`);
    expect(idsOf(await drain(api, queue, { maxJobs: 5 }))).toEqual(ids.slice(1));
  });

  test('takes in the jobs that were there before, and lets them go when it is switched off', async () => {
    const { queue, ids } = await queueWith(
      {},
      times(5, (n) => ({ group: 'a', priority: n ? n : 9 })),
    );
    const [running] = await api.claim(queue);
    await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
    expect(await api.claim(queue)).toEqual([]);
    await api.complete(running);
    expect(idsOf(await api.claim(queue, { maxJobs: 5 }))).toEqual([ids[1]]);
    await api.patch(`/v1/queues/${queue}`, { groupOrdered: false });
    expect(idsOf(await api.claim(queue, { maxJobs: 5 }))).toEqual(ids.slice(2).reverse());
  });
});
