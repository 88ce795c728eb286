import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { measureReads } from '../operating/seed.ts';
import { describePostgres, startStack, until } from '../support/index.ts';
import { idsOf, newQueue, startWaiting, times } from '../support/scenes.ts';

const stack = await startStack({ steered: true });
const { api, engine, sql } = stack;

let labels: string[] = [];
// Leaves out the instance's own upkeep, such as its check-ins.
engine.db.onStatement(
  (label) => ['claim', 'load_lanes', 'repeat_claims'].includes(label) && labels.push(label),
);

/** The instance reads the news twice a second by itself, so a claim is charged for one such read. */
async function countedClaim(queues, fields) {
  labels = [];
  const jobs = await api.claim(queues, fields);
  return { jobs, trips: 1 + labels.length };
}

const add = (jobs) => api.enqueueAll(undefined, jobs);
const limitAll = (queues, columns) =>
  sql('select leasehold.patch_queue(name, $2, 1000) from unnest($1::text[]) as name', [
    queues,
    JSON.stringify(columns),
  ]);

const KINDS = [{}, { claimId: true, waitSeconds: 5 }, { claimId: true, capacity: 10_000, inUse: 1 }];
const fieldsOf = (kind) => ({ ...kind, claimId: kind.claimId && crypto.randomUUID() });

test.each(KINDS)(
  'a first claim with %j takes all the jobs of 100 queues, in order, in 6 trips',
  async (kind) => {
    const queues = times(100, newQueue);
    await limitAll(queues.slice(40, 60), { concurrency: 50, group_concurrency: 50 });
    const jobs = queues.flatMap((queue, n) =>
      times(n % 7, (k) => ({ queue, priority: -(k >> 2), group: `g${k % 3}` })),
    );
    await add(jobs);
    const claimed = await countedClaim(queues, { maxJobs: 1000, ...fieldsOf(kind) });
    expect(claimed.jobs.map((job) => job.queue)).toEqual(jobs.map((job) => job.queue));
    expect(new Set(claimed.jobs.map((job) => job.leaseToken)).size).toBe(jobs.length);
    expect(claimed.trips).toBeLessThanOrEqual(6);
    await api.heartbeat(claimed.jobs.at(-1));
  },
);

test.each(KINDS)(
  'a first claim with %j gets past 99 queues that are empty or blocked in 6 trips',
  async (kind) => {
    const queues = times(100, newQueue);
    const [paused, held] = [queues.slice(0, 20), queues.slice(20, 70)];
    await limitAll(paused, { paused: true });
    await add([...paused, ...held].flatMap((queue) => times(20, (n) => ({ queue, group: `g${n}` }))));
    await sql(
      `insert into leasehold.groups (queue, name, changed_at, paused)
    select queue, 'g' || n, now(), true from unnest($1::text[]) as queue, generate_series(0, 19) as n`,
      [held],
    );
    const id = await api.enqueue(queues[99]);
    const { jobs, trips } = await countedClaim(queues, fieldsOf(kind));
    expect(idsOf(jobs)).toEqual([id]);
    expect(trips).toBeLessThanOrEqual(6);
  },
);

test('a claim whose room shrinks from queue to queue takes 6 trips', async () => {
  const queues = times(100, newQueue);
  await add(queues.flatMap((queue, n) => [900, 100 - n].map((cost) => ({ queue, cost }))));
  const { jobs, trips } = await countedClaim(queues, { maxJobs: 100, capacity: 300, inUse: 1, claimId: 'c' });
  expect(jobs.map((job) => job.cost)).toEqual([100, 99, 98, 2]);
  expect(trips).toBeLessThanOrEqual(6);
});

test('the caches of idle queues are read afresh together, and by no claim', async () => {
  const queues = times(100, newQueue);
  const { jobs } = await startWaiting(stack, queues);
  labels = [];
  const now = performance.now.bind(performance);
  const later = now() + 40_000;
  // Not put back, since the instance relies on this clock never going back.
  performance.now = () => now() + 40_000;
  await until(() => queues.every((name) => engine.dispatcher.queue(name).cache.loadedAt > later));
  expect(labels.length).toBeLessThanOrEqual(2);
  expect((await countedClaim(queues, {})).trips).toBe(1);
  const id = await api.enqueue(queues[50]);
  expect(idsOf(await jobs)).toEqual([id]);
});

const RATE = { jobs: 60, perSeconds: 1000 };

