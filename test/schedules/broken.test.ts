import { expect, it } from 'vitest';
import { catchUpUntil, describePostgres } from '../support/index.ts';
import { startSchedules } from './setting.ts';

it('reports a broken schedule, runs its neighbours, and recovers', async () => {
  const { api, clock, sql, logs, put, get, runs } = await startSchedules();
  const collected = await api.enqueue('other');
  await put('a-healthy');
  await put('b-orphaned', { job: { dependsOn: [collected] } });
  await put('c-zoneless');
  await put('d-healthy');
  await api.post(`/v1/jobs/${collected}/cancel`);
  await api.post('/v1/queues/other/purge', { state: 'cancelled' });
  await sql(`update leasehold.schedules set timezone = 'Mars/Olympus' where name = 'c-zoneless'`);

  await clock.advance(60);
  expect([await runs('a-healthy'), await runs('d-healthy')]).toEqual([['12:01'], ['12:01']]);
  const { schedules } = await api.get('/v1/schedules');
  expect(schedules.map(({ lastError }) => lastError?.message)).toEqual([
    undefined,
    expect.stringMatching(`^dependsOn names job ${collected}`),
    expect.stringContaining('Mars/Olympus'),
    undefined,
  ]);
  expect(logs.flatMap(({ schedule }) => schedule ?? []).sort()).toEqual(['b-orphaned', 'c-zoneless']);
  expect((await api.send('POST', '/v1/schedules/b-orphaned/run')).status).toBe(400);

  expect((await put('b-orphaned')).lastError).toBeNull();
  await sql(`update leasehold.schedules set timezone = 'UTC'`);
  await clock.advance(70);
  expect([await runs('b-orphaned'), await runs('c-zoneless')]).toEqual([['12:02'], ['12:02']]);
  expect((await get('c-zoneless')).lastError).toBeNull();
});

describePostgres('a unique key that an open transaction holds', () => {
  it('delays only its own schedule, and loses no tick', async () => {
    const { db, clock, maintenance, put, get, runs } = await startSchedules();
    await put('a-held', { job: { uniqueKey: 'k' } });
    await put('b-free');
    const text = `select leasehold.enqueue('a-held', null, '{"uniqueKey": "k"}') as id`;
    const [holder] = await db.transaction(async (transaction) => {
      const rows = await transaction.query({ label: 'test', text });
      await clock.advance(60);
      expect(await runs('b-free')).toEqual(['12:01']);
      return rows;
    });
    await catchUpUntil(maintenance, async () => (await get('a-held')).lastJobId);
    expect(await get('a-held')).toMatchObject({ lastJobId: holder.id, lastError: null });
  });
});
