import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack, temporaryFolder } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { CLONE, execute, folderOf } from '../support/tools.ts';
import { compile } from './project.ts';

const under = (heading) => codeBlocks('docs/typescript.md', heading).map(({ text }) => text);

test('the quick start runs as written', async () => {
  const { url } = await startStack();
  const [cwd, clone] = [await temporaryFolder(), await temporaryFolder()];
  // Packing builds in the clone, and other tests pack too.
  await execute(['git', 'clone', '--quiet', CLONE, clone]);
  const env = { LEASEHOLD_URL: url, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  const shell = (script) =>
    execute(['bash', '-ec', script.replace('/path/to/leasehold', clone)], { cwd, env });

  const [install, program, run] = under('Quick start');
  await shell(install);
  writeFileSync(join(cwd, 'main.mts'), program);
  expect(await shell(run)).toBe('sent to ada@example.com, who joined in 2030\n');
});

test("the page's examples compile, and its tests pass", async () => {
  const folder = join(folderOf('typescript'), 'examples');
  const program = under('Quick start')[1];
  const others = [
    'In a transaction',
    'The client',
    'The worker',
    'Steps',
    'Batch handlers',
    'Pushed jobs',
    'Middleware',
    'Tracing',
  ].flatMap(under);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'all.ts'),
    `import type { JobContext, Middleware, WorkerJob } from 'leasehold-client';
    import type { PoolClient } from 'pg';
    declare function writeRows(from: number, to: number): Promise<void>;
    ${[program, ...others].join('\n')}`,
  );
  writeFileSync(
    join(folder, 'testing.ts'),
    [program.split('const client')[0], ...under('Steps'), ...under('Testing')].join('\n'),
  );
  await compile(folder);
  expect(await execute([process.execPath, '--test-reporter=tap', join(folder, 'testing.js')])).toContain(
    '# pass 2',
  );
});
