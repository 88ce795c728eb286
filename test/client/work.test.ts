import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { JsonText, Leasehold } from '../../src/client/index.ts';
import { spawnLeasehold, startStack, temporaryFolder, until } from '../support/index.ts';

const { url, api } = await startStack();
const client = new Leasehold({ url });

function work(queue, flags, command) {
  return spawnLeasehold(['work', '--queue', queue, ...flags, '--', ...command], {
    env: { LEASEHOLD_URL: url },
  });
}

/** One program with a behaviour for each job type, so that most tests share a worker. */
const SCRIPT = `case "$LEASEHOLD_JOB_TYPE" in
  echo) cat ;;
  env*) printf '%s|' "$LEASEHOLD_JOB_ID" "$LEASEHOLD_JOB_TYPE" "$LEASEHOLD_JOB_ATTEMPT" "$0" ;;
  fail) head -c 100000 /dev/zero | tr '\\0' x >&2; echo ' the last words' >&2; exit 3 ;;
  crash) kill -KILL $$ ;;
  flood) head -c 50000000 /dev/zero | tr '\\0' x ;;
  daemon) (while printf ' ' && sleep 0.2; do :; done) & echo 1 ;;
  polite) trap 'echo "$LEASEHOLD_JOB_ID got TERM" >&2; exit 1' TERM; sleep 600 & echo "$LEASEHOLD_JOB_ID waits" >&2; wait ;;
  stubborn) trap '' TERM; echo "$LEASEHOLD_JOB_ID waits" >&2; sleep 600 ;;
esac`;
const FLAGS = ['--concurrency', '2', '--heartbeat', '50ms', '--kill-after', '0.5'];

async function waiting(worker, queue, type) {
  const id = await api.enqueue(queue, { type, maxAttempts: 1 });
  await until(() => worker.output.stderr.includes(`${id} waits`));
  return id;
}

describe('each job runs the command', () => {
  const worker = work('shared', FLAGS, ['sh', '-c', SCRIPT, '$HOME; *']);
  const run = async (job) =>
    client.jobs.wait((await client.enqueue('shared', { maxAttempts: 1, ...job })).id, { json: 'text' });

  test('a payload goes in and a result comes out, byte for byte', async () => {
    const text = `{"zz": 9007199254740993, "1": "\\u0000é${'x'.repeat(500_000)}"}`;
    expect((await run({ type: 'echo', payload: new JsonText(text) })).result.text).toBe(text);
  });

  test('the job is in the environment, no shell reads the arguments, and input may go unread', async () => {
    const type = 'env $(exit 1) "é';
    const { id, result } = await run({ type, payload: 'x'.repeat(500_000) });
    expect(result.parse()).toBe(`${id}|${type}|1|$HOME; *|`);
  });

  test('a non-zero exit fails the job with the end of standard error', async () => {
    const [error] = (await run({ type: 'fail' })).errors;
    expect(error.code).toBe('exit_3');
    expect(error.message).toMatch(/^Exited with 3: …x{1000,2000} the last words$/);
  });

  test('so does a signal', async () => {
    expect((await run({ type: 'crash' })).errors).toMatchObject([{ code: 'SIGKILL' }]);
  });

  test('a flood of output is cut', async () => {
    expect((await run({ type: 'flood' })).result.parse()).toMatchObject({
      truncated: true,
      bytes: 50_000_000,
    });
  });

  test('a process left behind does not hold the job up', async () => {
    expect((await run({ type: 'daemon' })).result.text).toBe('1');
  });

  test('a cancel arrives as SIGTERM, and then as SIGKILL', async () => {
    const ids = [await waiting(worker, 'shared', 'polite'), await waiting(worker, 'shared', 'stubborn')];
    for (const id of ids) await client.jobs.cancel(id);
    for (const id of ids)
      expect(await client.jobs.wait(id)).toMatchObject({ state: 'cancelled', errors: [] });
    await until(() => worker.output.stderr.includes(`${ids[0]} got TERM`));
  });
});

test('a shutdown is passed on, and the jobs go back with their attempts', async () => {
  const worker = work('stopping', [...FLAGS, '--grace', '0'], ['sh', '-c', SCRIPT]);
  const ids = [await waiting(worker, 'stopping', 'polite'), await waiting(worker, 'stopping', 'stubborn')];
  const { code, stderr } = await worker.kill('SIGTERM');

  expect(code).toBe(0);
  expect(stderr).toContain(`${ids[0]} got TERM`);
  expect((await api.claim('stopping', { maxJobs: 2 })).map(({ attempt }) => attempt)).toEqual([1, 1]);
});

test('a command that cannot be started stops the worker and costs no attempt', async () => {
  const script = join(await temporaryFolder(), 'saved-on-windows.sh');
  writeFileSync(script, '#!/bin/sh\r\necho hello\r\n', { mode: 0o755 });
  const id = await api.enqueue('broken', { maxAttempts: 1 });
  const [missing, crlf] = await Promise.all([
    work('broken', [], ['no-such-program']).exited,
    work('broken', [], [script]).exited,
  ]);

  expect(missing).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"no-such-program" is not an executable'),
  });
  expect(crlf).toMatchObject({ code: 1, stderr: expect.stringContaining('CRLF') });
  expect(await api.claim('broken', { waitSeconds: 30 })).toMatchObject([{ id, attempt: 1 }]);
});
