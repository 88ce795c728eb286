import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const git = (cwd, ...args) => promisify(execFile)('git', args, { cwd, maxBuffer: 2 ** 26 });

/** Makes `folder` a repository of the work tree's files, with nothing installed or built. */
export async function cloneWorkTree(folder) {
  const { stdout } = await git('.', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of stdout.split('\0').filter(existsSync)) cpSync(path, join(folder, path));
  await git(folder, 'init');
  await git(folder, 'add', '.');
  await git(folder, '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test');
}
