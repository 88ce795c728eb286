import { expect, test } from 'vitest';
import { connectApplication } from '../sql-enqueue/application.ts';
import { describePostgres, own, startStack, until } from '../support/index.ts';
import { idsOf, newQueue, times } from '../support/scenes.ts';

const { api, engine, database } = await startStack({
  maxWaitingClaims: 4,
  adminKey: 'the-admin-key-of-this-test',
});

test('a key that fills the limit of waiting claims gives way to another, up to an even share', async () => {
  const newKey = async () => api.withKey((await api.post('/v1/keys', { name: 'k', scopes: ['work'] })).key);
  const [greedy, other, queue] = [await newKey(), await newKey(), newQueue()];
  const wait = async (caller) =>
    (await caller.send('POST', '/v1/claim', { queues: [queue], waitSeconds: 50 })).status;
  const first = [];
  while (first.length < 4) {
    first.push(wait(greedy));
    await until(() => engine.dispatcher.waiting === first.length);
  }
  const second = [];
  for (const newest of [first.pop(), first.pop()]) {
    second.push(wait(other));
    expect(await newest).toBe(503);
  }
  expect([await wait(other), await wait(greedy)]).toEqual([503, 503]);
  await api.enqueueAll(
    queue,
    times(4, () => ({})),
  );
  expect(await Promise.all([...first, ...second])).toEqual([200, 200, 200, 200]);
});

test('a group is not probed once its backoff rule is gone', async () => {
  const queue = newQueue();
  const groupBackoff = { strategy: 'linear', baseSeconds: 0.001 };
  await api.patch(`/v1/queues/${queue}`, { groupBackoff, groupConcurrency: 9 });
  await api.enqueueAll(
    queue,
    times(5, () => ({ group: 'a' })),
  );
  await api.fail((await api.claim(queue))[0], { retryable: false });
  expect(await api.claim(queue, { maxJobs: 5, waitSeconds: 50 })).toHaveLength(1);
  await api.patch(`/v1/queues/${queue}`, { reset: ['groupBackoff'] });
  expect(await api.get(`/v1/queues/${queue}/group?name=a`)).toMatchObject({ probing: false });
  expect(await api.claim(queue, { maxJobs: 5 })).toHaveLength(3);
});

describePostgres('beside an open transaction', async () => {
  async function begin() {
    const application = await connectApplication(database);
    await application.sql('begin');
    return application;
  }

  test.each([{}, { capacity: 10, inUse: 5 }])(
    'a claim with %j waits for no row that it holds',
    async (fields) => {
      const queue = newQueue();
      await api.patch(`/v1/queues/${queue}`, { groupRateLimit: { jobs: 9, perSeconds: 9 } });
      const keyed = (uniqueKey) => ({ group: 'a', uniqueKey, uniqueUntil: 'started', groupVersion: '1' });
      const ids = await api.enqueueAll(queue, [{ ...keyed('replaced'), cost: 9 }, keyed('repeated')]);
      const application = await begin();
      await application.enqueue(queue, { ...keyed('replaced'), onDuplicate: 'replace', groupVersion: '2' });
      await application.enqueue(queue, { ...keyed('repeated'), groupVersion: '2' });
      expect(idsOf(await api.claim(queue, { maxJobs: 5, ...fields }))).toEqual([ids[1]]);
      await application.sql('rollback');
    },
  );

  test('a repeated claim gets a lease whose row it holds', async () => {
    const queue = newQueue();
    const id = await api.enqueue(queue);
    const jobs = await api.claim(queue, { claimId: queue });
    const application = await begin();
    await application.sql(`select from leasehold.live_jobs where id = ${id} for no key update`);
    expect(await api.claim(queue, { claimId: queue })).toEqual(jobs);
    await application.sql('rollback');
  });

  test("a claim that waits for one queue's lock holds up no claim on its other queues", async () => {
    const [before, locked, after] = times(3, newQueue);
    const ids = await api.enqueueAll(
      undefined,
      [locked, after, after].map((queue) => ({ queue })),
    );
    const application = await begin();
    await application.client.query(own('select leasehold.lock_settings($1)'), [locked]);
    let gaveUp = false;
    engine.db.onStatement((label, _, error) => {
      gaveUp ||= label === 'claim' && error?.sqlState === '55P03';
    });
    const stuck = api.claim([before, locked, after], { maxJobs: 5 });
    await until(() => gaveUp);
    const id = await api.enqueue(before);
    expect(idsOf(await api.claim([before, after], { maxJobs: 2 }))).toEqual([id, ids[1]]);
    await application.sql('rollback');
    expect(idsOf(await stuck)).toEqual([ids[0], ids[2]]);
  });
});
