import { describe, expect, test } from 'vitest';
import { describePostgres, own, startStack, until } from '../support/index.ts';
import { drain, idsOf, newQueue } from '../support/scenes.ts';

const { api, engine, db, sql } = await startStack({ steered: true });
const replace = (queue, job = {}) => api.enqueue(queue, { uniqueKey: 'k', onDuplicate: 'replace', ...job });
const holderOf = (queue) => api.enqueue(queue, { uniqueKey: 'k' });
const retry = (id) => api.send('POST', `/v1/jobs/${id}/retry`);
const cancel = (id) => api.post(`/v1/jobs/${id}/cancel`);

async function claimAll(queue) {
  await engine.settler.finish();
  return api.claim(queue, { maxJobs: 9 });
}

/** A running job of the key, and its successor, which also waits for a job in another queue. */
async function followed() {
  const queue = newQueue();
  await replace(queue);
  const [first] = await api.claim(queue);
  const dependency = await api.enqueue(newQueue());
  return { queue, first, dependency, successor: await replace(queue, { dependsOn: [dependency] }) };
}

describe('a successor that ends early hands the key back', () => {
  test.each([
    ['cancelled', ({ successor }) => cancel(successor)],
    ['purged', ({ queue }) => api.post(`/v1/queues/${queue}/purge`, { state: 'waiting' })],
    ['brought down by a dependency', ({ dependency }) => cancel(dependency)],
  ])('when it is %s', async (_, end) => {
    const scene = await followed();
    const { queue, first } = scene;
    await end(scene);
    await engine.settler.finish();
    expect(await holderOf(queue)).toBe(first.id);

    await cancel(await replace(queue));
    const last = await replace(queue);
    expect(await claimAll(queue)).toEqual([]);
    await api.complete(first);
    expect(idsOf(await claimAll(queue))).toEqual([last]);
  });

  test('to a job that waits for its retry, which can then be replaced', async () => {
    const { queue, first, successor } = await followed();
    await api.fail(first, { retryAfterSeconds: 9999 });
    await cancel(successor);
    expect(await replace(queue, { payload: 'new' })).toBe(first.id);
    expect(await drain(api, queue)).toMatchObject([{ id: first.id, payload: 'new' }]);
    expect(await holderOf(queue)).not.toBe(first.id);
  });

  test('to a job that waits for its children', async () => {
    const { queue, first, successor } = await followed();
    await api.complete(first, { children: [{ queue: newQueue() }] });
    await cancel(successor);
    await replace(queue);
    expect(await claimAll(queue)).toEqual([]);
  });

  test('even if it was stored before the key recorded whom it was taken from', async () => {
    const { queue, first, successor } = await followed();
    await sql('update leasehold.unique_keys set taken_from = null where job_id = $1', [successor]);
    await cancel(successor);
    expect(await holderOf(queue)).toBe(first.id);
  });

  test('to nobody once that job has finished', async () => {
    const { queue, first, successor } = await followed();
    await api.complete(first);
    await cancel(successor);
    const next = await holderOf(queue);
    expect(idsOf(await claimAll(queue))).toEqual([next]);
  });
});

describe('a retry by hand', () => {
  test('of a successor makes it follow again, unless another does', async () => {
    const { queue, successor } = await followed();
    await cancel(successor);
    const other = await replace(queue);
    expect((await retry(successor)).body.code).toBe('unique_conflict');
    await cancel(other);
    expect((await retry(successor)).body.state).toBe('waiting');
    expect(await holderOf(queue)).toBe(successor);
  });

  test('of a successor makes it follow a job that is between two attempts', async () => {
    const { queue, first, successor } = await followed();
    await cancel(successor);
    await api.release(first);
    expect((await retry(successor)).body.state).toBe('waiting');
    expect(await holderOf(queue)).toBe(successor);
    expect(idsOf(await claimAll(queue))).toEqual([first.id]);
  });

  test('of the job that it follows is refused while the successor is unfinished', async () => {
    const { queue, first, successor } = await followed();
    await api.fail(first, { retryable: false });
    expect((await retry(first.id)).body.code).toBe('unique_conflict');
    await cancel(successor);
    expect((await retry(first.id)).status).toBe(200);
    expect(await holderOf(queue)).toBe(first.id);
  });

  test('of a successor that has split is refused, since it would not wait', async () => {
    const queue = newQueue();
    await replace(queue);
    const [first] = await api.claim(queue);
    await replace(queue);
    await api.fail(first, { retryable: false });
    const [second] = await claimAll(queue);
    await api.complete(second, { children: [{ queue: newQueue() }] });
    await cancel(second.id);
    await retry(first.id);
    await api.claim(queue);
    expect((await retry(second.id)).body.code).toBe('unique_conflict');
  });
});

describePostgres('beside other transactions', () => {
  const statement = (text) => ({ label: 'test', text: own(text) });
  const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  const someoneWaits = () => until(async () => (await sql(blocked)).length > 0);

  test('the key is free if a successor is cancelled just as the job that it follows finishes', async () => {
    const { queue, first, successor } = await followed();
    await engine.settler.finish();
    const { cancelling } = await db.transaction(async (worker) => {
      await worker.query(
        statement(`select leasehold.finish_jobs('{${first.id}}', 'completed', 'complete', now())`),
      );
      const cancelling = cancel(successor);
      await someoneWaits();
      return { cancelling };
    });
    await cancelling;
    expect(await sql('select from leasehold.unique_keys where queue = $1', [queue])).toEqual([]);
  });

  // What the first release runs once it has read that this job holds the key.
  const earlierTakeover = (queue, holder, successor) =>
    db.transaction(async (earlier) => {
      await earlier.query(statement(`update leasehold.live_jobs set unique_key = null where id = ${holder}`));
      await earlier.query(
        statement(`update leasehold.unique_keys set job_id = ${successor} where queue = '${queue}'`),
      );
    });

  test('an earlier build that is too late to take the key over is made to try again', async () => {
    const { queue, first, successor } = await followed();
    await expect(earlierTakeover(queue, first.id, 0)).rejects.toMatchObject({ sqlState: '40001' });
    expect(await holderOf(queue)).toBe(successor);
  });

  test("an earlier build's successor hands the key back too", async () => {
    const queue = newQueue();
    await replace(queue);
    const [first] = await api.claim(queue);
    const successor = await api.enqueue(queue, { uniqueKey: 'other', dependsOn: [first.id] });
    await sql(`delete from leasehold.unique_keys where job_id = ${successor}`);
    await sql(`update leasehold.live_jobs set unique_key = 'k' where id = ${successor}`);
    await earlierTakeover(queue, first.id, successor);
    await cancel(successor);
    expect(await holderOf(queue)).toBe(first.id);
    await api.complete(first);
    expect(await holderOf(queue)).not.toBe(first.id);
  });
});
