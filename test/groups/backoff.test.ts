import { describe, expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, newQueue, secondsBetween, times } from '../support/scenes.ts';

const { api, instances, clock, sql } = await startStack({ instances: 2 });

describe('the rules', () => {
  const verdict = async (rule, failures, recent = '') =>
    (
      await sql('select * from leasehold.group_backoff($1, $2, $3)', [JSON.stringify(rule), failures, recent])
    )[0];
  const linear = { strategy: 'linear', baseSeconds: 10, maxSeconds: 35 };
  const exponential = { strategy: 'exponential', baseSeconds: 10, maxSeconds: 1000 };
  const byRate = { ...linear, afterFailures: 99, failureRate: { threshold: 0.3, window: 10 } };

  test.each([
    [linear, 1, '', 10],
    [linear, 3, '', 30],
    [linear, 4, '', 35],
    [exponential, 4, '', 80],
    [exponential, 2_000_000_000, '', 1000],
    [{ ...exponential, afterFailures: 3 }, 2, '', null],
    [{ ...exponential, afterFailures: 3 }, 3, '', 10],
    [{ strategy: 'none', baseSeconds: 10 }, 50, '', null],
    [byRate, 1, 'x...x', null],
    [byRate, 1, 'x.x.x', 10],
    [byRate, 1, 'x.x.x.x', 20],
  ])('%j after %i failures and outcomes "%s" waits %s', async (rule, failures, recent, seconds) => {
    expect(await verdict(rule, failures, recent)).toEqual({ wait_seconds: seconds, suspend: false });
  });

  test.each([
    [{}, 1, 0.5, 2],
    [{}, 4, 0, 12.8],
    [{}, 4, 1, 19.2],
    [{}, 10_000, 1, 3600],
    [{ strategy: 'fixed', baseSeconds: 7, jitter: 0 }, 9, 1, 7],
    [{ strategy: 'linear', baseSeconds: 7, jitter: 0 }, 9, 0, 63],
    [{ baseSeconds: 100, maxSeconds: 110, jitter: 1 }, 1, 1, 110],
    [{ jitter: Number.MIN_VALUE }, 1, 0.4, 2],
    [{ baseSeconds: Number.MIN_VALUE, jitter: 1 }, 1, 0.1, 0],
  ])(
    'a job with the retry policy %j, after attempt %i with luck %d, waits %d',
    async (policy, attempt, luck, seconds) => {
      const [row] = await sql('select leasehold.retry_delay($1, $2, $3) as retry_delay', [
        JSON.stringify(policy),
        attempt,
        luck,
      ]);
      expect(row.retry_delay).toBeCloseTo(seconds);
    },
  );
});

async function troubled(groupBackoff, job = {}) {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { groupBackoff });
  await api.enqueueAll(
    queue,
    times(20, () => ({ group: 'sick', maxAttempts: 1, ...job })),
  );
  const claim = (maxJobs = 1) => instances[1].api.claim(queue, { maxJobs });
  const group = () => api.get(`/v1/queues/${queue}/group?name=sick`);
  return { queue, claim, group, failOne: async () => api.fail((await claim())[0]) };
}

const doubling = { strategy: 'exponential', baseSeconds: 100, maxSeconds: 300 };

test('waits grow to the ceiling, one probe goes at a time, and a success ends it', async () => {
  const { queue, claim, group } = await troubled(doubling);
  let [probe] = await claim();
  for (const wait of [100, 200, 300, 300]) {
    await api.fail(probe);
    expect(secondsBetween((await api.job(probe.id)).finishedAt, (await group()).blockedUntil)).toBe(wait);
    await api.enqueueAll(queue, [{ group: 'well' }, {}]);
    await clock.advance(wait - 40);
    expect((await drain(api, queue)).map((job) => job.group).sort()).toEqual([null, 'well']);
    await clock.advance(41);
    const probes = [...(await claim(9)), ...(await api.claim(queue))];
    expect(probes).toHaveLength(1);
    [probe] = probes;
  }
  await api.complete(probe);
  expect(await group()).toMatchObject({ failures: 0, probing: false });
  expect(await claim(9)).toHaveLength(9);
});

