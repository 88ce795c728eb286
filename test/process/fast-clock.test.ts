import { expect, test } from 'vitest';
import { createDatabase, describePostgres, spawnServe, until } from '../support/index.ts';

describePostgres('an instance whose clock is five minutes fast, in another zone', () => {
  test('runs and expires nothing early', async () => {
    const { serviceUrl, clock } = await createDatabase();
    const { api, output } = await spawnServe({
      DATABASE_URL: serviceUrl,
      TZ: 'Pacific/Chatham',
      NODE_OPTIONS: `--import ${new URL('fast-clock.js', import.meta.url)}`,
    });
    const secondsAhead = async (time) => (new Date(time) - (await clock.now())) / 1000;
    await api.send('GET', '/v1/jobs/0');
    const firstLog = await until(() => JSON.parse(output.stdout.split('\n')[0]));
    expect(await secondsAhead(firstLog.time)).toBeGreaterThan(200);

    await api.enqueue('later', { delaySeconds: 200 });
    await api.enqueue('later', { runAt: new Date((await clock.now()).getTime() + 200_000).toISOString() });
    const schedule = await api.put('/v1/schedules/often', { everySeconds: 200, job: { queue: 'later' } });
    await api.enqueue('now', { timeoutSeconds: 200 });
    const [job] = await api.claim('now', { leaseSeconds: 200 });
    for (const time of [job.leaseExpiresAt, job.timeoutAt, schedule.nextRuns[0]]) {
      expect(time).toMatch(/Z$/);
      expect(await secondsAhead(time)).toBeLessThanOrEqual(200);
    }

    // Once a short delay, a short lease and a tick have been dealt with, maintenance has seen the long ones too.
    await api.enqueue('soon', { delaySeconds: 0.1 });
    await api.put('/v1/schedules/soon', { everySeconds: 1, job: { queue: 'ticks' } });
    expect(await api.claim('soon', { waitSeconds: 30, leaseSeconds: 1 })).toHaveLength(1);
    expect(await api.claim('soon', { waitSeconds: 30 })).toMatchObject([{ attempt: 2 }]);
    expect(await api.claim('ticks', { waitSeconds: 30 })).toHaveLength(1);

    expect(await api.claim(['later', 'now'])).toEqual([]);
    expect(await api.complete(job)).toMatchObject({ state: 'completed' });
  });
});
