import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnLeasehold, startStack, temporaryFolder } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { startGate } from '../support/gate.ts';
import { execute, inRepository, NODE } from '../support/tools.ts';
import { TSC } from './project.ts';

const WORKER = 'test/sdks/programs/typescript/worker.ts';

test.each(['c1242d2', 'e0c42b3'])("the programs of %s compile and run on today's client", async (release) => {
  const root = await temporaryFolder();
  const archive = join(root, 'programs.tar');
  await execute(['git', 'archive', '--output', archive, release, 'examples', WORKER, 'docs/typescript.md']);
  await execute(['tar', '-xf', archive], { cwd: root });
  for (const path of ['package.json', 'tsconfig.json']) cpSync(inRepository(path), join(root, path));
  for (const path of ['src', 'node_modules']) symlinkSync(inRepository(path), join(root, path));
  const [opening] = codeBlocks(join(root, 'docs/typescript.md'), 'TypeScript client and worker');
  writeFileSync(join(root, 'examples/opening.ts'), `${opening.text}\nimport '../${WORKER}';`);
  await execute([TSC, '--project', join(root, 'examples'), '--noUncheckedIndexedAccess', 'false']);

  const { api, url } = await startStack();
  const gate = await startGate();
  const command = [...NODE, join(root, WORKER)];
  const worker = spawnLeasehold(['{"queue": "work"}'], { command, env: { LEASEHOLD_URL: url } });
  const id = await api.enqueue('work', gate.job('a'));
  (await gate.started('a')).finish();
  expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
  expect(await api.job(id)).toMatchObject({ state: 'completed' });
});
