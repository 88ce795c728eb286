import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { suite } from './suite.ts';

/** A user's shell has none of what `npm run` and vitest set for this process, and names no service. */
const SHELL_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local)|NODE_ENV|LEASEHOLD_(URL|KEY))/.test(name),
  ),
);

/** Runs a command, by default in the repository, and gives its output. A failure carries all that it printed. */
export async function execute([file, ...args], { env = {}, cwd = suite.root } = {}) {
  try {
    const options = { cwd, env: { ...SHELL_ENV, ...env }, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(file, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ''}`);
  }
}
