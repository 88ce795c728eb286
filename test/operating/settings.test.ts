import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { copies, failAll, finishAll, pagesOf } from './scenes.ts';

const { api, clock } = await startStack();
const groupPath = (queue, name, action = '') =>
  `/v1/queues/${queue}/group${action}?name=${encodeURIComponent(name)}`;
const groupNames = async (path) =>
  (await pagesOf(api, path)).flatMap(({ groups }) => groups.map(({ name }) => name));

test('a patch creates the queue, replaces each field whole, and resets', async () => {
  expect((await api.send('GET', '/v1/queues/set')).status).toBe(404);
  const blank = await api.patch('/v1/queues/set', {});
  expect(blank).toMatchObject({
    paused: false,
    concurrency: null,
    maxPassOverSeconds: 60,
    retention: { completedSeconds: 86_400, failedSeconds: 604_800 },
    oldestReadySeconds: null,
  });

  await api.patch('/v1/queues/set', {
    paused: true,
    concurrency: 3,
    defaults: { priority: 5, maxAttempts: 2 },
  });
  const changed = await api.patch('/v1/queues/set', {
    defaults: { priority: 1 },
    retention: { failedSeconds: 0.5 },
  });
  expect(changed).toEqual({
    ...blank,
    paused: true,
    concurrency: 3,
    defaults: { priority: 1 },
    retention: { completedSeconds: 86_400, failedSeconds: 0.5 },
  });
  expect(
    await api.patch('/v1/queues/set', { reset: ['paused', 'concurrency', 'defaults', 'retention'] }),
  ).toEqual(blank);
});

const linear = { strategy: 'linear' };

test.each([
  ['', { concurrency: 2, reset: ['concurrency'] }, ['concurrency', 'reset']],
  ['', { concurrency: 0 }, ['concurrency']],
  ['', { groupOrdered: true, groupConcurrency: 2 }, ['groupOrdered', 'groupConcurrency']],
  [
    '',
    { groupBackoff: { ...linear, baseSeconds: 9, maxSeconds: 1 } },
    ['groupBackoff.baseSeconds', 'groupBackoff.maxSeconds'],
  ],
  ['', { groupBackoff: { baseSeconds: 9 } }, ['groupBackoff.strategy']],
  [
    '',
    { groupBackoff: { ...linear, afterFailures: 3, suspendAfterFailures: 2 } },
    ['suspendAfterFailures', 'afterFailures'],
  ],
  ['', { defaults: { retry: { baseSeconds: 9, maxSeconds: 1 } } }, ['defaults.retry.baseSeconds']],
  ['/group?name=g', { backoff: { ...linear, baseSeconds: 9, maxSeconds: 1 } }, ['backoff.maxSeconds']],
  ['/group?name=g', { weight: 2, reset: ['weight'] }, ['weight', 'reset']],
])('%s %j is refused by name, and stores nothing', async (path, patch, named) => {
  const { status, body } = await api.send('PATCH', `/v1/queues/refused${path}`, patch);
  expect(status).toBe(400);
  for (const field of named) expect(body.detail).toContain(field);
  expect((await api.send('GET', '/v1/queues/refused')).status).toBe(404);
});

test('a contradiction with a setting made earlier is refused too', async () => {
  await api.patch('/v1/queues/ordered', { groupOrdered: true });
  expect((await api.send('PATCH', '/v1/queues/ordered', { groupConcurrency: 2 })).status).toBe(400);
  expect((await api.send('PATCH', groupPath('ordered', 'g'), { concurrency: 2 })).status).toBe(400);
  expect(
    await api.patch('/v1/queues/ordered', { groupConcurrency: 2, reset: ['groupOrdered'] }),
  ).toMatchObject({
    groupOrdered: false,
    groupConcurrency: 2,
  });
});

test('queues are listed by name, with or without settings', async () => {
  await api.enqueue('list.b');
  await api.patch('/v1/queues/list.a', {});
  await api.enqueue('list.C');
  const names = (await pagesOf(api, '/v1/queues?limit=2')).flatMap(({ queues }) =>
    queues.map(({ name }) => name),
  );
  expect(names.filter((name) => name.startsWith('list.'))).toEqual(['list.C', 'list.a', 'list.b']);
});

test('an operator blocks a group of any name, and a reset frees it but keeps its overrides', async () => {
  const name = `<b>'ü/😀 &?"{,}\\`;
  const blockedUntil = '2999-01-01T00:00:00Z';
  await api.enqueue('blocks', { group: name });
  expect(await api.patch(groupPath('blocks', name), { blockedUntil, weight: 3 })).toMatchObject({
    name,
    blockedUntil,
  });
  expect(await api.claim('blocks')).toEqual([]);
  expect(await groupNames('/v1/queues/blocks/groups?blocked=true')).toEqual([name]);

  const waiting = api.claim('blocks', { waitSeconds: 30 });
  expect(await api.post(groupPath('blocks', name, '/reset'))).toMatchObject({
    blockedUntil: null,
    weight: 3,
  });
  expect(await waiting).toHaveLength(1);
});

test('a group is listed for any of its reasons, with its counts', async () => {
  await finishAll(api, 'tenants', [{ group: 'done' }]);
  await failAll(api, 'tenants', copies(2, { group: 'failed' }));
  const running = await api.enqueue('tenants', { group: 'running' });
  await api.claim('tenants', { leaseSeconds: 3600 });
  await api.enqueueAll('tenants', [
    ...copies(3, { group: 'ready' }),
    { group: 'later', delaySeconds: 3600 },
    {},
  ]);
  await api.enqueue('tenants', { group: 'waiting', dependsOn: [running] });
  await api.patch(groupPath('tenants', 'heavy'), { weight: 2 });

  const groups = (await pagesOf(api, '/v1/queues/tenants/groups?limit=2')).flatMap((page) => page.groups);
  const jobsOf = ({ counts }) => Object.entries(counts).filter(([, jobs]) => jobs > 0);
  expect(groups.map((group) => [group.name, ...jobsOf(group).flat()])).toEqual([
    ['failed', 'failed', 2],
    ['heavy'],
    ['later', 'scheduled', 1],
    ['ready', 'ready', 3],
    ['running', 'running', 1],
    ['waiting', 'waiting', 1],
  ]);
  expect(await api.get(groupPath('tenants', 'unused'))).toMatchObject({
    failures: 0,
    weight: 1,
    countsCapped: false,
  });
  expect((await api.send('GET', groupPath('no-such-queue', 'g'))).status).toBe(404);
});

test('a group is blocked only until its wait has passed', async () => {
  await api.patch('/v1/queues/waits', { groupBackoff: { ...linear, baseSeconds: 100, maxSeconds: 100 } });
  await failAll(api, 'waits', [{ group: 'a' }, { group: 'b' }]);
  await api.patch(groupPath('waits', 'c'), { paused: true });
  expect(await groupNames('/v1/queues/waits/groups?blocked=true&limit=2')).toEqual(['a', 'b', 'c']);
  await clock.advance(150);
  expect(await groupNames('/v1/queues/waits/groups?blocked=true')).toEqual(['c']);
  expect((await api.get('/v1/queues/waits')).blockedGroups).toBe(1);
});
