import { expect, test } from 'vitest';
import { rollUpCounts } from '../../src/engine/counts/counts.ts';
import { getQueue } from '../../src/engine/queues/get.ts';
import { describePostgres, own, startStack } from '../support/index.ts';
import { copies, failAll, finishAll, openSnapshot } from './scenes.ts';
import { measureReads, seedJobs } from './seed.ts';

const { api, engine, db, sql, clock, database, maintenance } = await startStack({ steered: true });
const countsOf = async (queue) => (await api.get(`/v1/queues/${queue}`)).counts;

test('counts are exact before, during and after a roll-up', async () => {
  await finishAll(api, 'mixed', copies(5));
  await failAll(api, 'mixed', copies(4));
  const [first, , , , last] = await api.enqueueAll('mixed', copies(5));
  await api.claim('mixed', { leaseSeconds: 43_200 });
  await api.post(`/v1/jobs/${last}/cancel`);
  await api.enqueueAll('mixed', [{ delaySeconds: 1e6 }, { delaySeconds: 1e6 }, { dependsOn: [first] }]);
  const expected = { scheduled: 2, waiting: 1, ready: 3, running: 1, completed: 5, failed: 4, cancelled: 1 };

  let batches = 0;
  do {
    expect(await countsOf('mixed')).toEqual(expected);
    batches++;
  } while (await rollUpCounts(db, 2));
  expect(batches).toBeGreaterThan(2);
  expect(await countsOf('mixed')).toEqual(expected);
  expect(await sql('select from leasehold.count_changes')).toEqual([]);
});

test('the oldest ready job is found in any group and at any priority', async () => {
  await api.enqueue('ageing', { group: 'm', priority: -5 });
  await api.enqueue('ageing', { delaySeconds: 1e6 });
  await clock.advance(500);
  await api.enqueueAll('ageing', [{}, { group: 'a' }, { group: 'm', priority: 5 }, { group: 'z' }]);
  expect((await api.get('/v1/queues/ageing')).oldestReadySeconds).toBeCloseTo(500, -2);
});

test('activity has a point for every step, with totals and mean times', async () => {
  await api.enqueueAll('charted', [{}, {}, { maxAttempts: 1 }]);
  await maintenance.catchUp();
  await clock.advance(300);
  const [done, retried, dead] = await api.claim('charted', { maxJobs: 3, leaseSeconds: 3600 });
  await maintenance.catchUp();
  await clock.advance(600);
  await Promise.all([api.complete(done), api.fail(retried), api.fail(dead)]);
  await maintenance.catchUp();

  const hour = await api.get('/v1/queues/charted/activity');
  expect([hour.stepSeconds, hour.points.length]).toEqual([60, 60]);
  expect(hour.points.filter((point) => point.enqueued + point.started + point.completed > 0)).toMatchObject([
    { enqueued: 3, waitSeconds: null },
    { started: 3, waitSeconds: expect.closeTo(300, -2) },
    { completed: 1, failed: 1, retried: 1, runSeconds: expect.closeTo(600, -2) },
  ]);

  const completed = async (path) =>
    (await api.get(path)).points.reduce((sum, point) => sum + point.completed, 0);
  await clock.advance(2 * 3600);
  expect(await completed('/v1/queues/charted/activity')).toBe(0);
  expect(await completed('/v1/activity?period=day&queue=charted')).toBe(1);
  expect(await completed('/v1/activity?period=day')).toBeGreaterThanOrEqual(1);
});

test('changes are found after a restore has made the stored xids foreign', async () => {
  await api.enqueue('restored');
  await rollUpCounts(db);
  // As a restore does, this writes the row in another transaction than the one that it names.
  await sql(`update leasehold.count_horizon set from_xid = '9000000000000'`);
  await api.enqueue('restored');
  expect((await countsOf('restored')).ready).toBe(2);
  await rollUpCounts(db);
  await api.enqueue('restored');
  expect((await countsOf('restored')).ready).toBe(3);
});

describePostgres('beside a long transaction', async () => {
  test('the oldest ready job is found again without walking past all that have gone', async () => {
    const { first } = await seedJobs(sql, {
      queue: 'drained',
      state: 'ready',
      count: 30_000,
      ageSeconds: 900,
    });
    await openSnapshot(database);
    await sql(`delete from leasehold.live_jobs where id between ${first} and ${first + 29_989};
      delete from leasehold.jobs where id between ${first} and ${first + 29_989};
      insert into leasehold.count_changes (queue, from_state, jobs) values ('drained', 'ready', 29990)`);
    const read = () => measureReads(db, (transaction) => getQueue({ ...engine, db: transaction }, 'drained'));
    const [before, again] = [await read(), await read()];
    expect(again.value.oldestReadySeconds).toBeCloseTo(900, -2);
    expect(before.rows).toBeGreaterThan(29_000);
    expect(again.rows).toBeLessThan(11_000);
  });

  test('its late commit is counted, and what was rolled up meanwhile is not read again', async () => {
    const slow = await openSnapshot(database);
    await slow.query(
      `insert into leasehold.count_changes (queue, to_state, jobs) values ('late', 'scheduled', 1)`,
    );

    await sql(`insert into leasehold.count_changes (queue, from_state, to_state, jobs)
      select 'late', 'ready', 'ready', 1 from generate_series(1, 5000)`);
    await api.enqueue('late');
    await rollUpCounts(db);
    const count = { label: 'test', text: own(`select * from leasehold.job_counts('late')`) };
    expect((await measureReads(db, (transaction) => transaction.query(count))).rows).toBeLessThan(100);

    await slow.query('commit');
    expect(await countsOf('late')).toMatchObject({ scheduled: 1, ready: 1 });
    await rollUpCounts(db);
    expect(await countsOf('late')).toMatchObject({ scheduled: 1, ready: 1 });
    await sql(
      `insert into leasehold.count_changes (queue, from_state, jobs) values ('late', 'scheduled', 1)`,
    );
  });
});
