import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLONE, execute, folderOf } from '../support/tools.ts';

export const SDK = join(CLONE, 'sdks/go');

export const go = (cwd, ...args) => execute(['go', ...args], { cwd });

/** Its path is the same in every run, so that Go's build cache serves it. */
export function emptyFolder(name) {
  const folder = join(folderOf('go'), name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}
