import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from './execute.ts';

const git = (cwd, ...args) => execute(['git', ...args], { cwd });

/** Makes `folder` a repository of the work tree's files, with nothing installed or built. */
export async function cloneWorkTree(folder) {
  const listed = await git('.', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of listed.split('\0').filter(existsSync)) cpSync(path, join(folder, path));
  await git(folder, 'init');
  await git(folder, 'add', '.');
  await git(folder, '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test');
}
