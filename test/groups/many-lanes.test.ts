import { EventEmitter, once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { seedJobs } from '../operating/seed.ts';
import { startStack, until } from '../support/index.ts';
import { idsOf, newQueue } from '../support/scenes.ts';

const { api, engine, sql } = await startStack({ steered: true });

/** Three pages of lanes, and more. */
const GROUPS = 35_000;
const GROUP = `'g' || lpad(n::text, 5, '0')`;
const LAST_GROUP = `g${GROUPS}`;

/** Lets this many reads of lanes through, and holds later ones back until it is told. */
function allowLoads(count) {
  const { query } = engine.db;
  const gate = new EventEmitter();
  const opened = once(gate, 'open');
  let loads = 0;
  const spy = vi.spyOn(engine.db, 'query').mockImplementation(async (statement, ...rest) => {
    if (statement.label === 'load_lanes' && ++loads > count) await opened;
    return query(statement, ...rest);
  });
  return () => {
    spy.mockRestore();
    gate.emit('open');
  };
}

async function manyLanes() {
  const queue = newQueue();
  await seedJobs(sql, { queue, state: 'ready', count: GROUPS, group: GROUP });
  const { cache } = engine.dispatcher.queue(queue);
  return { queue, cache };
}

test('the first claim waits for one page of lanes and one search, and gets the highest priorities', async () => {
  const { queue, cache } = await manyLanes();
  const urgent = await api.enqueueAll(queue, [
    { group: LAST_GROUP, priority: 9 },
    { group: 'g00001', priority: 8 },
    { group: 'g20000', priority: 7 },
  ]);
  const release = allowLoads(2);
  const jobs = await api.claim(queue, { maxJobs: 3, capacity: 100 });
  expect(idsOf(jobs)).toEqual(urgent);
  expect(cache.lanes.size).toBeLessThan(GROUPS / 2);

  release();
  await until(() => !cache.isStale);
  expect(cache.lanes.size).toBe(GROUPS);
});

test('more lanes of a higher priority than a page holds all go before the first page', async () => {
  const { queue } = await manyLanes();
  await seedJobs(sql, { queue, state: 'ready', count: 11_000, group: `'z' || n`, priority: 1 });
  const top = await api.enqueue(queue, { group: 'zz', priority: 2 });
  expect(idsOf(await api.claim(queue))).toEqual([top]);
  for (let claims = 0; claims < 11; claims++) {
    const jobs = await api.claim(queue, { maxJobs: 1000 });
    expect(jobs.filter(({ group }) => group.startsWith('z'))).toHaveLength(1000);
  }
});

test('while lanes are being read, each group has one turn, and gives its oldest job', async () => {
  const { queue } = await manyLanes();
  const { first: firstOfSecondJobs } = await seedJobs(sql, {
    queue,
    state: 'ready',
    count: GROUPS,
    group: GROUP,
  });
  const release = allowLoads(2);
  const jobs = await api.claim(queue, { maxJobs: 1000 });
  const unread = Array.from({ length: 500 }, (_, n) => ({ group: `g${GROUPS - n}` }));
  await api.enqueueAll(queue, unread);
  await engine.dispatcher.news.catchUp();
  release();
  while (jobs.length < 6000) jobs.push(...(await api.claim(queue, { maxJobs: 1000 })));

  expect(new Set(jobs.map(({ group }) => group)).size).toBe(jobs.length);
  expect(jobs.filter(({ id }) => Number(id) >= firstOfSecondJobs)).toEqual([]);
});
