import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delivery, SECRET } from '../../client/deliveries.ts';
import { spawnLeasehold, startStack, temporaryFolder } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { CLONE, execute, folderOf } from '../support/tools.ts';
import { pythonIn, urlOf } from './language.ts';

const PYTHON = pythonIn(folderOf('python'));
const FIRST_RELEASE = 'c1242d2';

const blocksOf = (heading) => codeBlocks('docs/python.md', heading).map(({ text }) => text);

test('the Python quick start runs as written, and so do the examples after it', async () => {
  const { api, url } = await startStack();
  const options = { cwd: temporaryFolder(), env: { LEASEHOLD_URL: url } };
  const save = (name, text) => writeFileSync(join(options.cwd, name), text);
  const [install, program, run] = blocksOf('Quick start');
  save('welcome.py', program);
  await execute(['bash', '-ec', install.replace('REPOSITORY_URL', urlOf(CLONE))], options);
  expect(await execute(['bash', '-ec', run], options)).toBe('Sent to ada@example.com\n');

  const [testOfWelcome, testOfRefunds] = blocksOf('Testing');
  save('test_welcome.py', testOfWelcome);
  save('refunds.py', blocksOf('Steps')[0]);
  save('test_refunds.py', testOfRefunds);
  expect(await execute([PYTHON, '-m', 'pytest', '--quiet'], options)).toContain('2 passed');

  save(
    'others.py',
    ['Batch handlers', 'Middleware', 'Tracing', 'The generated client', 'Finding, following and erasing']
      .flatMap(blocksOf)
      .join('\n'),
  );
  await execute([PYTHON, 'others.py'], options);
  expect(await api.get('/v1/queues/emails')).toMatchObject({ concurrency: 5 });

  save('pushed.py', blocksOf('Pushed jobs')[0]);
  const { headers, body } = delivery({ type: 'welcome', payload: { to: 'bo' } });
  const call =
    'import json, pushed, sys; print(json.dumps(pushed.lambda_handler(json.loads(sys.argv[1]), None)))';
  const answer = await execute([PYTHON, '-c', call, JSON.stringify({ headers, body })], {
    ...options,
    env: { PUSH_SECRET: SECRET },
  });
  expect(JSON.parse(answer)).toMatchObject({ statusCode: 200, body: '"Sent to bo"' });

  const cache = `--cache-dir=${join(folderOf('python'), 'mypy-of-a-user')}`;
  await execute(
    [PYTHON, '-m', 'mypy', '--strict', cache, 'test_welcome.py', 'test_refunds.py', 'others.py', 'pushed.py'],
    options,
  );
});

test("the first release's Python programs run unchanged", async () => {
  const { api, url } = await startStack();
  const [folder, env] = [temporaryFolder(), { LEASEHOLD_URL: url }];
  async function released(path) {
    const copy = join(folder, path.split('/').at(-1));
    writeFileSync(copy, await execute(['git', 'show', `${FIRST_RELEASE}:${path}`]));
    return [PYTHON, copy];
  }
  const finished = async (queue, job) => api.get(`/v1/jobs/${await api.enqueue(queue, job)}?waitSeconds=50`);

  const roundTrip = await execute(await released('test/sdks/programs/python/round_trip.py'), { env });
  expect(JSON.parse(roundTrip)).toMatchObject({ state: 'completed', conflict: { code: 'lease_lost' } });

  const settings = JSON.stringify({ queue: 'work', concurrency: 2, grace: 1 });
  const workers = [
    spawnLeasehold(['async', settings], {
      command: await released('test/sdks/programs/python/worker.py'),
      env,
    }),
    spawnLeasehold([], { command: await released('examples/polyglot/python/count_words.py'), env }),
  ];
  expect(await finished('words', { type: 'count', payload: { line: 'a b' } })).toMatchObject({
    result: { words: 2 },
  });
  expect(await finished('work', { type: 'split', payload: [1, 2] })).toMatchObject({
    children: { completed: 2 },
  });
  const download = { type: 'download', payload: { url: `${url}/healthz` } };
  expect(await finished('work', download)).toMatchObject({ result: { status: 'ok' } });
  const codes = { reject: 'bad_input', crash: 'SystemExit', 'not-json': 'invalid_request' };
  for (const [type, code] of Object.entries(codes)) {
    expect((await finished('work', { type, maxAttempts: 1 })).errors).toMatchObject([{ code }]);
  }
  for (const worker of workers) expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
});
