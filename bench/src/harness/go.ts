import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { BENCH_FOLDER } from './environment.ts';

const built = new Set<string>();

/** The path of one of the benchmark's Go programs, which is built when it is first needed. */
export function goProgram(name: 'go' | 'detour'): string {
  const folder = join(BENCH_FOLDER, name);
  if (!built.has(name))
    execFileSync('go', ['build', '-o', 'program', '.'], { cwd: folder, stdio: 'inherit' });
  built.add(name);
  return join(folder, 'program');
}
