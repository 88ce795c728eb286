import { expect, test } from 'vitest';
import { startStack, until } from '../support/index.ts';
import { drain, idsOf, leaseCall, newQueue, reachesState, times } from '../support/scenes.ts';

const { api, instances } = await startStack({ instances: 2 });

async function parentOf(children, job = {}) {
  const queue = newQueue();
  await api.enqueue(queue, job);
  const [parent] = await api.claim(queue);
  const answer = await api.complete(parent, { children, result: 'split' });
  return { queue, parent, answer, ids: idsOf(answer.children) };
}

const next = async (queue) => (await api.claim(queue, { waitSeconds: 20 }))[0];
const failForGood = (job) => api.fail(job, { retryable: false });
const countOf = async (queue, state) => (await api.get(`/v1/queues/${queue}`)).counts[state];

test('a parent waits, holding its key, and completes with its last descendant', async () => {
  const { queue, parent, answer } = await parentOf([{}, {}], { uniqueKey: 'k', group: 'g', priority: 5 });
  expect(answer.state).toBe('waiting');
  expect(await api.complete(parent, { children: [{}, {}] })).toEqual(answer);
  expect(await api.enqueue(queue, { uniqueKey: 'k' })).toBe(parent.id);
  const [first, second] = await api.claim(queue, { maxJobs: 9 });
  expect(await api.job(first.id)).toMatchObject({ parentId: parent.id, group: null, priority: 0 });
  await api.complete(first, { children: [{ queue: 'grandchildren' }] });
  await api.complete(second);
  expect((await api.job(parent.id)).state).toBe('waiting');
  await drain(api, 'grandchildren');
  expect(await reachesState(api, parent.id, 'completed')).toMatchObject({
    result: 'split',
    children: { completed: 2 },
  });
  expect(await api.complete(parent)).toMatchObject({ state: 'completed' });
});

test('siblings that finish together on two instances never strand their parent', async () => {
  const families = await Promise.all(times(30, () => parentOf(times(4, () => ({})))));
  const children = (await Promise.all(families.map(({ queue }) => api.claim(queue, { maxJobs: 4 })))).flat();
  await Promise.all(children.map((child, n) => instances[n % 2].api.complete(child)));
  for (const { parent } of families) await reachesState(api, parent.id, 'completed');
});

test('a duplicate does not become a child, even of the key that its parent holds', async () => {
  const { answer, parent } = await parentOf([{ uniqueKey: 'k' }], { uniqueKey: 'k' });
  expect(answer).toEqual({
    id: parent.id,
    state: 'completed',
    children: [{ id: parent.id, duplicate: true }],
  });
});

test('a failed child fails its ancestors, and retrying it revives them and their dependants', async () => {
  const { queue, parent } = await parentOf([{}]);
  const summary = await api.enqueue(queue, { dependsOn: [parent.id] });
  await api.complete(await next(queue), { children: [{}] });
  const leaf = await next(queue);
  await failForGood(leaf);
  expect((await reachesState(api, parent.id, 'failed')).errors).toMatchObject([{ code: 'child_failed' }]);
  await reachesState(api, summary, 'cancelled');

  await api.post(`/v1/jobs/${leaf.id}/retry`);
  await reachesState(api, summary, 'waiting');
  await api.complete(await next(queue));
  expect((await next(queue)).id).toBe(summary);
  expect(await api.job(parent.id)).toMatchObject({ state: 'completed', attempt: 1 });
});

test('retrying a parent retries its failed children, and never runs the parent again', async () => {
  const { queue, parent, ids } = await parentOf([{}, { ref: 'a' }, { dependsOnRefs: ['a'] }]);
  await api.complete(await next(queue));
  await failForGood(await next(queue));
  await reachesState(api, parent.id, 'failed');
  expect((await api.post(`/v1/jobs/${parent.id}/retry`)).state).toBe('waiting');
  for (const id of ids.slice(1)) expect((await api.complete(await next(queue))).id).toBe(id);
  await reachesState(api, parent.id, 'completed');
  expect(await api.claim(queue)).toEqual([]);
});

