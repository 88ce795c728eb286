import { expect, test } from 'vitest';
import { startStack, until } from '../support/index.ts';
import { drain, idsOf, newQueue, reachesState, times } from '../support/scenes.ts';

const { api, instances, clock } = await startStack({ instances: 2 });

async function running(job = {}) {
  const queue = newQueue();
  await api.enqueue(queue, job);
  return (await api.claim(queue))[0];
}

const FATES = {
  completes: (job) => api.complete(job),
  fails: (job) => api.fail(job),
  'dies by expiry': () => clock.advance(31),
  'is cancelled': async (job) => {
    await api.release(job);
    await api.post(`/v1/jobs/${job.id}/cancel`);
  },
};

test.each(
  Object.keys(FATES).flatMap((fate) => [
    [fate, 'before'],
    [fate, 'after'],
  ]),
)('when a dependency %s %s its dependants are made, each follows its policy', async (fate, when) => {
  const dependency = await running({ maxAttempts: 1 });
  if (when === 'before') await FATES[fate](dependency);
  const dependsOn = [dependency.id];
  const [strict, lenient] = await api.enqueueAll(newQueue(), [
    { dependsOn },
    { dependsOn, onDependencyFailure: 'run' },
  ]);
  if (when === 'after') {
    expect((await api.job(lenient)).state).toBe('waiting');
    await FATES[fate](dependency);
  }
  await reachesState(api, lenient, 'ready');
  await reachesState(api, strict, fate === 'completes' ? 'ready' : 'cancelled');
});

test('a job waits for all its dependencies, and then for its own time', async () => {
  const queue = newQueue();
  const refs = times(1500, (n) => `part ${n}`);
  const [last] = await api.enqueueAll(queue, [
    { dependsOnRefs: refs, delaySeconds: 1000 },
    ...refs.map((ref) => ({ ref })),
  ]);
  const [straggler] = await api.claim(queue, { leaseSeconds: 600 });
  expect(await drain(api, queue, { maxJobs: 1000 })).toHaveLength(1499);
  await clock.advance(1);
  expect((await api.job(last)).state).toBe('waiting');
  await api.complete(straggler);
  await reachesState(api, last, 'scheduled');
  await clock.advance(1000);
  expect(idsOf(await api.claim(queue))).toEqual([last]);
});

test('one job releases, cancels and revives thousands of dependants', async () => {
  const [queue, dependency] = [newQueue(), await running()];
  await api.enqueueAll(
    queue,
    times(2100, () => ({ dependsOn: [dependency.id] })),
  );
  const all = (state) => until(async () => (await api.get(`/v1/queues/${queue}`)).counts[state] === 2100);
  await api.fail(dependency, { retryable: false });
  await all('cancelled');
  await api.post(`/v1/jobs/${dependency.id}/retry`);
  await all('waiting');
  await drain(api, dependency.queue);
  await all('ready');
});

test('a dependency that finishes while its dependant is made, on another instance, releases it', async () => {
  const [sources, queue] = [newQueue(), newQueue()];
  await api.enqueueAll(
    sources,
    times(60, () => ({})),
  );
  for (const job of await api.claim(sources, { maxJobs: 60, leaseSeconds: 600 })) {
    await Promise.all([instances[1].api.complete(job), api.enqueue(queue, { dependsOn: [job.id] })]);
  }
  await until(async () => (await api.get(`/v1/queues/${queue}`)).counts.ready === 60);
});

test('a cancel runs down a chain, and a retry brings back only what it brought down', async () => {
  const queue = newQueue();
  const ids = await api.enqueueAll(
    queue,
    times(40, (n) => ({ ref: `${n}`, dependsOnRefs: n ? [`${n - 1}`] : [] })),
  );
  await api.post(`/v1/jobs/${ids[30]}/cancel`);
  await api.post(`/v1/jobs/${ids[0]}/cancel`);
  expect((await reachesState(api, ids[29], 'cancelled')).errors).toMatchObject([
    { code: 'dependency_failed' },
  ]);
  expect((await api.send('POST', `/v1/jobs/${ids[5]}/retry`)).body.code).toBe('invalid_state');
  await api.post(`/v1/jobs/${ids[0]}/retry`);
  await reachesState(api, ids[29], 'waiting');
  await clock.advance(1);
  expect((await api.get(`/v1/queues/${queue}`)).counts).toMatchObject({
    ready: 1,
    waiting: 29,
    cancelled: 10,
  });
});

test('a dependency is kept past its retention while a dependant is unfinished, and is unknown after', async () => {
  const [done, slow] = [await running(), await running()];
  await api.heartbeat(slow, { leaseSeconds: 40_000 });
  await api.patch(`/v1/queues/${done.queue}`, { retention: { completedSeconds: 60 } });
  const queue = newQueue();
  const id = await api.enqueue(queue, { dependsOn: [done.id, slow.id] });
  await api.complete(done);
  await clock.advance(1000);
  expect((await api.job(done.id)).state).toBe('completed');
  await api.complete(slow);
  await reachesState(api, id, 'ready');
  await drain(api, queue);
  await clock.advance(10_000);
  await until(async () => (await api.send('GET', `/v1/jobs/${done.id}`)).status === 404);
  expect((await api.send('POST', `/v1/queues/${queue}/jobs`, { dependsOn: [done.id] })).status).toBe(400);
});

test.each([
  [[{}, { dependsOn: ['123456789'] }], /^jobs\[1\]\.dependsOn names job 123456789/],
  [[{ dependsOn: ['no id'] }], /^jobs\[0\]\.dependsOn names job "no id"/],
  [[{ ref: 'a' }, { dependsOnRefs: ['b'] }], /^jobs\[1\]\.dependsOnRefs names "b"/],
  [[{ ref: 'a' }, { ref: 'a' }], /^jobs\[1\]\.ref repeats "a"/],
  [[{ ref: 'a', dependsOnRefs: ['a'] }], /cycle: "a" → "a"/],
  [[{}, { ref: 'a', dependsOnRefs: ['b'] }, { ref: 'b', dependsOnRefs: ['a'] }], /cycle: "a" → "b" → "a"/],
  [
    [
      { ref: 'a', uniqueKey: 'k', dependsOnRefs: ['b'] },
      { ref: 'b', uniqueKey: 'k' },
    ],
    /cycle/,
  ],
])('%j is refused, and nothing is stored', async (jobs, detail) => {
  const queue = newQueue();
  const answer = await api.send('POST', '/v1/jobs/bulk', { jobs: jobs.map((job) => ({ queue, ...job })) });
  expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringMatching(detail) } });
  expect((await api.get(`/v1/jobs?queue=${queue}`)).jobs).toEqual([]);
});
