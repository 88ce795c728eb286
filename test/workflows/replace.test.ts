import { describe, expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, reachesState, secondsBetween, startWaiting } from '../support/scenes.ts';

const { api, instances, clock, engine, sql } = await startStack({ instances: 2 });
const replacing = (job = {}) => ({ uniqueKey: 'k', onDuplicate: 'replace', ...job });
const replace = (queue, job) => api.enqueue(queue, replacing(job));
const failNext = async (queue, fields = { retryAfterSeconds: 0 }) =>
  api.fail((await api.claim(queue))[0], fields);

const optionsOf = (n, uniqueUntil, onDependencyFailure) => ({
  type: `type ${n}`,
  group: `group ${n}`,
  groupVersion: `version ${n}`,
  cost: n,
  maxAttempts: n,
  timeoutSeconds: 1000 * n,
  metadata: { n: `${n}` },
  retry: { strategy: 'fixed', baseSeconds: n, maxSeconds: 100, jitter: 0 },
  uniqueUntil,
  onDependencyFailure,
});
const OLD = optionsOf(3, 'finished', 'cancel');
const NEW = optionsOf(5, 'started', 'run');

const WAYS_IN = {
  'a single enqueue': replace,
  'a bulk enqueue': (queue, job) => api.enqueueAll(queue, [{ delaySeconds: 9999 }, replacing(job)]),
  async 'a child'(queue, job) {
    const parents = newQueue();
    await api.enqueue(parents);
    await api.complete((await api.claim(parents))[0], { children: [replacing({ queue, ...job })] });
  },
  async 'a schedule'(queue, job) {
    await api.put(`/v1/schedules/${queue}`, { everySeconds: 999_999, job: replacing({ queue, ...job }) });
    await api.post(`/v1/schedules/${queue}/run`);
  },
  SQL: (queue, { payload, ...options }) =>
    sql('select leasehold.enqueue($1, $2::text, $3::text)', [
      queue,
      JSON.stringify(payload),
      JSON.stringify(replacing(options)),
    ]),
};

describe.each(Object.entries(WAYS_IN))('a replacement by %s', (_, send) => {
  test('gives a twice-failed job every option, and a full set of attempts', async () => {
    const queue = newQueue();
    const id = await replace(queue, { ...OLD, payload: 'old' });
    await failNext(queue);
    await failNext(queue, { retryAfterSeconds: 9999, checkpoint: 'of the old payload' });
    await send(queue, { ...NEW, payload: 'new' });

    expect(await api.job(id)).toMatchObject({ ...NEW, state: 'ready', attempt: 2, maxAttempts: 7 });
    const { type, group, cost, metadata } = NEW;
    const [job] = await instances[1].api.claim(queue);
    expect(job).toMatchObject({
      id,
      type,
      group,
      cost,
      metadata,
      payload: 'new',
      checkpoint: null,
      attempt: 3,
    });
    expect(Date.parse(job.timeoutAt) - Date.parse((await api.job(id)).startedAt)).toBe(5_000_000);
    expect(await api.enqueue(queue, { uniqueKey: 'k' })).not.toBe(id);
  });

  test("leaves the options that it does not give, whatever the queue's defaults", async () => {
    const queue = newQueue();
    const defaults = { priority: 2, maxAttempts: 9, timeoutSeconds: 9, retry: { baseSeconds: 9 } };
    await api.patch(`/v1/queues/${queue}`, { defaults });
    const id = await replace(queue, { ...OLD, priority: 7, delaySeconds: 9999 });
    await send(queue, { payload: 'new' });
    expect(await api.job(id)).toMatchObject({ ...OLD, payload: 'new', priority: 2, state: 'ready' });
  });
});

test('several replacements in one call come to the same as one after another', async () => {
  const jobs = [
    { type: 'first', cost: 2, ref: 'first', idempotencyKey: 'first', payload: 1 },
    { type: 'second', group: 'g', priority: 4, delaySeconds: 9999, retry: { baseSeconds: 7 }, payload: 2 },
    { type: 'third', cost: null, ref: 'third', idempotencyKey: 'third', retry: { jitter: 0 } },
  ].map(replacing);
  const [together, apart] = [newQueue(), newQueue()];
  const ids = [(await api.enqueueAll(together, jobs))[0]];
  for (const job of jobs) ids[1] = await api.enqueue(apart, job);
  for (const id of ids) {
    expect(await api.job(id)).toMatchObject({
      ...{ state: 'ready', type: 'third', cost: 2, group: 'g', priority: 0, payload: null },
      ...{ retry: { baseSeconds: 2, jitter: 0 }, ref: 'first', idempotencyKey: 'first' },
    });
  }
});

test('the retry delay starts over', async () => {
  const queue = newQueue();
  const id = await replace(queue, { retry: { baseSeconds: 100, jitter: 0 } });
  async function nextDelay() {
    await failNext(queue, {});
    const { errors, runAt } = await api.job(id);
    return secondsBetween(errors.at(-1).at, runAt);
  }
  await failNext(queue);
  expect(await nextDelay()).toBe(200);
  await replace(queue);
  expect(await nextDelay()).toBe(100);
  await clock.advance(101);
  expect(await nextDelay()).toBe(200);
});

