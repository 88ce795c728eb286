import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnLeasehold, startStack, until } from '../../support/index.ts';
import { execute, folderOf, inRepository, NODE } from '../support/tools.ts';
import { PYTHON } from './language.ts';

const inExample = (path) => inRepository(`examples/polyglot/${path}`);

test('the polyglot example shares its jobs among Python, Go and shell workers', async () => {
  // The producer imports the built package, as a user's would.
  await execute([process.execPath, 'scripts/ready.js', 'build']);
  // Like the example's own service, this one has no key.
  const { url, engine } = await startStack();
  const start = (...command) => spawnLeasehold([], { command, env: { LEASEHOLD_URL: url } });
  const workers = [
    start(PYTHON, inExample('python/count_words.py')),
    start(join(folderOf('examples'), 'polyglot')),
    start(inRepository('sdks/shell/worker.sh'), 'words', inExample('count-words.sh')),
  ];
  // Each has one slot and a claim waiting, so each gets one of the first three jobs.
  await until(() => engine.dispatcher.waiting === 3);

  const producer = start(...NODE, inExample('producer.ts'));
  producer.child.stdin.end('one two three\r\n\n'.repeat(30));
  const { stdout, stderr } = await producer.exited;
  expect(stdout, stderr).toMatch(/^Go: \d+ words\nPython: \d+ words\nshell: \d+ words\ntotal: 90 words\n$/);

  const exits = await Promise.all(workers.map((worker) => worker.kill('SIGINT')));
  expect(exits).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }]);
});
