import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, newQueue } from '../support/scenes.ts';

const { api, engine, clock, sql } = await startStack({ steered: true });

async function act(verb, id) {
  const answer = await api.send('POST', `/v1/jobs/${id}/${verb}`);
  await engine.settler.finish();
  return answer;
}

/** A job alone in a queue that keeps finished jobs for a minute. */
async function dependency() {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { retention: { completedSeconds: 60, failedSeconds: 60 } });
  const id = await api.enqueue(queue);
  const isGone = async () => expect((await api.send('GET', `/v1/jobs/${id}`)).status).toBe(404);
  return {
    id,
    queue,
    async fail() {
      await api.fail((await api.claim(queue))[0], { retryable: false });
      await engine.settler.finish();
    },
    collect: () => clock.advance(70).then(isGone),
    purge: () => api.post(`/v1/queues/${queue}/purge`, { state: 'failed' }).then(isGone),
  };
}

async function expectRefused(id) {
  const answer = await act('retry', id);
  expect(answer).toMatchObject({ status: 409, body: { code: 'invalid_state' } });
  expect(answer.body.detail).toMatch(/no longer kept\. To run it anyway, enqueue it again/);
}

test.each(['collect', 'purge'])(
  'a dependant cannot be retried after we %s its failed dependency',
  async (remove) => {
    const [failed, queue] = [await dependency(), newQueue()];
    const id = await api.enqueue(queue, { dependsOn: [failed.id] });
    await failed.fail();
    await failed[remove]();
    await expectRefused(id);
    expect(await api.post(`/v1/queues/${queue}/retry`, { state: 'cancelled' })).toMatchObject({
      count: 0,
    });
  },
);

test('nor if an earlier build collected it, which leaves no note', async () => {
  const failed = await dependency();
  const id = await api.enqueue(newQueue(), { dependsOn: [failed.id] });
  await failed.fail();
  await failed.collect();
  await sql('update leasehold.jobs set lost_dependency = null where id = $1', [id]);
  await expectRefused(id);
});

test('a dependant that runs whatever happens can be retried', async () => {
  const failed = await dependency();
  const id = await api.enqueue(newQueue(), { dependsOn: [failed.id], onDependencyFailure: 'run' });
  await failed.fail();
  await act('cancel', id);
  await failed.collect();
  expect((await act('retry', id)).body.state).toBe('ready');
});

test('so can one whose dependency was retried, completed and collected while it stayed down', async () => {
  const [mended, queue] = [await dependency(), newQueue()];
  const id = await api.enqueue(queue, { dependsOn: [mended.id], uniqueKey: 'k' });
  await mended.fail();
  await api.enqueue(queue, { uniqueKey: 'k' });
  await act('retry', mended.id);
  await drain(api, mended.queue);
  await drain(api, queue);
  await mended.collect();
  expect((await act('retry', id)).body.state).toBe('ready');
});

test('a dependant that was cancelled by hand before its dependency failed cannot be retried', async () => {
  const failed = await dependency();
  const id = await api.enqueue(newQueue(), { dependsOn: [failed.id] });
  await act('cancel', id);
  await failed.fail();
  await failed.collect();
  await expectRefused(id);
});

test.each([0, 1])(
  'of two failed dependencies, number %i is purged and the other is retried',
  async (lost) => {
    const both = [await dependency(), await dependency()];
    const id = await api.enqueue(newQueue(), { dependsOn: both.map((each) => each.id) });
    for (const each of both) await each.fail();
    await both[lost].purge();
    await act('retry', both[1 - lost].id);
    expect((await api.job(id)).state).toBe('cancelled');
    await expectRefused(id);
  },
);

test("a parent's retry does not run a child whose failed dependency was collected", async () => {
  const [failed, queue] = [await dependency(), newQueue()];
  await failed.fail();
  const parent = await api.enqueue(queue);
  await api.complete((await api.claim(queue))[0], { children: [{ dependsOn: [failed.id] }] });
  await engine.settler.finish();
  await failed.collect();
  await act('retry', parent);
  expect(await api.claim(queue)).toEqual([]);
  expect((await api.job(parent)).state).toBe('failed');
});