test('a new cost decides which workers have room for it', async () => {
  const queue = newQueue();
  const claim = () => instances[1].api.claim(queue, { capacity: 10, inUse: 5 });
  const id = await replace(queue, { cost: 8 });
  expect(await claim()).toEqual([]);
  await replace(queue, { cost: 5 });
  expect(idsOf(await claim())).toEqual([id]);
});

describe('a change of group', () => {
  test('takes the job out of a blocked group, to the back of the new one', async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}/group?name=a`, { paused: true });
    const moved = await replace(queue, { group: 'a' });
    expect(await api.claim(queue)).toEqual([]);
    const earlier = await api.enqueue(queue, { group: 'b' });
    await replace(queue, { group: 'b' });
    expect(idsOf(await drain(api, queue))).toEqual([earlier, moved]);
  });

  test('puts the job behind those that come before it in the same call', async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
    await replace(queue, { group: 'a', delaySeconds: 9999 });
    const moved = { group: 'b', uniqueKey: 'k', onDuplicate: 'replace' };
    const ids = await api.enqueueAll(queue, [{ group: 'b' }, { group: 'b' }, moved]);
    expect(idsOf(await drain(api, queue))).toEqual(ids);
  });

  test.each([0, 9999])(
    'lets a line move on whose head was to be retried in %i s',
    async (retryAfterSeconds) => {
      const queue = newQueue();
      await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
      const [moved, next, ...others] = await api.enqueueAll(queue, [
        replacing({ group: 'a' }),
        ...[{ group: 'a', priority: -1 }, { group: 'b' }, { group: 'b' }],
      ]);
      const heads = await instances[1].api.claim(queue, { maxJobs: 9 });
      const headOf = (group) => heads.find((job) => job.group === group);
      await api.fail(headOf('a'), { retryAfterSeconds });
      const waiting = retryAfterSeconds > 0 && (await startWaiting(instances[1], queue));

      await replace(queue, { group: 'b' });
      expect(idsOf(await (waiting ? waiting.jobs : api.claim(queue, { maxJobs: 9 })))).toEqual([next]);
      await api.complete(headOf('b'));
      expect(idsOf(await drain(api, queue))).toEqual([others[1], moved]);
    },
  );

  test('is none if the group is the same, so the job keeps the head', async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
    const ids = await api.enqueueAll(queue, [replacing({ group: 'a' }), { group: 'a' }]);
    await failNext(queue);
    await replace(queue, { group: 'a', delaySeconds: 600 });
    expect(await api.claim(queue)).toEqual([]);
    await clock.advance(601);
    expect(idsOf(await drain(api, queue))).toEqual(ids);
  });

  test("counts the job against the new group's limit", async () => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, { groupConcurrency: 1 });
    await api.enqueue(queue, { group: 'b' });
    const [running] = await api.claim(queue);
    const moved = await replace(queue, { group: 'a' });
    await replace(queue, { group: 'b' });
    expect(await api.claim(queue)).toEqual([]);
    await api.complete(running);
    expect(idsOf(await api.claim(queue))).toEqual([moved]);
  });
});

test("a groupVersion without a group ends the backoff of the holder's group", async () => {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { groupBackoff: { suspendAfterFailures: 1 } });
  const id = await replace(queue, { group: 'a', groupVersion: '1' });
  await failNext(queue);
  expect(await api.claim(queue)).toEqual([]);
  await replace(queue, { groupVersion: '2' });
  expect(idsOf(await api.claim(queue))).toEqual([id]);
});

describe('the relatives of a replaced job', () => {
  test('stay, whatever dependsOn is given', async () => {
    const [queue, others] = [newQueue(), newQueue()];
    const [first, second] = await api.enqueueAll(others, [{}, {}]);
    const id = await replace(queue, { dependsOn: [first] });
    await replace(queue, { dependsOn: [second] });
    expect(await api.job(id)).toMatchObject({ state: 'waiting', dependsOn: [first] });
  });

  test.each([
    ['cancel', 'run', 'ready'],
    ['run', 'cancel', 'cancelled'],
  ])('go by onDependencyFailure when %s becomes %s', async (before, after, state) => {
    const [queue, others] = [newQueue(), newQueue()];
    const dependsOn = await api.enqueueAll(others, [{}, {}]);
    const id = await replace(queue, { dependsOn, onDependencyFailure: before });
    const cancel = (index) => api.post(`/v1/jobs/${dependsOn[index]}/cancel`);
    if (before === 'run') await cancel(0);
    await replace(queue, { onDependencyFailure: after });
    if (after === 'run') await Promise.all([cancel(0), cancel(1)]);
    await engine.settler.finish();
    expect((await api.job(id)).state).toBe(state);
  });

  test('never make a successor need the job that it follows to complete', async () => {
    const queue = newQueue();
    await replace(queue);
    const [first] = await api.claim(queue);
    const id = await replace(queue, { onDependencyFailure: 'run' });
    await replace(queue, { onDependencyFailure: 'cancel' });
    await api.fail(first, { retryable: false });
    await reachesState(api, id, 'ready');
  });
});