/** Settings, and for the job at each place from the top, its priority's rank and its group. */
const SHAPES = {
  'one group': [{ groupConcurrency: 1000 }, (n) => [n, 'a'], 100],
  'one group that fills up': [{ groupConcurrency: 5 }, (n) => [n, 'a'], 5],
  'three groups at each': [{ groupConcurrency: 30 }, (n) => [Math.floor(n / 3), `g${n % 3}`], 90],
  'uneven lanes': [{ groupRateLimit: RATE }, (n) => [n >> 2, n % 4 ? 'a' : 'b'], 100],
  'a group for each': [{ concurrency: 70 }, (n) => [n, `g${n}`], 70],
  'no limits': [{}, (n) => [n >> 1, `g${n % 2}`], 100],
  'ordered groups whose heads are lowest': [{ groupOrdered: true }, (n) => [2000 - n, `g${n % 7}`], 7],
};

test.each(
  Object.keys(SHAPES).flatMap((shape) => [[shape, {}] as const, [shape, { capacity: 500 }] as const]),
)('a claim over hundreds of priorities takes 8 trips: %s, %j', async (shape, fields) => {
  const [settings, placeOf, expected] = SHAPES[shape];
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, settings);
  const places = times(2001, placeOf);
  const ids = await add(places.map(([rank, group]) => ({ queue, priority: 1000 - rank, group })));
  const { jobs, trips } = await countedClaim(queue, { maxJobs: 100, claimId: queue, ...fields });
  const ranks = jobs.map((job) => places[ids.indexOf(job.id)][0]);
  expect(ranks).toHaveLength(expected);
  expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
  expect(trips).toBeLessThanOrEqual(8);
});

test('one large claim gets the jobs that claims of one would, in the same order', async () => {
  const job = fc.record({
    place: fc.nat(1),
    priority: fc.nat(2),
    group: fc.constantFrom('a', 'b', 'c', undefined),
    cost: fc.constantFrom(1, 1, 2, 9),
  });
  const scene = fc.record({
    jobs: fc.array(job, { minLength: 20, maxLength: 40 }),
    settings: fc.constantFrom({}, { groupConcurrency: 3 }, { concurrency: 7 }, { groupOrdered: true }),
    capacity: fc.constantFrom(undefined, 25),
    sizes: fc.array(fc.integer({ min: 2, max: 12 }), { minLength: 2, maxLength: 2 }),
  });
  const property = fc.asyncProperty(scene, async ({ jobs, settings, capacity, sizes }) => {
    async function orderWith(claimSizes) {
      const queues = times(2, newQueue);
      await api.patch(`/v1/queues/${queues[0]}`, settings);
      await api.patch(`/v1/queues/${queues[0]}/group?name=a`, { weight: 3 });
      await add(jobs.map(({ place, ...fields }, payload) => ({ queue: queues[place], payload, ...fields })));
      const got = [];
      for (const maxJobs of claimSizes) {
        const inUse = capacity && got.reduce((sum, { cost }) => sum + cost, 0);
        got.push(...(await api.claim(queues, { maxJobs, capacity, inUse })));
      }
      return got.map(({ payload }) => payload);
    }
    expect(await orderWith(sizes)).toEqual(await orderWith(times(sizes[0] + sizes[1], () => 1)));
  });
  await fc.assert(property, { seed: 20_261_225, numRuns: 12, endOnFailure: true });
});

describePostgres('the rows that claims read', () => {
  async function rowsRead(work) {
    const { query } = engine.db;
    let total = 0;
    const spy = vi.spyOn(engine.db, 'query').mockImplementation(async (statement, ...rest) => {
      if (statement.label !== 'claim') return query(statement, ...rest);
      const { value, rows } = await measureReads(engine.db, (inside) => inside.query(statement, rest[0]));
      total += rows;
      return value;
    });
    await work();
    spy.mockRestore();
    expect(total).toBeGreaterThan(0);
    return total;
  }

  test('grow with the jobs taken, and not with the priorities', async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { groupConcurrency: 1000 });
    await add(times(2001, (n) => ({ queue, priority: 1000 - n, group: 'a' })));
    expect(await rowsRead(() => api.claim(queue, { maxJobs: 300 }))).toBeLessThan(300 * 15);
  });

  test('leave out costly jobs that earlier claims have gone past', async () => {
    const queue = newQueue();
    await add([...times(3000, () => 6), ...times(20, () => 1)].map((cost) => ({ queue, cost })));
    const claim = async () => expect(await api.claim(queue, { maxJobs: 3, capacity: 10 })).toHaveLength(3);
    await claim();
    expect(await rowsRead(claim)).toBeLessThan(500);
  });
});
