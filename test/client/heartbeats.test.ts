import { expect, test } from 'vitest';
import { advance, idsOf, scriptedWorker, settle } from './scripted.ts';

const beats = (sent) => sent('heartbeat').map(({ at, body }) => [at, idsOf(body.jobs)]);

test('all leases are renewed in one call, every third of a lease, until their jobs end', async () => {
  const { give, finish, sent } = await scriptedWorker({ concurrency: 3 });
  await give(3, { leaseSeconds: 6 });
  await advance(2500);
  await finish(2);
  await advance(2000);
  await finish(1, 3);
  await advance(10_000);
  expect(beats(sent)).toEqual([
    [2000, [1, 2, 3]],
    [4000, [1, 3]],
  ]);
});

test('a job with a shorter lease brings the heartbeat forward', async () => {
  const { give, sent } = await scriptedWorker({ concurrency: 2 });
  await give(1, { leaseSeconds: 300 });
  await give(1, { leaseSeconds: 3 });
  await advance(1500);
  expect(beats(sent)).toEqual([[1000, [1, 2]]]);
});

test('the service is asked about a job just after its timeout', async () => {
  const { give, sent } = await scriptedWorker();
  await give(1, { timeoutAt: new Date(Date.now() + 2000).toISOString() });
  await advance(9000);
  expect(beats(sent)).toEqual([[3200, [1]]]);
});

test('only the latest progress is sent, once', async () => {
  const { give, running, sent } = await scriptedWorker();
  await give(1);
  for (const done of [1, 2, 3]) running.get('1').context.progress({ done });
  await advance(11_000);
  expect(sent('heartbeat').map(({ at, body }) => [at, body.jobs[0].progress])).toEqual([
    [500, { done: 3 }],
    [10_500, undefined],
  ]);
});

test('checkpoints of one job go in order, each in a call of its own', async () => {
  const { give, running, sent } = await scriptedWorker();
  await give(1);
  const { checkpoint } = running.get('1').context;
  await Promise.all([checkpoint(1), checkpoint(2)]);
  expect(sent('heartbeat').map(({ body }) => body.jobs.map((job) => job.checkpoint))).toEqual([[1], [2]]);
});

test('a silent connection is given up in time to save the lease, and the handler runs on', async () => {
  const { give, running, sent } = await scriptedWorker({ manual: ['heartbeat'] });
  await give(1);
  await advance(21_000);
  expect(sent('heartbeat').map(({ signal }) => signal.aborted)).toEqual([true, false]);
  expect(running.get('1').context.signal.aborted).toBe(false);
});

test('a lost lease aborts its own job alone, which keeps its slot until it returns and reports nothing', async () => {
  const { give, finish, running, sent, claims } = await scriptedWorker({
    concurrency: 2,
    manual: ['heartbeat'],
  });
  await give(2);
  await advance(10_000);
  await sent('heartbeat')[0].answer({
    results: [
      { id: '1', ok: false, code: 'lease_lost' },
      { id: '2', ok: true },
    ],
  });

  expect([...running.values()].map(({ context }) => context.signal.reason?.code)).toEqual([
    'lease_lost',
    undefined,
  ]);
  await expect(running.get('1').context.checkpoint(1)).rejects.toMatchObject({ code: 'lease_lost' });
  expect(claims()).toHaveLength(1);

  await finish(1);
  expect(claims()[1].body.complete).toBeUndefined();
  expect(sent('complete')).toEqual([]);
});

test('a prefetched job that is cancelled while it waits never starts', async () => {
  const { give, finish, running, sent } = await scriptedWorker({ prefetch: 1, manual: ['heartbeat'] });
  await give(2);
  await advance(10_000);
  await sent('heartbeat')[0].answer({
    results: [
      { id: '1', ok: true },
      { id: '2', ok: true, cancelRequested: true },
    ],
  });
  await finish(1);
  await settle();
  expect([...running.keys()]).toEqual(['1']);
  expect(idsOf(sent('release')[0].body.jobs)).toEqual([2]);
});
