import { lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { CLONE, execute } from '../support/tools.ts';

test("the README's command installs one package from a fresh clone, and the clone may then go", async () => {
  const [clone, cwd] = [join(await temporaryFolder(), 'my clone'), await temporaryFolder()];
  await execute(['git', 'clone', '--quiet', CLONE, clone]);
  writeFileSync(join(cwd, 'package.json'), '{}');
  const [{ text }] = codeBlocks('sdks/node/README.md', 'leasehold-client');

  // As in an image for production, where npm leaves development tools out.
  const env = { NODE_ENV: 'production' };
  await execute(['sh', '-c', text.replace('/path/to/leasehold', `'${clone}'`)], { cwd, env });
  const changes = await execute(['git', 'status', '--short', '--ignored'], { cwd: clone });
  expect(changes).toBe('!! sdks/node/dist/\n');

  rmSync(clone, { recursive: true });
  await execute(['npm', 'ci', '--offline'], { cwd });
  expect(readdirSync(join(cwd, 'node_modules'))).toEqual(['.package-lock.json', 'leasehold-client']);
  expect(lstatSync(join(cwd, 'node_modules/leasehold-client')).isDirectory()).toBe(true);
  const type = await execute([process.execPath, '-p', "typeof require('leasehold-client').Worker"], { cwd });
  expect(type).toBe('function\n');
});
