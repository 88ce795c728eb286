import { expect, test } from 'vitest';
import { catchUpUntil, startStack } from '../support/index.ts';
import { copies, failAll, idsOf } from './scenes.ts';

const { api, clock, instances } = await startStack({ instances: 2 });
const reasonOf = async (id) => (await api.job(id)).reason;
const hourly = { jobs: 1, perSeconds: 3600 };
const someTime = expect.stringMatching(/^\d{4}-.*Z$/);

test.each([
  ['queue_concurrency', { concurrency: 1 }, {}],
  ['queue_rate_limit', { rateLimit: hourly }, { until: someTime }],
  ['group_concurrency', { groupConcurrency: 1 }, {}],
  ['group_rate_limit', { groupRateLimit: hourly }, { until: someTime }],
  ['group_ordered', { groupOrdered: true }, {}],
  ['in_line', {}, {}],
])('%s, behind a job that is running', async (code, settings, more) => {
  await api.patch(`/v1/queues/${code}`, settings);
  const [first, second] = await api.enqueueAll(code, copies(2, { group: 'g' }));
  await api.claim(code);
  expect(await reasonOf(first)).toBeNull();
  expect(await reasonOf(second)).toEqual({ code, detail: expect.any(String), ...more });
});

test('a pause of the queue comes before one of the group', async () => {
  const id = await api.enqueue('paused', { group: 'g' });
  await api.patch('/v1/queues/paused/group?name=g', { paused: true });
  expect((await reasonOf(id)).code).toBe('group_paused');
  await api.patch('/v1/queues/paused', { paused: true });
  expect((await reasonOf(id)).code).toBe('queue_paused');
});

test.each(['queue', 'group'])('a hold on the %s', async (hold) => {
  const [, second] = await api.enqueueAll(`held-${hold}`, copies(2, { group: 'g' }));
  await api.release((await api.claim(`held-${hold}`))[0], { hold, delaySeconds: 3600 });
  expect(await reasonOf(second)).toMatchObject({ code: `${hold}_held`, until: someTime });
});

test('a failing group backs off, probes and is suspended', async () => {
  const groupBackoff = { strategy: 'linear', baseSeconds: 100, maxSeconds: 1000, suspendAfterFailures: 2 };
  await api.patch('/v1/queues/failing', { groupBackoff });
  await failAll(api, 'failing', [{ group: 'g' }]);
  const [, id] = await api.enqueueAll('failing', copies(2, { group: 'g' }));
  const { blockedUntil } = await api.get('/v1/queues/failing/group?name=g');
  expect(await reasonOf(id)).toMatchObject({ code: 'group_backoff', until: blockedUntil });

  await clock.advance(150);
  const [probe] = await api.claim('failing', { waitSeconds: 10 });
  expect((await reasonOf(id)).code).toBe('group_probing');
  await api.fail(probe);
  expect((await reasonOf(id)).code).toBe('group_suspended');
});

test('a delay is told from a retry', async () => {
  const later = await api.job(await api.enqueue('timed', { delaySeconds: 3600 }));
  expect(later.reason).toMatchObject({ code: 'scheduled', until: later.runAt });
  const id = await api.enqueue('timed');
  await api.fail((await api.claim('timed'))[0], { retryAfterSeconds: 3600 });
  expect((await reasonOf(id)).code).toBe('retrying');
});

test('a waiting job names the unfinished jobs that it waits on', async () => {
  const [done, pending] = await api.enqueueAll('flow', [{}, {}]);
  await api.complete((await api.claim('flow'))[0]);
  const dependant = await api.enqueue('flow', { dependsOn: [done, pending] });
  expect(await reasonOf(dependant)).toMatchObject({ code: 'dependencies', waitingOn: [pending] });

  const { children } = await api.complete((await api.claim('flow'))[0], { children: [{}] });
  expect(await reasonOf(pending)).toMatchObject({ code: 'children', waitingOn: idsOf(children) });
});

test('workers are known across instances, with what they can take, until they stop claiming', async () => {
  const id = await api.enqueue('costly', { cost: 500 });
  expect((await reasonOf(id)).code).toBe('no_worker');

  await instances[1].api.claim('costly', { workerId: 'small', capacity: 100, maxCost: 200 });
  await catchUpUntil(instances[1].maintenance, async () => (await reasonOf(id)).code === 'too_costly');
  expect((await reasonOf(id)).detail).toBe('It costs 500, and no worker takes more than 200.');

  await api.claim('costly', { workerId: 'large', capacity: 1000, inUse: 900 });
  expect((await reasonOf(id)).code).toBe('in_line');

  await clock.advance(120);
  expect((await reasonOf(id)).code).toBe('no_worker');
});

test('a job of a push queue is never said to lack a worker', async () => {
  // With an admin key and no secret, the instance cannot sign, and so delivers nothing.
  const unsigned = await startStack({ adminKey: 'the-admin-key-of-the-reasons-tests' });
  await unsigned.api.patch('/v1/queues/pushed', {});
  const id = await unsigned.api.enqueue('pushed');
  await unsigned.sql(`update leasehold.queues set push = '{"url": "http://127.0.0.1:9"}'`);
  expect((await unsigned.api.job(id)).reason).toEqual({
    code: 'in_line',
    detail: expect.stringContaining('no instance has pushed'),
  });
});
