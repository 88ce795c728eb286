import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { newQueue, times } from '../support/scenes.ts';

const { api, instances, clock, sql } = await startStack({ instances: 2, steered: true });

let claims = 0;

/** Gives the costs that a half-full worker gets. The claims go through the two instances in turn. */
async function ask(workerId, queues, fields = {}) {
  const request = { workerId, capacity: 100, inUse: 50, leaseSeconds: 40_000, ...fields };
  return (await instances[claims++ % 2].api.claim(queues, request)).map((job) => job.cost);
}

async function smallJobs(cost = 1, first = [], settings = {}, job = {}) {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { maxPassOverSeconds: 20, ...settings });
  await api.enqueueAll(
    queue,
    [...first, ...times(30, () => cost)].map((cost) => ({ cost, ...job })),
  );
  return queue;
}

/** A queue whose first job has been passed over for too long. A first term in it lasts 40 s. */
async function overdue(cost = 100, settings = {}, job = {}) {
  const queue = await smallJobs(1, [cost], settings, job);
  expect(await ask('passer-by', queue)).toEqual([1]);
  await clock.advance(21);
  return queue;
}

test.each([
  ['w', 'first'],
  ['w', 'last'],
  [undefined, 'last'],
])(
  'the reserved worker %s gets nothing from its other queue, with this one named %s',
  async (worker, place) => {
    const [big, other] = [await overdue(), await smallJobs(2)];
    const queues = place === 'first' ? [big, other] : [other, big];
    expect(await ask(worker, big)).toEqual([]);
    expect(await ask(worker, queues)).toEqual([]);
    expect(await ask(worker, queues, { inUse: 1, maxJobs: 5 })).toEqual([]);
    expect(await ask(worker, queues, { inUse: 0, maxJobs: 5 })).toEqual([100]);
    expect(await ask(worker, [other, big])).toEqual([2]);
  },
);

test('a worker of the same name is not drained if it does not name the queue, or could not take the job', async () => {
  const [big, other] = [await overdue(), await smallJobs(2)];
  expect(await ask(undefined, big)).toEqual([]);
  expect(await ask(undefined, other)).toEqual([2]);
  expect(await ask(undefined, big, { capacity: 60, maxCost: 60 })).toEqual([1]);
  expect(await ask(undefined, [other, big])).toEqual([]);
});

test('a reserved worker that stops asking is replaced, although it holds a long lease elsewhere', async () => {
  const [big, other] = [await overdue(), await smallJobs(2)];
  expect(await ask('silent', other)).toEqual([2]);
  expect(await ask('silent', big)).toEqual([]);
  expect(await ask('second', big)).toEqual([1]);
  await clock.advance(11);
  expect(await ask('second', big)).toEqual([]);
  expect(await ask('second', big, { inUse: 0 })).toEqual([100]);
});

test.each([
  ['keeps asking', true],
  ['is silent', false],
])(
  'a reserved worker whose job never ends and that %s is relieved, for ever longer terms',
  async (_, asks) => {
    const big = await overdue();
    expect(await ask('passer-by', big)).toEqual([]);
    async function after(seconds) {
      await clock.advance(seconds);
      if (asks) await ask('passer-by', big);
      return ask('second', big);
    }
    expect(await after(30)).toEqual([1]);
    expect(await after(11)).toEqual([]);
    expect(await ask('passer-by', big)).toEqual([1]);
    await clock.advance(70);
    expect(await ask('passer-by', big)).toEqual([1]);
    await clock.advance(11);
    expect(await ask('passer-by', big)).toEqual([]);
  },
);

test('a reserved worker whose load keeps falling is not relieved', async () => {
  const big = await overdue();
  for (const inUse of [50, 40, 30]) {
    expect(await ask('passer-by', big, { inUse })).toEqual([]);
    await clock.advance(30);
    expect(await ask('second', big)).toEqual([1]);
  }
});

test('a worker that two queues reserve drains for the older job first, and then for the other', async () => {
  const [older, newer] = [await overdue(100), await overdue(60)];
  expect(await ask('w', newer)).toEqual([]);
  expect(await ask('w', [newer, older])).toEqual([]);
  expect(await ask('w', [newer, older], { inUse: 10 })).toEqual([]);
  expect(await ask('w', [newer, older], { inUse: 0, maxJobs: 5 })).toEqual([100]);
  expect(await ask('w', [older, newer])).toEqual([]);
  expect(await ask('w', [older, newer], { inUse: 38, maxJobs: 5 })).toEqual([60, 1, 1]);
});

test('pausing the queue lets its reserved worker work elsewhere', async () => {
  const [big, other] = [await overdue(), await smallJobs(2)];
  expect(await ask('w', [big, other])).toEqual([]);
  await api.patch(`/v1/queues/${big}`, { paused: true });
  expect(await ask('w', [big, other])).toEqual([2]);
});

test.each([{ concurrency: 2 }, { groupConcurrency: 2 }])(
  'while %j is full, the reserved worker stays drained, but only for its term',
  async (limit) => {
    const [big, other] = [await overdue(100, limit, { group: 'a' }), await smallJobs(2)];
    expect(await ask('w', big)).toEqual([]);
    expect(await ask('second', big)).toEqual([1]);
    expect(await ask('w', [big, other], { inUse: 0 })).toEqual([]);
    await clock.advance(41);
    expect(await ask('w', [big, other], { inUse: 0 })).toEqual([2]);
  },
);

test('a reserved job starts although its answer needs more room than a claim first asks for', async () => {
  const big = await overdue(100, {}, { payload: 'x'.repeat(200_000) });
  expect(await ask('w', big)).toEqual([]);
  expect(await ask('w', big, { inUse: 0 })).toEqual([100]);
});

test("a reservation that an earlier build made, without a term, is handed on with a first one's", async () => {
  const big = await overdue();
  expect(await ask('first', big)).toEqual([]);
  await sql('update leasehold.reservations set term_seconds = null, term_ends_at = null where queue = $1', [
    big,
  ]);
  expect(await ask('second', big)).toEqual([]);
  const held = await sql('select worker_id, term_seconds from leasehold.reservations where queue = $1', [
    big,
  ]);
  expect(held).toEqual([{ worker_id: 'second', term_seconds: 40 }]);
});
