import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { startStack, temporaryFolder } from '../../support/index.ts';
import { CLONE, execute } from '../support/tools.ts';
import { installPackage } from './install.ts';

const { url, api } = await startStack();
const [project, traced] = [await temporaryFolder(), await temporaryFolder()];
await Promise.all([project, traced].map((project) => installPackage({ clone: CLONE, project })));
await execute(['npm', 'install', '--prefer-offline', '@opentelemetry/api@1'], { cwd: traced });

/** Runs a CommonJS script where `require` cannot load an ES module, as in Jest. */
const runScript = (script, cwd = project) =>
  execute([process.execPath, '--no-experimental-require-module', '-e', script], {
    cwd,
    env: { LEASEHOLD_URL: url },
  });

test.each([
  ['leasehold-client', 'index.ts', project],
  ['leasehold-client/testing', 'testing/index.ts', project],
  ['leasehold-client/tracing', 'tracing.ts', traced],
])('%s gives `import` and `require` the very same exports, all those of %s', async (name, source, cwd) => {
  const output = await runScript(
    `const required = require('${name}');
    import('${name}').then((imported) =>
      console.log(JSON.stringify(Object.keys(required).filter((key) => required[key] === imported[key]))));`,
    cwd,
  );
  const expected = await import(new URL(`../../../src/client/${source}`, import.meta.url).pathname);
  expect(JSON.parse(output).sort()).toEqual(Object.keys(expected).sort());
});

test('tracing names the peer that it lacks', async () => {
  await expect(runScript("require('leasehold-client/tracing')")).rejects.toThrow("'@opentelemetry/api'");
});

test('a worker that was imported knows a FailJob that was required', async () => {
  const id = await api.enqueue('mixed');
  await runScript(`const { FailJob } = require('leasehold-client');
    import('leasehold-client').then(({ Leasehold, Worker }) => {
      const worker = new Worker({
        client: new Leasehold(),
        queues: ['mixed'],
        handler() { throw new FailJob('no', { code: 'hopeless', retryable: false }); },
        onOutcome: () => worker.stop(),
      });
      return worker.run();
    });`);
  expect(await api.job(id)).toMatchObject({ state: 'failed', errors: [{ code: 'hopeless' }] });
});

test("a browser's bundle holds one copy, and enqueues with nothing of Node's", async () => {
  writeFileSync(join(project, 'required.cjs'), "exports.FailJob = require('leasehold-client').FailJob;");
  writeFileSync(
    join(project, 'page.js'),
    `import { FailJob, Leasehold } from 'leasehold-client';
    import required from './required.cjs';
    export const isOneCopy = FailJob === required.FailJob;
    export const enqueue = (url) => new Leasehold({ url }).enqueue('browser', { payload: 'hello' });`,
  );
  const lib = { entry: 'page.js', name: 'page', formats: ['iife'], fileName: 'page' };
  const [{ output }] = await build({ root: project, logLevel: 'warn', build: { lib, write: false } });

  const web = { fetch, URL, URLSearchParams, AbortController, AbortSignal, TextEncoder, crypto, performance };
  const page = runInNewContext(`${output[0].code}; page`, {
    ...web,
    setTimeout,
    clearTimeout,
    queueMicrotask,
  });
  expect(page.isOneCopy).toBe(true);
  expect(await api.job((await page.enqueue(url)).id)).toMatchObject({ payload: 'hello' });
});
