import { expect, test } from 'vitest';
import { startTap } from '../sdks/support/tap.ts';
import { apiAt, freePort, startStack, until } from '../support/index.ts';
import { startScriptWorker } from './work-scene.ts';

const stack = await startStack({ steered: true });
const { api } = stack;

test.each([
  [[], { maxJobs: 1, waitSeconds: 30 }],
  [['--capacity', '10', '--max-cost', '15'], { maxJobs: 1000, capacity: 10, maxCost: 15 }],
  [
    ['--concurrency', '2', '--prefetch', '3', '--wait', '7s', '--cooldown', '1ms'],
    { maxJobs: 5, waitSeconds: 7 },
  ],
])('with %j a claim asks for %j', async (flags, claim) => {
  const tap = await startTap(stack.url);
  startScriptWorker({ api, url: tap.url }, flags);
  // Only a claim that follows an empty answer waits.
  expect(await until(() => tap.of('claim')[1].body)).toMatchObject(claim);
});

test.each([
  [['--prefetch', '1', '--capacity', '5'], '--prefetch cannot be used with --capacity'],
  [['--health-host', '127.0.0.1'], '--health-host needs --health-port'],
  [['--capacity', '1.5'], 'must be a whole number'],
])('%j is refused', async (flags, reason) => {
  const { code, stderr } = await startScriptWorker(stack, flags).exited;
  expect(code).toBeGreaterThan(0);
  expect(stderr).toContain(reason);
});

test('the health check counts running commands, and a port in use is a plain error', async () => {
  const port = await freePort();
  const flags = ['--health-port', String(port), '--health-host', '127.0.0.1'];
  const worker = startScriptWorker(stack, flags);
  const id = await worker.enqueue('say cost $LEASEHOLD_JOB_COST; sleep 600', { cost: 7 });
  expect(await worker.said(id, 'cost')).toBe('7');
  expect(await apiAt(`http://127.0.0.1:${port}`).get('/')).toMatchObject({ ok: true, running: 1, stuck: 0 });

  const { code, stderr } = await startScriptWorker(stack, flags).exited;
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^leasehold: .*${port}.*\\n$`, 'm'));
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a command that is still there --stuck-after SIGKILL is called stuck', async () => {
  const worker = startScriptWorker(stack, [
    '--heartbeat',
    '50ms',
    '--kill-after',
    '0.1',
    '--stuck-after',
    '0',
  ]);
  const id = await worker.enqueue('trap "" TERM; say deaf; sleep 600');
  await worker.said(id, 'deaf');
  await api.post(`/v1/jobs/${id}/cancel`);
  expect((await worker.logs(/.*is stuck.*/))[0]).toMatch(new RegExp(`^leasehold: .*\\b${id}\\b`));
});
