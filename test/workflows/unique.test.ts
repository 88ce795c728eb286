import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, reachesState, times } from '../support/scenes.ts';

const { api, instances, clock } = await startStack({ instances: 2 });
const add = (queue, job, through = api) =>
  through.post(`/v1/queues/${queue}/jobs`, { uniqueKey: 'k', ...job });
const replacing = (payload, job = {}) => ({ onDuplicate: 'replace', payload, ...job });

test('a key is held until its job finishes, retries included', async () => {
  const queue = newQueue();
  const { id } = await add(queue, { payload: 1 });
  await api.fail((await api.claim(queue))[0], { retryAfterSeconds: 0 });
  const [job] = await api.claim(queue);
  expect(await add(queue, { payload: 2 })).toEqual({ id, duplicate: true });
  expect(job.payload).toBe(1);
  await api.complete(job);
  expect((await add(queue, {})).duplicate).toBe(false);
});

test('a key given up at the start allows one running and one waiting, and is never taken back', async () => {
  const queue = newQueue();
  const started = { uniqueUntil: 'started' };
  await add(queue, started);
  const [job] = await api.claim(queue);
  const second = await add(queue, started);
  expect(second.duplicate).toBe(false);
  await api.fail(job, { retryable: false });
  await api.post(`/v1/jobs/${job.id}/retry`);
  expect(await add(queue, started)).toEqual({ id: second.id, duplicate: true });
});

test('replacing with a delay debounces', async () => {
  const queue = newQueue();
  const { id } = await add(queue, { payload: 0 });
  for (const payload of [1, 2, 3]) {
    expect(await add(queue, replacing(payload, { delaySeconds: 100, priority: payload }))).toEqual({
      id,
      duplicate: true,
    });
    await clock.advance(60);
    expect(await api.claim(queue)).toEqual([]);
  }
  await clock.advance(41);
  expect(await api.claim(queue)).toMatchObject([{ id, payload: 3 }]);
  expect((await api.job(id)).priority).toBe(3);
});

test('replacing a job that runs, or waits on children, queues the newest payload behind it', async () => {
  const queue = newQueue();
  await add(queue, { payload: 1 });
  const [first] = await api.claim(queue);
  const second = await add(queue, replacing(2));
  expect(second.duplicate).toBe(false);
  expect(await add(queue, replacing(3))).toEqual({ id: second.id, duplicate: true });
  expect(await api.claim(queue)).toEqual([]);
  await api.fail(first, { retryable: false });

  const [job] = await api.claim(queue, { waitSeconds: 20 });
  expect(job).toMatchObject({ id: second.id, payload: 3 });
  await api.complete(job, { children: [{ payload: 'child' }] });
  const third = await add(queue, replacing(4));
  expect((await drain(api, queue))[0].payload).toBe('child');
  await reachesState(api, job.id, 'completed');
  expect((await api.job(third.id)).payload).toBe(4);
});

test('within one call the last replacement wins, and an idempotency key is checked first', async () => {
  const queue = newQueue();
  const unique = { uniqueKey: 'k', onDuplicate: 'replace' };
  const keyed = { ...unique, idempotencyKey: 'i' };
  const ids = await api.enqueueAll(queue, [
    { ...unique, payload: 1 },
    { ...keyed, payload: 2 },
    { ...keyed, payload: 3 },
  ]);
  expect(new Set(ids).size).toBe(1);
  expect(await drain(api, queue)).toMatchObject([{ payload: 2 }]);
  expect(await add(queue, keyed)).toEqual({ id: ids[0], duplicate: true });
});

test('a retry is refused while another job holds the key', async () => {
  const queue = newQueue();
  const { id } = await add(queue, {});
  await api.post(`/v1/jobs/${id}/cancel`);
  await add(queue, {});
  expect(await api.send('POST', `/v1/jobs/${id}/retry`)).toMatchObject({
    status: 409,
    body: { code: 'unique_conflict' },
  });
  await drain(api, queue);
  await api.post(`/v1/jobs/${id}/retry`);
  expect(await add(queue, {})).toEqual({ id, duplicate: true });
});

test.each(['idempotencyKey', 'uniqueKey'])(
  'overlapping batches on two instances make one job per %s',
  async (field) => {
    const queue = newQueue();
    const keysOf = (batch) =>
      times(200, (n) => `key ${(n * [1, 299, 7, 293][batch % 4] + batch * 13) % 300}`);
    const job = (key, batch) => ({
      [field]: key,
      ...(field === 'uniqueKey' && batch % 3 === 0 ? { onDuplicate: 'replace' } : {}),
    });
    const answers = await Promise.all(
      times(8, (batch) =>
        instances[batch % 2].api.enqueueAll(
          queue,
          keysOf(batch).map((key) => job(key, batch)),
        ),
      ),
    );
    const pairs = new Set(answers.flatMap((ids, batch) => keysOf(batch).map((key, n) => `${key}=${ids[n]}`)));
    const keys = new Set(times(8, keysOf).flat());
    expect(pairs.size).toBe(keys.size);
    expect(new Set(idsOf(await drain(api, queue, { maxJobs: 1000 })))).toEqual(new Set(answers.flat()));
  },
);

test('the newest payload always runs, however replacements race with workers', async () => {
  const queue = newQueue();
  const seen = [];
  const work = async (worker) => {
    while (!seen.includes(60)) {
      for (const job of await instances[worker].api.claim(queue, { waitSeconds: 0.1 })) {
        seen.push(job.payload);
        await api.complete(job);
      }
    }
  };
  const workers = Promise.all([work(0), work(1)]);
  for (let payload = 1; payload <= 60; payload++)
    await add(queue, replacing(payload), instances[payload % 2].api);
  await workers;
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
});
