import { expect, it, vi } from 'vitest';
import { isContention } from '../../src/db/errors.ts';
import { startSchedules, tickSchedules } from '../schedules/setting.ts';
import { connectApplication } from '../sql-enqueue/application.ts';
import { describePostgres, own, startStack, until } from '../support/index.ts';

it('opens no transaction for a change of settings or of a schedule, nor for a tick', async () => {
  const { api, engine, clock, put, runs } = await startSchedules();
  const transaction = vi.spyOn(engine.db, 'transaction');
  await api.patch('/v1/queues/q', { groupOrdered: true });
  await api.patch('/v1/queues/q/group?name=g', { weight: 2 });
  await api.post('/v1/queues/q/group/reset?name=g');
  await put('s', { overlap: 'allow' });
  await api.patch('/v1/schedules/s', { paused: true });
  await api.patch('/v1/schedules/s', { paused: false });
  await api.post('/v1/schedules/s/run');
  await clock.advance(60);
  await api.delete('/v1/queues/q');
  expect(await runs('s')).toEqual(['12:00', '12:01']);
  expect(transaction).not.toHaveBeenCalled();
});

/** Starts `call`, and stops it just before the statement with this label. Gives the function that lets it go on. */
async function freezeBefore(label, { db }, call) {
  const { query } = db;
  let thaw: (() => void) | undefined;
  const spy = vi.spyOn(db, 'query').mockImplementation(async (statement, values) => {
    if (statement.label === label) {
      spy.mockRestore();
      await new Promise((resolve) => {
        thaw = resolve;
      });
    }
    return query(statement, values);
  });
  const result = call();
  await until(() => thaw);
  return () => {
    thaw();
    return result;
  };
}

it('makes no second job for a tick that was handled while it stood still', async () => {
  const { engine, database, clock, put, runs } = await startSchedules();
  await put('s', { overlap: 'allow' });
  database.services.clear();
  await clock.advance(60);
  const thaw = await freezeBefore('tick_schedules', engine, () => tickSchedules(engine));
  await tickSchedules(engine);
  await thaw();
  expect(await runs('s')).toEqual(['12:01']);
});

it.each([
  ['tick_schedules', ({ engine }) => tickSchedules(engine)],
  ['run_schedule', ({ api }) => api.post('/v1/schedules/s/run')],
])('does not run a job that was replaced while %s stood still', async (label, call) => {
  const stack = await startSchedules();
  const { api, engine, database, clock, put } = stack;
  await put('s', { job: { type: 'old', payload: 1 } });
  database.services.clear();
  await clock.advance(60);
  const thaw = await freezeBefore(label, engine, () => call(stack));
  await put('s', { job: { type: 'new', payload: 2 } });
  await thaw();
  await tickSchedules(engine);
  expect(await api.claim('s', { maxJobs: 9 })).toMatchObject([{ type: 'new', payload: 2 }]);
});

it.each([
  ['put_schedule', ({ put }) => put('s', { overlap: 'allow' })],
  ['pause_schedule', ({ api }) => api.patch('/v1/schedules/s', { paused: false })],
])('does not bring back a tick that was made while %s stood still', async (label, call) => {
  const stack = await startSchedules();
  const { api, engine, clock, put, runs } = stack;
  await put('s', { overlap: 'allow', paused: true });
  const thaw = await freezeBefore(label, engine, () => call(stack));
  await api.patch('/v1/schedules/s', { paused: false });
  await clock.advance(60);
  await api.patch('/v1/schedules/s', { paused: true });
  expect((await thaw()).nextRuns[0]).toBe('2027-03-01T12:02:00.000Z');
  await clock.advance(0);
  expect(await runs('s')).toEqual(['12:01']);
});

describePostgres('a change of settings that has to wait', () => {
  const replace = (application) =>
    application.enqueue('q', { uniqueKey: 'k', onDuplicate: 'replace', group: 'g' });
  const newVersion = (application) => application.enqueue('q', { group: 'g', groupVersion: '2' });
  const slowClaim = (application) => application.sql(own(`select leasehold.lock_for_claim('q')`));

  it.each([
    ["a group's row", newVersion, 'PATCH', '/v1/queues/q/group?name=g', { weight: 2 }],
    ["a group's row, to reset it", newVersion, 'POST', '/v1/queues/q/group/reset?name=g', {}],
    ["a job's row", replace, 'PATCH', '/v1/queues/q', { groupOrdered: true }],
    ['a claim', slowClaim, 'PATCH', '/v1/queues/q', { concurrency: 5 }],
  ])('lets claims by while it waits for %s', async (_what, hold, method, path, body) => {
    const { api, engine, database } = await startStack({ steered: true });
    await api.enqueue('q', { group: 'g', groupVersion: '1', uniqueKey: 'k' });
    const free = await api.enqueue('q', { priority: 1 });
    const application = await connectApplication(database);
    await application.sql('begin');
    await hold(application);

    let gaveWay = false;
    engine.db.onStatement((_label, _seconds, error) => {
      gaveWay ||= isContention(error);
    });
    const change = api.send(method, path, body);
    await until(() => gaveWay, { timeoutMs: 10_000 });
    expect(await api.claim('q')).toMatchObject([{ id: free }]);
    await application.sql('commit');
    expect(await change).toMatchObject({ status: 200, body });
  });
});
