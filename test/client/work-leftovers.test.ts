import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Family, originOf } from '../../src/cli/work/processes/family.ts';
import { catchUpUntil, startStack, temporaryFolder, until } from '../support/index.ts';
import { describeLinux, isAlive, killAfterwards, startScriptWorker } from './work-scene.ts';

const stack = await startStack({ steered: true });
const { api, clock, maintenance } = stack;

/** Ways to leave a process behind. Each puts `$child` where it is hard to find. */
const LEFTOVERS = {
  background: 'sh -c "$child" &',
  deaf: '(trap "" TERM; exec sh -c "$child") &',
  'bare environment': '(env -i sh -c "$child" >/dev/null 2>&1 &)',
  'own group': `bash -c 'set -m; env -i sh -c "$0" &' "$child" >/dev/null 2>&1`,
  daemon: 'setsid -f sh -c "$child" >/dev/null 2>&1',
  'bare child of a daemon': `setsid -f sh -c 'env -i setsid sh -c "$0"; :' "$child" >/dev/null 2>&1`,
  'bare daemon that holds the pipes': 'env -i setsid -f sh -c "$child"',
};

/** Starts a job that leaves one of each behind, and then waits: SIGUSR1 makes it succeed, and SIGUSR2 fail. */
async function litter(worker, options = {}) {
  const folder = await temporaryFolder();
  const starts = Object.values(LEFTOVERS).map(
    (start, index) => `child='echo $$ >${folder}/${index}; exec sleep 600'\n${start}`,
  );
  const script = [...starts, "sleep 600 & trap 'kill $!; exit 0' USR1; trap 'exit 1' USR2; say pid $$; wait"];
  const id = await worker.enqueue(script.join('\n'), options);
  const pids = { command: killAfterwards(await worker.said(id, 'pid')) };
  for (const [index, name] of Object.keys(LEFTOVERS).entries()) {
    pids[name] = killAfterwards(await until(() => readFileSync(join(folder, String(index)), 'utf8')));
  }
  const living = () => Object.keys(pids).filter((name) => isAlive(pids[name]));
  expect(living()).toEqual(Object.keys(pids));
  return { id, pid: pids.command, living };
}

describeLinux('what a command leaves behind', () => {
  const flags = ['--concurrency', '2', '--lease', '1h', '--heartbeat', '50ms'];
  const worker = startScriptWorker(stack, [...flags, '--kill-after', '0.2']);

  test.each([
    ['failure', 'failed', ({ pid }) => process.kill(pid, 'SIGUSR2')],
    ['a kill', 'failed', ({ pid }) => process.kill(pid, 'SIGKILL')],
    ['a cancel', 'released', ({ id }) => api.post(`/v1/jobs/${id}/cancel`)],
    ['a time-out', 'lost', () => clock.advance(601)],
  ])('has gone before %s is reported', async (_, outcome, cause) => {
    const job = await litter(worker, { timeoutSeconds: 600 });
    await cause(job);
    expect(await worker.outcome(job.id)).toBe(outcome);
    expect(job.living()).toEqual([]);
  });

  test('stays after a success, also when a later job fails', async () => {
    const job = await litter(worker);
    process.kill(job.pid, 'SIGUSR1');
    expect(await worker.outcome(job.id)).toBe('completed');
    expect(await worker.outcome(await worker.enqueue('exit 1'))).toBe('failed');
    expect(job.living()).toEqual(Object.keys(LEFTOVERS));
  });

  test('is not a stranger that was given the id of a command that has ended', async () => {
    const stranger = killAfterwards(spawn('sleep', ['600'], { detached: true }).pid);
    const { startedAt } = originOf(stranger, 'mark');
    await new Family({ pid: stranger, startedAt: startedAt - 1, marks: [] }).end(0);
    expect(isAlive(stranger)).toBe(true);
  });

  test('is told apart from what a neighbour or a stranger has started since', async () => {
    const first = await litter(worker);
    const neighbour = await litter(worker);
    const stranger = killAfterwards(spawn('sleep', ['600'], { env: {}, detached: true }).pid);
    const before = neighbour.living();

    process.kill(first.pid, 'SIGUSR2');
    await worker.outcome(first.id);
    expect(neighbour.living()).toEqual(before);
    expect(isAlive(stranger)).toBe(true);
  });

  test('is found even while it is still forking away', async () => {
    const seconds = `600.${process.pid}`;
    const script = `setsid -f setsid -f setsid -f sleep ${seconds} >/dev/null 2>&1 </dev/null; exit 1`;
    const ids = await Promise.all(Array.from({ length: 10 }, () => worker.enqueue(script)));
    for (const id of ids) expect(await worker.outcome(id)).toBe('failed');

    const list = execFileSync('ps', ['-eo', 'pid=,args='], { encoding: 'utf8' }).split('\n');
    const left = list.filter((line) => line.endsWith(`sleep ${seconds}`));
    expect(left.map((line) => killAfterwards(Number.parseInt(line, 10)))).toEqual([]);
  });

  test('may first pass on the last of the output', async () => {
    const id = await worker.enqueue('(while kill -0 $$ 2>/dev/null; do :; done; echo late) &');
    await worker.outcome(id);
    expect(await api.job(id)).toMatchObject({ result: 'late' });
  });

  test('is killed at once when the retry comes to the same worker', async () => {
    const patient = startScriptWorker(stack, [...flags, '--kill-after', '1h', '--poll-interval', '50ms']);
    const file = join(await temporaryFolder(), 'pid');
    const script = `if [ $LEASEHOLD_JOB_ATTEMPT = 1 ]
      then trap '' TERM; echo $$ >${file}; say pid $$; exec sleep 600
      else grep -s '^State:.[^ZX]' /proc/$(cat ${file})/status || echo alone; fi`;
    const id = await patient.enqueue(script, {
      maxAttempts: 2,
      timeoutSeconds: 600,
      retry: { baseSeconds: 0 },
    });
    killAfterwards(await patient.said(id, 'pid'));
    await clock.advance(601);
    await catchUpUntil(maintenance, async () => (await api.job(id)).errors.length > 0);

    expect(await patient.outcome(id, 2)).toBe('completed');
    expect(await api.job(id)).toMatchObject({ result: 'alone' });
    await patient.logs(new RegExp(`\\b${id}\\b.*lost its lease`));
  });

  test("is ended when the worker's whole group is killed, even after its first guard was", async () => {
    const doomed = startScriptWorker(stack, flags, { through: ['setsid'] });
    const first = await litter(doomed);
    const guard = execFileSync('pgrep', ['-P', String(doomed.child.pid), '-f', 'guard-main']);
    process.kill(Number(guard), 'SIGKILL');
    await until(() => !readdirSync('/proc').includes(String(Number(guard))));
    const second = await litter(doomed);

    process.kill(-doomed.child.pid, 'SIGKILL');
    await expect.poll(() => [...first.living(), ...second.living()], { timeout: 30_000 }).toEqual([]);
  });
});
