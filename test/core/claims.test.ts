import { expect, test } from 'vitest';
import { startStack, until } from '../support/index.ts';
import { idsOf, newQueue, times } from '../support/scenes.ts';

const { api, engine } = await startStack();
const leaseOf = ({ id, leaseToken }) => ({ id, leaseToken });

test('large claims that arrive together get every job once, each in order and with its own token', async () => {
  const queue = newQueue();
  const ids = await api.enqueueAll(
    queue,
    times(3500, () => ({})),
  );
  const answers = await Promise.all(times(5, () => api.claim(queue, { maxJobs: 1000 })));
  const byId = (a, b) => a - b;
  for (const jobs of answers) expect(idsOf(jobs)).toEqual(idsOf(jobs).toSorted(byId));
  expect(idsOf(answers.flat()).toSorted(byId)).toEqual(ids);
  expect(new Set(answers.flat().map((job) => job.leaseToken)).size).toBe(3500);
});

test('no text of a job is taken for the end of a field', async () => {
  const queue = newQueue();
  const text = 'a\x01"b\\';
  const job = { type: text, group: text, payload: text, metadata: { [text]: text } };
  await api.enqueueAll(queue, [job, { group: text, payload: '' }]);
  const [first, second] = await api.claim(queue, { maxJobs: 2 });
  expect([first, second]).toMatchObject([job, { type: null, payload: '', metadata: null, checkpoint: null }]);
  await api.release(first, { checkpoint: text });
  expect(await api.claim(queue)).toMatchObject([{ ...job, checkpoint: text }]);
});

test.each([{ concurrency: 1 }, { groupConcurrency: 1 }, { groupOrdered: true }])(
  'a claim gets the slot that its own completion frees under %j',
  async (limit) => {
    const queue = newQueue();
    await api.patch(`/v1/queues/${queue}`, limit);
    const ids = await api.enqueueAll(queue, [{ group: 'a' }, { group: 'a' }]);
    const complete = (await api.claim(queue)).map(leaseOf);
    expect(await api.claim(queue)).toEqual([]);
    expect(idsOf(await api.claim(queue, { complete }))).toEqual([ids[1]]);
  },
);

test('a claim sees the children that its own completion makes', async () => {
  const queue = newQueue();
  await api.enqueueAll(queue, [{}, {}]);
  const [parent] = await api.claim(queue);
  const complete = [{ ...leaseOf(parent), children: [{ priority: 1, type: 'child' }] }];
  expect(await api.claim(queue, { complete })).toMatchObject([{ type: 'child' }]);
});

test('a repeated claimId does not bring back a job that the same call completes', async () => {
  const queue = newQueue();
  const ids = await api.enqueueAll(queue, [{}, {}]);
  const complete = (await api.claim(queue, { claimId: queue })).map(leaseOf);
  expect(idsOf(await api.claim(queue, { claimId: queue, complete }))).toEqual([ids[1]]);
});

test('a repeat ends a first try that still waits, so that no job goes to a caller who has left', async () => {
  const queue = newQueue();
  const request = { claimId: queue, waitSeconds: 55 };
  const first = api.claim(queue, request);
  await until(() => engine.dispatcher.queue(queue).waiting.first(1).length === 1);

  const repeat = api.claim(queue, request);
  await until(() => Promise.race([first, undefined]));
  const id = await api.enqueue(queue);
  expect([await first, idsOf(await repeat)]).toEqual([[], [id]]);
});

test('two tries of one claim that overlap lease no more than one would', async () => {
  const queue = newQueue();
  await api.enqueueAll(
    queue,
    times(200, () => ({})),
  );
  for (let round = 1; round <= 20; round++) {
    const tries = times(2, () => api.claim(queue, { claimId: `${queue}-${round}`, maxJobs: 5 }));
    expect(new Set(idsOf((await Promise.all(tries)).flat())).size).toBe(5);
    expect((await api.get(`/v1/queues/${queue}`)).counts).toMatchObject({ running: 5 * round });
  }
});

test('a claim for no jobs that completes none is refused', async () => {
  const { status, body } = await api.send('POST', '/v1/claim', { queues: [newQueue()], maxJobs: 0 });
  expect([status, body.detail]).toEqual([
    400,
    'maxJobs may be 0 only together with complete. Ask for at least 1.',
  ]);
});
