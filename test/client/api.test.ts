import { expect, test } from 'vitest';
import {
  ApiError,
  fetchTransport,
  JobFailedError,
  JobUnfinishedError,
  Leasehold,
} from '../../src/client/index.ts';
import { startStack } from '../support/index.ts';
import { collect, newQueue } from './real.ts';

const key = 'an-admin-key-for-the-client-tests';
const { url, api } = await startStack({ adminKey: key, secret: key });
const client = new Leasehold({ url, key });

test('the client reaches every operation of the OpenAPI document', async () => {
  const send = fetchTransport();
  const called = [];
  const transport = (request) => {
    called.push(`${request.method} ${new URL(request.url).pathname}`);
    return send(request);
  };
  await useEverything(new Leasehold({ url, key, transport }));

  const { paths } = await api.get('/openapi.json');
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const isCalled = (operation) =>
    called.some((call) => new RegExp(`^${operation.replace(/\{\w+\}/g, '[^/]+')}$`).test(call));
  // Prometheus text is for a scraper.
  expect(operations.filter((operation) => !isCalled(operation))).toEqual(['GET /metrics']);
});

/** Each call throws unless the service accepts it. */
async function useEverything(leasehold) {
  const { jobs, leases, queues, groups, schedules, workers, keys, limits } = leasehold;
  const queue = newQueue();
  const { id } = await leasehold.enqueue(queue, { delaySeconds: 600, group: 'g' });
  await leasehold.enqueue(queue, { delaySeconds: 600 }, { retrySeconds: 0 });
  await jobs.patch(id, { priority: 1 });
  await jobs.cancel(id);
  await jobs.retry(id);
  await jobs.get(id);
  await jobs.logPage(id);
  await jobs.watchToken(id);
  for await (const _ of jobs.events(id)) break;

  await leasehold.enqueueBulk(Array(6).fill({ queue }), { retrySeconds: 0 });
  const claimed = await leasehold.claim({ queues: [queue], maxJobs: 6, workerId: 'w' });
  const held = claimed.jobs.map(({ id, leaseToken }) => ({ id, leaseToken }));
  for (const call of ['heartbeat', 'complete', 'fail', 'release']) {
    const [single, batched] = call === 'heartbeat' ? held : held.splice(0, 2);
    await leases[call](single.id, { leaseToken: single.leaseToken });
    expect(await leases[`${call}Batch`]([batched])).toMatchObject([{ ok: true }]);
  }

  await leasehold.enqueue(queue, { uniqueKey: 'k', priority: 9 });
  const [{ id: stepped, leaseToken }] = (await leasehold.claim({ queues: [queue] })).jobs;
  await leases.steps(stepped, { leaseToken, steps: [{ name: 'a' }] });
  await leases.stepsBatch([{ id: stepped, leaseToken, steps: [{ name: 'b' }] }]);
  await leases.inputs(stepped, { leaseToken });
  await leases.suspend(stepped, { leaseToken, name: 'c', signals: ['go'] });
  for (const to of [stepped, { queue, uniqueKey: 'k' }]) await jobs.signal(to, { name: 'go' });
  expect((await jobs.steps(stepped)).steps).toHaveLength(3);

  await limits.put('shared', { concurrency: 1 });
  await limits.get('shared');
  await queues.patch(queue, { concurrency: 2 });
  await queues.get(queue);
  expect(await queues.rotatePushSecret(queue)).toEqual(await queues.getPushSecret(queue));
  await queues.activity(queue);
  await queues.totalActivity();
  await groups.patch(queue, 'g', { weight: 2 });
  await groups.get(queue, 'g');
  await groups.reset(queue, 'g');
  await schedules.put('nightly', { cron: '0 3 * * *', job: { queue } });
  await schedules.get('nightly');
  await schedules.run('nightly');
  await schedules.patch('nightly', { paused: true });
  const made = await keys.create({ name: 'reader', scopes: ['read'] });
  for (const area of [jobs, queues, schedules, workers, keys, limits]) await collect(area.list());
  await collect(groups.list(queue));
  await collect(queues.errors(queue));
  await queues.failingPage();
  await collect(leasehold.audit.list());
  await leasehold.erase({ tag: 'unused' });

  await queues.bulk('cancel', queue, { state: 'ready' });
  await queues.bulk('retry', queue, { state: 'cancelled' });
  expect(await queues.bulk('purge', queue, { state: 'completed' })).toEqual({ count: 2, skipped: 0 });
  await keys.delete(made.id);
  await limits.delete('shared');
  await schedules.delete('nightly');
  await queues.delete(queue, { force: true });
  await Promise.all([keys.current(), leasehold.health(), leasehold.ready(), leasehold.diagnostics()]);
}

test('awaiting gives the result, or an error that holds the job', async () => {
  const queue = newQueue();
  const [good, bad, slow] = await api.enqueueAll(queue, [{}, { maxAttempts: 1 }, {}]);
  const result = client.jobs.result(good);
  const failure = client.jobs.result(bad).catch((error) => error);
  const claimed = await api.claim(queue, { maxJobs: 2 });
  await api.complete(claimed[0], { result: { sum: 3 } });
  await api.fail(claimed[1], { error: { message: 'No such user' } });

  expect(await result).toEqual({ sum: 3 });
  expect(await failure).toBeInstanceOf(JobFailedError);
  expect(await failure).toMatchObject({
    message: `Job ${bad} failed: No such user`,
    job: { state: 'failed' },
  });
  await expect(client.jobs.result(slow, { timeoutSeconds: 0.05 })).rejects.toBeInstanceOf(JobUnfinishedError);
});

test('a list is followed to its end', async () => {
  const queue = newQueue();
  const ids = await api.enqueueAll(queue, Array(7).fill({}));
  expect((await collect(client.jobs.list({ queue, limit: 3 }))).map(({ id }) => id)).toEqual(ids.reverse());
});

test('refusals carry their status, code and detail', async () => {
  const refusal = await client.enqueue('q', { priorty: 1 }).catch((error) => error);
  expect(refusal).toBeInstanceOf(ApiError);
  expect(refusal).toMatchObject({
    status: 400,
    code: 'invalid_request',
    message: expect.stringContaining('priority'),
  });
  await expect(new Leasehold({ url, key: 'wrong' }).queues.page()).rejects.toMatchObject({
    code: 'unauthorized',
  });
  await expect(client.jobs.get('a/b')).rejects.toMatchObject({ code: 'not_found' });
});

test("a group's name may hold any character", async () => {
  const name = 'a b+c&d=/é😀%';
  await client.enqueue('named', { group: name });
  expect(await client.groups.patch('named', name, { weight: 2 })).toMatchObject({ name, weight: 2 });
});
