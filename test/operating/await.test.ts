import { expect, test } from 'vitest';
import { startInstance, startStack, until } from '../support/index.ts';
import { copies } from './scenes.ts';

const { api, engine, instances, database } = await startStack({ instances: 2 });

test('a wait ends with the finish, on whichever instance that happens', async () => {
  const id = await api.enqueue('awaited');
  const answer = api.get(`/v1/jobs/${id}?waitSeconds=55`);
  await until(() => engine.finishes.waiting === 1);
  const other = instances[1].api;
  const [job] = await other.claim('awaited');
  await other.complete(job, { result: { sum: 3 } });
  expect(await answer).toMatchObject({ state: 'completed', result: { sum: 3 }, reason: null });
});

test('when the time is up the job is given as it is, with its reason', async () => {
  const id = await api.enqueue('unworked');
  expect(await api.get(`/v1/jobs/${id}?waitSeconds=0.05`)).toMatchObject({
    state: 'ready',
    reason: { code: 'no_worker' },
  });
});

test('many waits hold no connection, and only those of the finished job end', async () => {
  const ids = await api.enqueueAll('crowd', copies(60));
  const [first, ...rest] = ids.map((id) => api.get(`/v1/jobs/${id}?waitSeconds=55`));
  await until(() => engine.finishes.waiting === 60);
  await until(() => engine.db.pool().open === engine.db.pool().idle);

  await api.post(`/v1/jobs/${ids[0]}/cancel`);
  expect((await first).state).toBe('cancelled');
  expect(engine.finishes.waiting).toBe(59);

  await api.post('/v1/queues/crowd/cancel', { state: 'ready' });
  expect(new Set((await Promise.all(rest)).map(({ state }) => state))).toEqual(new Set(['cancelled']));
});

test('a caller that hangs up is forgotten', async () => {
  const id = await api.enqueue('abandoned');
  const caller = new AbortController();
  const answer = api.send('GET', `/v1/jobs/${id}?waitSeconds=55`, undefined, { signal: caller.signal });
  await until(() => engine.finishes.waiting === 1);
  caller.abort();
  await expect(answer).rejects.toThrow();
  await until(() => engine.finishes.waiting === 0);
});

test('a shutdown answers the waits', async () => {
  const leaving = await startInstance(database);
  const id = await api.enqueue('interrupted');
  const answer = leaving.api.get(`/v1/jobs/${id}?waitSeconds=55`);
  await until(() => leaving.engine.finishes.waiting === 1);
  await leaving.close();
  expect((await answer).state).toBe('ready');
});

test.each(['999999', '0', 'abc', '1'.repeat(30)])('the id %s is unknown at once', async (id) => {
  expect((await api.send('GET', `/v1/jobs/${id}?waitSeconds=55`)).body.code).toBe('not_found');
});
