import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { execute } from '../../support/execute.ts';
import { cleanUp, startStack, temporaryFolder } from '../../support/index.ts';
import { installed, PYTHON, source } from '../install.ts';
import { environment, python } from '../support.ts';
import { FAILURES } from './failures.ts';

/** The folder's other files test moto's own server, IAM, Lambda, CloudFormation and several accounts. */
const FILES = ['test_sqs.py', 'test_sqs_message_attributes.py'];

/** The tests sleep for forty seconds in all, so they are dealt out to several processes, with a service each. */
const SHARES = 3;

async function runShare(share) {
  // Some tests expect queue URLs to begin as those of moto's own server do. Nothing dials it.
  const { url } = await startStack({ publicUrl: 'http://localhost:5000' });
  const env = {
    ...environment(url),
    PYTHONPATH: `${source('python')}:${source('moto')}`,
    TEST_SERVER_MODE: 'true',
    TEST_SERVER_MODE_ENDPOINT: url,
    MOTO_CALL_RESET_API: 'false',
    SHARE: share,
    SHARES,
    OUTCOMES: join(temporaryFolder(), 'outcomes.json'),
  };
  const flags = ['--noconftest', '-p', 'harness', '-p', 'no:cacheprovider', '--color=no', '--tb=short'];
  const files = FILES.map((file) => `tests/test_sqs/${file}`);
  await execute([PYTHON, '-m', 'pytest', ...flags, ...files], { env, cwd: installed('moto') });
  return Object.entries(JSON.parse(readFileSync(env.OUTCOMES, 'utf8')));
}

test('moto’s tests pass, but for those that have a reason', async () => {
  const results = (await Promise.all(Array.from({ length: SHARES }, (_, share) => runShare(share)))).flat();
  const count = (file, wanted) =>
    results.filter(([name, { outcome }]) => name.startsWith(`${file}::`) && outcome === wanted).length;
  const counts = FILES.map((file) => ['passed', 'failed', 'skipped'].map((outcome) => count(file, outcome)));
  console.log(
    FILES.map((file, index) => `${file}, passed/failed/skipped: ${counts[index].join('/')}`).join('\n'),
  );

  const failed = results.filter(([, { outcome }]) => outcome === 'failed');
  const details = Object.fromEntries(failed.map(([name, { detail }]) => [name.split('::')[1], detail]));
  // A listed test must fail, and at the place that its reason is about.
  const listed = Object.entries(FAILURES).map(([name, { shows }]) => [name, expect.stringContaining(shows)]);
  expect(details).toEqual(Object.fromEntries(listed));
  expect(counts).toEqual([
    [145 - listed.length, listed.length, 14],
    [5, 0, 0],
  ]);
  expect(counts[0][0]).toBeGreaterThanOrEqual(130);
});

test('a Python client that is given another endpoint cannot reach it', async () => {
  const servers = [0, 1].map(() => createServer((_, response) => response.end('{}')).listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  for (const server of servers) cleanUp(() => server.close());
  const [ours, other] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  const list = (url) =>
    python(environment(ours), '-c', `import boto3; boto3.client("sqs", endpoint_url="${url}").list_queues()`);

  await list(ours);
  await expect(list(other)).rejects.toThrow("is not the test's endpoint");
});
