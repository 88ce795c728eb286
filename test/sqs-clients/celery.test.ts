import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, test } from 'vitest';
import { cleanUp, temporaryFolder, until } from '../support/index.ts';
import { PYTHON } from './install.ts';
import { AWKWARD, python, startSigned } from './support.ts';

function startWorker(env) {
  const worker = spawn(
    PYTHON,
    ['-m', 'celery', '--app=shop', 'worker', '--concurrency=2', '--loglevel=info'],
    {
      env: { ...process.env, ...env },
      // So that its pool can be killed with it.
      detached: true,
    },
  );
  let log = '';
  for (const stream of [worker.stdout, worker.stderr])
    stream.on('data', (text) => {
      log += text;
    });
  const closed = once(worker, 'close');
  cleanUp(async () => {
    if (worker.exitCode === null && worker.signalCode === null) process.kill(-worker.pid, 'SIGKILL');
    await closed;
  });
  onTestFailed(() => console.log(log));
  return () => log;
}

test('Celery runs tasks, countdowns and retries, and deletes each message', async () => {
  const { api, ...service } = await startSigned();
  const env = { ...service.env, RUNS: join(temporaryFolder(), 'runs') };
  await python(env, '-c', 'import shop; shop.order()');
  const log = startWorker(env);

  // Celery sends each retry as a new message.
  await until(async () => (await api.get('/v1/jobs?queue=celery&state=completed')).jobs.length === 7, {
    timeoutMs: 120_000,
  });
  expect((await api.get('/v1/jobs?queue=celery')).jobs).toHaveLength(7);
  const runs = readFileSync(env.RUNS, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(runs).toEqual(
    expect.arrayContaining([
      { text: AWKWARD, retries: 0, eta: false },
      { text: 'later', retries: 0, eta: true },
      { text: 'recovers', retries: 0, eta: false },
      { text: 'recovers', retries: 1, eta: true },
      { text: 'gives up', retries: 0, eta: false },
      { text: 'gives up', retries: 1, eta: true },
      { text: 'gives up', retries: 2, eta: true },
    ]),
  );
  expect(runs).toHaveLength(7);
  expect(log()).not.toMatch(/CRITICAL|Connection to broker lost/);
});
