import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execute } from '../support/tools.ts';

const INPUTS = ['src/client', 'src/contract', 'sdks/node', 'tsconfig.json', 'package-lock.json'];
const tarballs = new Map();

/** Installs `leasehold-client` from the last commit of `clone`, as its README says, but packs it only once. */
export async function installPackage({ clone, project }) {
  if (!tarballs.has(clone)) tarballs.set(clone, pack(clone));
  const tarball = join(project, 'leasehold-client.tgz');
  await mkdir(project, { recursive: true });
  await copyFile(await tarballs.get(clone), tarball);
  if (!existsSync(join(project, 'package.json'))) await writeFile(join(project, 'package.json'), '{}\n');
  await execute(['npm', 'install', '--prefix', project, '--prefer-offline', '--no-audit', tarball]);
}

/** Other test processes find the tarball in the clone's .git, where it is no part of the clone's files. */
async function pack(clone) {
  const inputs = await execute(['git', '-C', clone, 'ls-tree', 'HEAD', ...INPUTS]);
  const tarball = join(clone, '.git', `${createHash('sha256').update(inputs).digest('hex')}.tgz`);
  if (existsSync(tarball)) return tarball;

  // In a copy, because another process may be building too.
  const copy = await mkdtemp(join(tmpdir(), 'leasehold-pack-'));
  try {
    await execute(['git', 'clone', '--quiet', clone, copy]);
    const output = await execute(['npm', 'pack', '--pack-destination', copy, join(copy, 'sdks/node')]);
    await copyFile(join(copy, output.trim().split('\n').at(-1)), `${tarball}.${process.pid}`);
    await rename(`${tarball}.${process.pid}`, tarball);
    return tarball;
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