test('expiries count; releases and cancels do not', async () => {
  const { claim, group } = await troubled(doubling);
  const [released, cancelled] = await claim(3);
  await api.release(released);
  await api.post(`/v1/jobs/${cancelled.id}/cancel`);
  await api.fail(cancelled);
  expect((await group()).failures).toBe(0);
  await clock.advance(31);
  expect((await group()).failures).toBe(1);
});

test('a group that fails every other time is caught by its failure rate', async () => {
  const { claim, failOne } = await troubled({
    ...doubling,
    afterFailures: 2,
    failureRate: { threshold: 0.5, window: 6 },
  });
  for (let round = 0; round < 2; round++) {
    await failOne();
    await api.complete((await claim())[0]);
  }
  await failOne();
  expect(await claim()).toEqual([]);
});

test('the wait grows while the share of failures stays high, and starts over once it has fallen', async () => {
  const failureRate = { threshold: 0.5, window: 3 };
  const rule = { strategy: 'linear', baseSeconds: 100, afterFailures: 99, failureRate };
  const { queue, claim, group } = await troubled(rule, { maxAttempts: 99, retry: { baseSeconds: 0 } });
  async function waitsAfter(outcomes) {
    const waits = [];
    for (const outcome of outcomes) {
      const [job] = await claim();
      await (outcome === 'x' ? api.fail(job) : api.complete(job));
      if (outcome !== 'x') continue;
      const { blockedUntil } = await group();
      waits.push(Math.max(0, secondsBetween((await api.job(job.id)).errors.at(-1).at, blockedUntil)));
      await clock.advance(1000);
    }
    return waits;
  }
  expect(await waitsAfter('x.x.x.xx.x')).toEqual([0, 100, 200, 300, 400, 500]);
  expect(await waitsAfter('..x.x.x')).toEqual([0, 100, 200]);
  await api.post(`/v1/queues/${queue}/group/reset?name=sick`);
  expect(await waitsAfter('x.x')).toEqual([0, 100]);
  await waitsAfter('...');
  expect(await sql('select recent from leasehold.groups where queue = $1', [queue])).toEqual([
    { recent: '' },
  ]);
});

test('a suspension outlasts any wait, until a reset', async () => {
  const { queue, claim, group, failOne } = await troubled({ suspendAfterFailures: 2 });
  await failOne();
  await failOne();
  await clock.advance(100_000);
  expect(await claim()).toEqual([]);
  expect((await group()).suspended).toBe(true);
  await api.post(`/v1/queues/${queue}/group/reset?name=sick`);
  expect(await claim(5)).toHaveLength(5);
});

test('a new groupVersion, even on a duplicate, sends a probe and keeps the count', async () => {
  const { queue, claim, group, failOne } = await troubled(
    { ...doubling, suspendAfterFailures: 1 },
    { groupVersion: '1' },
  );
  const sync = (groupVersion) => api.enqueue(queue, { group: 'sick', groupVersion, idempotencyKey: 'sync' });
  await failOne();
  await sync('1');
  expect(await claim()).toEqual([]);
  await sync('2');
  expect(await claim(5)).toHaveLength(1);
  expect(await group()).toMatchObject({ failures: 1, suspended: false });
});

test("an operator's block holds through enqueues of the same version", async () => {
  const { queue, claim } = await troubled({}, { groupVersion: '1' });
  const blockedUntil = new Date((await clock.now()).getTime() + 100_000).toISOString();
  await api.patch(`/v1/queues/${queue}/group?name=sick`, { blockedUntil });
  await api.enqueue(queue, { group: 'sick', groupVersion: '1' });
  expect(await claim()).toEqual([]);
  await clock.advance(101);
  expect(await claim()).toHaveLength(1);
});

test("a group's own rule replaces the queue's, and jobs without a group never back off", async () => {
  const { queue, claim, failOne } = await troubled(doubling);
  await api.patch(`/v1/queues/${queue}/group?name=sick`, { backoff: { strategy: 'none' } });
  await api.enqueueAll(
    queue,
    times(3, () => ({ maxAttempts: 1 })),
  );
  for (let round = 0; round < 4; round++) await failOne();
  expect(await claim(99)).toHaveLength(19);
});

test('failures are not counted while successes would not clear them', async () => {
  const { claim, group, failOne } = await troubled({ strategy: 'none' });
  await failOne();
  await api.complete((await claim())[0]);
  expect((await group()).failures).toBe(0);
});
