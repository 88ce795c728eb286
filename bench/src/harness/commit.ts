import { spawnSync } from 'node:child_process';
import { BENCH_FOLDER } from './environment.ts';

/** The manual is left out: it is not measured, and `report` writes to it between runs. */
const MEASURED = [':/', ':(top,exclude)*.md', ':(top,exclude)docs'];

function git(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: BENCH_FOLDER, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

export const headCommit = (): string => git('rev-parse', '--short', 'HEAD') ?? 'unknown';

/** Whether a build's name is a commit and nothing more. */
export const isCleanCommit = (build: string): boolean => /^[0-9a-f]+$/.test(build);

/** Adds "-dirty" to a commit unless the files are now just as it has them. */
export function markIfChanged(build: string): string {
  if (!isCleanCommit(build)) return build;
  const changed = git('diff', '--name-only', build, '--', ...MEASURED);
  const added = git('ls-files', '--others', '--exclude-standard', '--', ...MEASURED);
  return changed === '' && added === '' ? build : `${build}-dirty`;
}
