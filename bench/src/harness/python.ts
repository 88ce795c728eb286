import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { BENCH_FOLDER } from './environment.ts';

const FOLDER = join(BENCH_FOLDER, 'python');
const PYTHON = join(FOLDER, '.venv/bin/python');

let isInstalled = false;

/** The command of the Python contenders. Their packages and today's SDK are installed when it is first needed. */
export function pythonPlayer(): [string, string] {
  if (!isInstalled) {
    const options = { cwd: FOLDER, stdio: 'inherit' } as const;
    const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
    execFileSync('python3', ['-m', 'venv', '.venv'], options);
    execFileSync(PYTHON, [...pip, '-r', 'requirements.txt', '../../sdks/python'], options);
    isInstalled = true;
  }
  return [PYTHON, join(FOLDER, 'player.py')];
}
