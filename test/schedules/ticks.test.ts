import { expect, it } from 'vitest';
import { startInstance } from '../support/index.ts';
import { startSchedules, tickSchedules } from './setting.ts';

it('hands a tick to a waiting worker, without being steered', async () => {
  const { api, put, get } = await startSchedules({ steered: false });
  await put('live', { cron: null, everySeconds: 1, job: { payload: 'tick' } });
  const [job] = await api.claim('live', { waitSeconds: 55 });
  expect(job.payload).toBe('tick');
  expect((await get('live')).lastJobId).toBe(job.id);
});

it('makes one job per tick while three instances race, stop and start, then catches up by the rule', async () => {
  const { instances, database, clock, sql, put, runs } = await startSchedules({ instances: 3 });
  const names = Array.from({ length: 60 }, (_, n) => `s${n}`);
  await Promise.all(names.map((name) => put(name, { overlap: 'allow' })));
  await put('none', { overlap: 'allow', catchUp: 'none' });

  // Unknown to the clock, the instances are not made to take turns when it moves.
  const start = async () => {
    const instance = await startInstance(database, { steered: true });
    database.services.delete(instance);
    return instance;
  };
  const race = () => Promise.all(instances.map(({ engine }) => tickSchedules(engine)));
  database.services.clear();
  for (const minute of [1, 2, 3]) {
    await clock.set(`2027-03-01T12:0${minute}:00Z`);
    await race();
    await instances.shift().close();
    instances.push(await start());
    await race();
  }

  await Promise.all(instances.splice(0).map((instance) => instance.close()));
  await clock.set('2027-03-01T12:06:30Z', { outage: true });
  instances.push(await start(), await start(), await start());
  await race();
  await clock.set('2027-03-01T12:07:00Z');
  await race();

  expect(await runs('s0')).toEqual(['12:01', '12:02', '12:03', '12:06', '12:07']);
  expect(await runs('none')).toEqual(['12:01', '12:02', '12:03', '12:07']);
  const perSchedule = await sql(
    `select count(*)::int from leasehold.jobs where schedule like 's%' group by schedule`,
  );
  expect(perSchedule).toEqual(names.map(() => ({ count: 5 })));
});

it("goes by the database's clock across a change of the clocks", async () => {
  const { clock, put, runs } = await startSchedules();
  await clock.set('2027-11-07T05:00:10Z');
  await put('daily', { cron: '30 1 * * *', timezone: 'America/New_York', overlap: 'allow' });
  await put('halves', { cron: '*/30 * * * *', timezone: 'America/New_York', overlap: 'allow' });
  for (let step = 0; step < 4; step++) await clock.advance(1800);
  expect(await runs('daily')).toEqual(['05:30']);
  expect(await runs('halves')).toEqual(['05:30', '06:00', '06:30', '07:00']);
});

it('does not let an interval drift when its ticks are late', async () => {
  const { clock, put, get } = await startSchedules();
  const { nextRuns } = await put('steady', { cron: null, everySeconds: 100.5 });
  await clock.advance(130);
  expect((await get('steady')).nextRuns.slice(0, 4)).toEqual(nextRuns.slice(1));
});

it('makes nothing while paused, and does not catch up on resuming', async () => {
  const { api, clock, put, runs } = await startSchedules();
  await put('rest');
  expect(await api.patch('/v1/schedules/rest', { paused: true })).toMatchObject({
    paused: true,
    nextRuns: [],
  });
  await clock.advance(180);
  await api.patch('/v1/schedules/rest', { paused: false });
  await clock.advance(0);
  expect(await runs('rest')).toEqual([]);
  await clock.advance(60);
  expect(await runs('rest')).toEqual(['12:04']);
});

it('keeps a tick that is due when the schedule is put again', async () => {
  const { database, clock, maintenance, put, runs } = await startSchedules();
  await put('redeployed');
  await put('changed');
  database.services.clear();
  await clock.advance(60);
  await put('redeployed', { job: { payload: 2 } });
  await put('changed', { cron: '@daily' });
  await maintenance.catchUp();
  expect([await runs('redeployed'), await runs('changed')]).toEqual([['12:01'], []]);
});
