import { describe, expect, test } from 'vitest';
import { describePostgres, own, startStack, until } from '../support/index.ts';
import { idsOf, newQueue } from '../support/scenes.ts';

const { api, clock, db, sql } = await startStack();
const act = (verb, id) => api.send('POST', `/v1/jobs/${id}/${verb}`);
const refused = { status: 409, body: { code: 'invalid_state' } };

describe('cancelling', () => {
  test('takes a job that is not running out at once, and may be repeated', async () => {
    const queue = newQueue();
    for (const id of await api.enqueueAll(queue, [{}, { delaySeconds: 60 }])) {
      for (let call = 0; call < 2; call++) expect((await act('cancel', id)).body.state).toBe('cancelled');
    }
    await clock.advance(61);
    expect(await api.claim(queue)).toEqual([]);
  });

  test.each([
    ['fail', 'cancelled', (job) => api.fail(job)],
    ['release', 'cancelled', (job) => api.release(job)],
    ['expiry', 'cancelled', () => clock.advance(31)],
    ['complete', 'completed', (job) => api.complete(job)],
  ])('asks a running job to stop, and its %s leaves it %s', async (_, state, end) => {
    const queue = newQueue();
    await api.enqueue(queue);
    const [job] = await api.claim(queue);
    expect((await act('cancel', job.id)).body).toMatchObject({ state: 'running', cancelRequested: true });
    expect((await api.heartbeat(job)).cancelRequested).toBe(true);
    await end(job);
    expect((await api.job(job.id)).state).toBe(state);
  });

  test('is refused once a job has completed or failed', async () => {
    const queue = newQueue();
    await api.enqueueAll(queue, [{}, { maxAttempts: 1 }]);
    const [done, dead] = await api.claim(queue, { maxJobs: 2 });
    await api.complete(done);
    await api.fail(dead);
    for (const { id } of [done, dead]) expect(await act('cancel', id)).toMatchObject(refused);
  });
});

test('a retry gives a failed job its attempts again, under its own id', async () => {
  const queue = newQueue();
  const id = await api.enqueue(queue, { maxAttempts: 3, payload: 'same' });
  await api.fail((await api.claim(queue))[0], { retryable: false, checkpoint: 9 });
  expect((await act('retry', id)).body).toMatchObject({
    state: 'ready',
    finishedAt: null,
    errors: [{ attempt: 1 }],
  });
  expect(await act('retry', id)).toMatchObject(refused);
  const [job] = await api.claim(queue);
  expect(job).toMatchObject({ id, attempt: 2, maxAttempts: 4, payload: 'same', checkpoint: 9 });
  await api.complete(job);
  expect(await act('retry', id)).toMatchObject(refused);
});

describe('a patch', () => {
  test('moves a job between priorities and times', async () => {
    const queue = newQueue();
    const [a, b, c, d] = await api.enqueueAll(queue, [{}, {}, {}, { delaySeconds: 1000 }]);
    await api.claim(queue, { capacity: 1, inUse: 0, maxJobs: 1 }).then(([job]) => api.release(job));
    await api.patch(`/v1/jobs/${c}`, { priority: 5, cost: 3, maxAttempts: 2 });
    await api.patch(`/v1/jobs/${d}`, { runAt: '2000-01-01T00:00:00Z' });
    expect((await api.patch(`/v1/jobs/${b}`, { runAt: '2035-01-01T00:00:00Z' })).state).toBe('scheduled');
    const jobs = await api.claim(queue, { maxJobs: 9 });
    expect(idsOf(jobs)).toEqual([c, a, d]);
    expect(jobs[0]).toMatchObject({ cost: 3, maxAttempts: 2 });
  });

  test('is refused for a running or finished job, and for fewer attempts than were made', async () => {
    const queue = newQueue();
    const id = await api.enqueue(queue);
    const patch = (fields) => api.send('PATCH', `/v1/jobs/${id}`, fields);
    const [job] = await api.claim(queue);
    expect(await patch({ priority: 1 })).toMatchObject(refused);
    await api.fail(job);
    expect(await patch({ maxAttempts: 1 })).toMatchObject({ status: 400 });
    await act('cancel', id);
    expect(await patch({ priority: 1 })).toMatchObject(refused);
  });
});

describePostgres('a job that finishes and comes back while a call waits for its row', () => {
  test.each([
    ['cancel', (id) => act('cancel', id), { state: 'cancelled' }],
    ['patch', (id) => api.send('PATCH', `/v1/jobs/${id}`, { priority: 3 }), { priority: 3 }],
  ])('is still found by a %s', async (_, call, body) => {
    const id = await api.enqueue(newQueue());
    const { answer } = await db.transaction(async (transaction) => {
      const query = (text) => transaction.query({ label: 'test', text: own(text) }, [id]);
      await query("select leasehold.cancel_jobs(array[$1::bigint], 'cancel')");
      await query('select leasehold.retry_jobs(array[$1::bigint], null)');
      const answer = call(id);
      const blocked =
        "select from pg_stat_activity where datname = current_database() and wait_event = 'transactionid'";
      await until(async () => (await sql(blocked)).length > 0);
      return { answer };
    });
    expect(await answer).toMatchObject({ status: 200, body });
  });
});