test('retrying a cancelled parent brings back children that depend on each other', async () => {
  const { queue, parent, ids } = await parentOf([{ dependsOnRefs: ['first'] }, { ref: 'first' }]);
  await api.post(`/v1/jobs/${parent.id}/cancel`);
  await until(async () => (await countOf(queue, 'cancelled')) === 3);
  await api.post(`/v1/jobs/${parent.id}/retry`);
  for (const id of ids.toReversed()) {
    const job = await next(queue);
    expect(job.id).toBe(id);
    await api.complete(job);
  }
  await reachesState(api, parent.id, 'completed');
});

test("retrying a child is refused while another job holds its failed parent's key", async () => {
  const { queue, parent, ids } = await parentOf([{}], { uniqueKey: 'k' });
  await failForGood(await next(queue));
  await reachesState(api, parent.id, 'failed');
  await api.enqueue(queue, { uniqueKey: 'k' });
  expect((await api.send('POST', `/v1/jobs/${ids[0]}/retry`)).body.code).toBe('unique_conflict');
});

test('a cancel and a retry reach every one of many children', async () => {
  const { queue, parent } = await parentOf(times(1200, () => ({})));
  const running = await next(queue);
  expect((await api.post(`/v1/jobs/${parent.id}/cancel`)).state).toBe('cancelled');
  await until(async () => (await countOf(queue, 'cancelled')) === 1200);
  expect((await api.heartbeat(running)).cancelRequested).toBe(true);
  expect((await api.complete(running, { children: [{}] })).state).toBe('cancelled');
  expect(await api.claim(queue)).toEqual([]);

  await api.post(`/v1/jobs/${parent.id}/retry`);
  await until(async () => (await countOf(queue, 'ready')) === 1200);
  await drain(api, queue, { maxJobs: 1000 });
  await reachesState(api, parent.id, 'completed');
});

test('a retried child waits for its dependencies, however many siblings lie between them', async () => {
  const { queue, parent, ids } = await parentOf([
    { dependsOnRefs: ['second'], onDependencyFailure: 'run' },
    { ref: 'second', dependsOnRefs: ['first'] },
    ...times(600, () => ({ delaySeconds: 3600 })),
    { ref: 'first' },
  ]);
  await api.post(`/v1/jobs/${parent.id}/cancel`);
  await until(async () => (await countOf(queue, 'cancelled')) === 604);
  await api.post(`/v1/jobs/${parent.id}/retry`);
  for (const id of [ids.at(-1), ids[1], ids[0]]) expect((await api.complete(await next(queue))).id).toBe(id);
});

test('a child may not depend on an unfinished stranger, and the refusal stores nothing', async () => {
  const queue = newQueue();
  await api.enqueueAll(queue, [{}, {}, {}]);
  const [parent, stranger, finished] = await api.claim(queue, { maxJobs: 3 });
  await api.complete(finished);
  for (const id of [stranger.id, parent.id]) {
    const answer = await leaseCall(api, 'complete', parent, { children: [{}, { dependsOn: [id] }] });
    expect(answer).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(/^children\[1\]\.dependsOn/) },
    });
  }
  expect(await api.claim(queue)).toEqual([]);

  const { results } = await api.post('/v1/leases/complete', {
    jobs: [
      { id: stranger.id, leaseToken: stranger.leaseToken, children: [{ dependsOn: ['777777'] }] },
      { id: parent.id, leaseToken: parent.leaseToken, children: [{ dependsOn: [finished.id] }] },
    ],
  });
  expect(results).toMatchObject([{ ok: false, code: 'invalid_request' }, { ok: true }]);
  expect(idsOf(await api.claim(queue))).toEqual(idsOf(results[1].children));
});
