import { expect, it } from 'vitest';
import { until } from '../support/index.ts';
import { startSchedules } from './setting.ts';

const { api, instances, clock, put, get, runs } = await startSchedules({ instances: 2 });
const claimOne = async (queue) => (await api.claim(queue, { leaseSeconds: 3600 }))[0];
const run = (name, through = api) => through.send('POST', `/v1/schedules/${name}/run`);

it('skips ticks and refuses a run by hand until the last run has finished, children included', async () => {
  await put('fold');
  await clock.advance(60);
  const parent = await claimOne('fold');
  await clock.advance(60);
  await api.complete(parent, { children: [{ queue: 'parts' }] });
  await clock.advance(60);

  expect(await get('fold')).toMatchObject({ lastJobId: parent.id, skippedRuns: 2 });
  expect(await run('fold')).toMatchObject({ status: 409, body: { code: 'invalid_state' } });

  await api.complete(await claimOne('parts'));
  await until(async () => (await api.job(parent.id)).state === 'completed');
  await clock.advance(60);
  expect(await runs('fold')).toHaveLength(2);
  expect((await get('fold')).skippedRuns).toBe(2);
});

it('lets runs overlap when told to', async () => {
  await put('free', { overlap: 'allow' });
  await clock.advance(60);
  await clock.advance(60);
  expect((await run('free')).status).toBe(200);
  expect(await runs('free')).toHaveLength(3);
});

it('runs a paused schedule by hand, once, however many ask together', async () => {
  await put('manual', { paused: true });
  const answers = await Promise.all(Array.from({ length: 8 }, (_, n) => run('manual', instances[n % 2].api)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409, 409, 409]);
  expect(await get('manual')).toMatchObject({ paused: true, skippedRuns: 0 });
});

it('starts either the retry of an older run or a new run, never both', async () => {
  await put('raced', { paused: true });
  await run('raced');
  for (let round = 0; round < 10; round++) {
    const job = await claimOne('raced');
    await api.fail(job, { retryable: false });
    const answers = await Promise.all([
      api.send('POST', `/v1/jobs/${job.id}/retry`),
      run('raced', instances[1].api),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  }
});

it('brings back one run only, when several are retried in one call', async () => {
  await put('bulk', { paused: true });
  for (let round = 0; round < 3; round++) {
    await run('bulk');
    await api.fail(await claimOne('bulk'), { retryable: false });
  }
  expect(await api.post('/v1/queues/bulk/retry', { state: 'failed' })).toMatchObject({
    count: 1,
    skipped: 2,
  });
  expect(await api.claim('bulk', { maxJobs: 9 })).toHaveLength(1);
});
