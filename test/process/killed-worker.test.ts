import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { cleanUp, describePostgres, startStack } from '../support/index.ts';
import { leaseCall, secondsBetween, startWaiting } from '../support/scenes.ts';

/** Claims a job, prints it, and works on it for ever. */
const WORKER = `
  const body = JSON.stringify({ queues: ['reports'], leaseSeconds: 600, workerId: 'worker' });
  const { jobs } = await (await fetch(process.argv[1] + '/v1/claim', { method: 'POST', body })).json();
  console.log(JSON.stringify(jobs[0]));
  process.stdin.resume();`;

describePostgres('a worker that is killed in mid-job', () => {
  test('has its job delivered through another instance when the lease ends, and its late calls refused', async () => {
    const { instances, clock } = await startStack({ instances: 2 });
    const [first, second] = instances;
    const id = await first.api.enqueue('reports', { payload: 'May' });
    const worker = spawn(process.execPath, ['--input-type=module', '-e', WORKER, first.url]);
    cleanUp(() => worker.kill('SIGKILL'));
    const lost = JSON.parse(await once(worker.stdout, 'data'));

    const waiting = await startWaiting(second, 'reports', { workerId: 'worker' });
    worker.kill('SIGKILL');
    await once(worker, 'exit');
    // The last half second passes by itself, so that it is the instances' own timers that reclaim the job.
    await clock.set(new Date(Date.parse(lost.leaseExpiresAt) - 500));

    const [job] = await waiting.jobs;
    expect(job).toMatchObject({ id, payload: 'May', attempt: 2 });
    const { errors } = await second.api.job(id);
    expect(errors).toMatchObject([{ attempt: 1, code: 'lease_expired' }]);
    expect(secondsBetween(lost.leaseExpiresAt, errors[0].at)).toBeGreaterThanOrEqual(0);
    for (const [verb, fields] of [['heartbeat'], ['fail', { error: { message: 'Late' } }], ['complete']]) {
      const { status, body } = await leaseCall(first.api, verb, lost, fields);
      expect([status, body.code]).toEqual([409, 'lease_lost']);
    }
    expect(await second.api.complete(job)).toMatchObject({ state: 'completed' });
  });
});
