import { expect, test, vi } from 'vitest';
import { createDatabase, describePostgres, own, startInstance, until } from '../support/index.ts';
import { idsOf, newQueue, startWaiting, times } from '../support/scenes.ts';

const database = await createDatabase();
const { clock, db } = database;

// With the poll stopped, a waiting claim that gets its job was woken by the write.
vi.useFakeTimers({ toFake: ['setInterval'] });
// Wake-ups cannot pass through a pooler, so in a run that has one the instances listen directly.
const direct = { listenUrl: database.url };
const instances = [await startInstance(database, direct), await startInstance(database, direct)];
vi.useRealTimers();
const [{ api }, far] = instances;

/** Sets the scene, and gives the write or the passing of time that makes a job claimable. */
const WAYS = {
  enqueue: async (queue) => () => api.enqueue(queue),
  async delay(queue) {
    await api.enqueue(queue, { delaySeconds: 100 });
    return () => clock.advance(101);
  },
  async retry(queue) {
    const job = await started(queue);
    return () => api.fail(job, { retryAfterSeconds: 0 });
  },
  async release(queue) {
    const job = await started(queue);
    return () => api.release(job);
  },
  async expiry(queue) {
    await started(queue);
    return () => clock.advance(31);
  },
  async 'retry by hand'(queue) {
    const { id } = await api.fail(await started(queue), { retryable: false });
    return () => api.post(`/v1/jobs/${id}/retry`);
  },
  async 'freed slot'(queue) {
    const job = await started(queue, { concurrency: 1 }, 2);
    return () => api.complete(job);
  },
  async 'freed slot of a group'(queue) {
    const job = await started(queue, { groupConcurrency: 1 }, 2);
    return () => api.complete(job);
  },
  async 'raised limit'(queue) {
    await started(queue, { groupConcurrency: 1 }, 2);
    return () => api.patch(`/v1/queues/${queue}/group?name=a`, { concurrency: 2 });
  },
  async 'refilled rate'(queue) {
    await api.complete(await started(queue, { rateLimit: { jobs: 1, perSeconds: 100 } }, 2));
    return () => clock.advance(100);
  },
  async 'ended backoff'(queue) {
    const job = await started(queue, { groupBackoff: { strategy: 'linear', baseSeconds: 100 } }, 2);
    await api.fail(job, { retryable: false });
    return () => clock.advance(100);
  },
  async resume(queue) {
    await api.patch(`/v1/queues/${queue}`, { paused: true });
    await api.enqueue(queue);
    return () => api.patch(`/v1/queues/${queue}`, { paused: false });
  },
  async dependency(queue) {
    const job = await started(newQueue());
    await api.enqueue(queue, { dependsOn: [job.id] });
    return () => api.complete(job);
  },
};

async function started(queue, settings = {}, jobs = 1) {
  await api.patch(`/v1/queues/${queue}`, settings);
  await api.enqueueAll(
    queue,
    times(jobs, () => ({ group: 'a' })),
  );
  return (await api.claim(queue))[0];
}

test.each(Object.keys(WAYS))('a claim that waits on another instance is woken by: %s', async (way) => {
  const queue = newQueue();
  const act = await WAYS[way](queue);
  const { jobs } = await startWaiting(far, queue);
  await act();
  expect(await jobs).toHaveLength(1);
});

test.each(['enqueue', 'retry', 'freed slot', 'freed slot of a group', 'resume', 'dependency'])(
  'a claim that starts together with the write is not left waiting: %s',
  async (way) => {
    for (let round = 0; round < 6; round++) {
      const queue = newQueue();
      const act = await WAYS[way](queue);
      const [jobs] = await Promise.all([instances[round % 2].api.claim(queue, { waitSeconds: 50 }), act()]);
      expect(jobs).toHaveLength(1);
    }
  },
);

test('a wait that finds nothing ends with an empty list', async () => {
  expect(await api.claim(newQueue(), { waitSeconds: 0.05 })).toEqual([]);
});

test('a caller that hung up is passed by, and the job goes to a live one as its first attempt', async () => {
  const queue = newQueue();
  const hangUp = new AbortController();
  const body = { queues: [queue], waitSeconds: 50 };
  const gone = far.api.send('POST', '/v1/claim', body, { signal: hangUp.signal }).catch(() => 'hung up');
  await until(() => far.engine.dispatcher.waiting === 1);
  const { jobs } = await startWaiting(far, queue);
  hangUp.abort();
  expect(await gone).toBe('hung up');
  const id = await api.enqueue(queue, { maxAttempts: 1 });
  expect(await jobs).toMatchObject([{ id, attempt: 1 }]);
});

test('many waiting claims share a bulk of jobs, and one job is claimed once', async () => {
  const queue = newQueue();
  const answers = times(40, () => far.api.claim([newQueue(), queue], { waitSeconds: 50 }));
  await until(() => far.engine.dispatcher.waiting === 40);
  const labels = [];
  far.engine.db.onStatement((label) => labels.push(label));

  const first = await api.enqueue(queue);
  expect(idsOf(await Promise.race(answers))).toEqual([first]);
  expect(far.engine.dispatcher.waiting).toBe(39);
  expect(labels.filter((label) => label === 'claim')).toHaveLength(1);
  const rest = await api.enqueueAll(
    queue,
    times(39, () => ({})),
  );
  expect(idsOf((await Promise.all(answers)).flat()).sort()).toEqual([first, ...rest].sort());
});

describePostgres('beside open transactions', async () => {
  const query = (transaction, text, values = []) =>
    transaction.query({ label: 'test', text: own(text) }, values);

  test('a job that commits late is delivered, although later ones have gone before it', async () => {
    const queue = newQueue();
    const early = await db.transaction(async (transaction) => {
      const [{ id }] = await query(transaction, "select id from leasehold.add_jobs($1, '')", [
        JSON.stringify([{ queue }]),
      ]);
      const later = await api.enqueueAll(queue, [{}, {}, {}]);
      expect(idsOf(await api.claim(queue, { maxJobs: 2 }))).toEqual(later.slice(0, 2));
      return id;
    });
    expect(idsOf(await api.claim(queue))).toEqual([early]);
  });

  test('a job that was locked, and then let go without a word, reaches a waiting claim', async () => {
    const queue = newQueue();
    const id = await api.enqueue(queue);
    const { jobs } = await db.transaction(async (transaction) => {
      await query(transaction, 'select from leasehold.live_jobs where id = $1 for update', [id]);
      return startWaiting(far, queue);
    });
    expect(idsOf(await jobs)).toEqual([id]);
  });

  test('jobs leased for a caller that hung up meanwhile go back to their places', async () => {
    const queue = newQueue();
    const ids = await api.enqueueAll(queue, [{ maxAttempts: 1 }, {}]);
    const hangUp = new AbortController();
    const ended = new Promise((resolve) => far.engine.events.once('ended', resolve));
    await db.transaction(async (transaction) => {
      await query(transaction, 'select leasehold.lock_settings($1)', [queue]);
      far.api.send('POST', '/v1/claim', { queues: [queue] }, { signal: hangUp.signal }).catch(() => {});
      await until(
        async () =>
          (
            await query(
              db,
              "select from pg_locks where locktype = 'advisory' and not granted and objid = hashtext($1)::oid",
              [queue],
            )
          ).length,
      );
      hangUp.abort();
      await far.api.get('/healthz');
    });
    await ended;
    expect(await api.claim(queue)).toMatchObject([{ id: ids[0], attempt: 1 }]);
  });
});
