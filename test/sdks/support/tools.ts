import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const PYTHON = inRepository('sdks/.venv/bin/python');
export const NODE = [process.execPath, '--import', 'tsx'];
export const PROGRAMS = inRepository('test/sdks/programs');
export const BINARIES = inRepository('node_modules/.cache/leasehold-sdks');

/** Runs a command in the repository and gives its output. A failure carries all that it printed. */
export async function execute([file, ...args], env = {}) {
  try {
    const options = { cwd: inRepository(''), env: { ...process.env, ...env } };
    return (await promisify(execFile)(file, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ''}`);
  }
}
