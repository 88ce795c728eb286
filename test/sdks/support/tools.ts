import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const NODE = [process.execPath, '--import', 'tsx'];

const EVERY_SDK = ['typescript', 'python', 'go', 'java', 'executable', 'examples'];

/** `SDKS=python,go` narrows a run to those. */
export const CHOSEN = process.env.SDKS?.split(',') ?? EVERY_SDK;
for (const name of CHOSEN) {
  if (!EVERY_SDK.includes(name))
    throw new Error(`SDKS names "${name}". Choose from ${EVERY_SDK.join(', ')}.`);
}

/** Outside the checkout, so that an install cannot lean on it. Runs that could overlap get a folder each. */
const WORKSHOP = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'leasehold-sdks',
  createHash('sha256')
    .update(`${inRepository('')} ${CHOSEN}`)
    .digest('hex')
    .slice(0, 12),
);

/** A git repository of the work tree's files, with nothing installed or built. Each run makes it anew. */
export const CLONE = join(WORKSHOP, 'clone');

/** Where a language's SDK and programs are installed. It is kept between runs. */
export const folderOf = (language) => join(WORKSHOP, language);

/** A user's shell has none of what `npm run` and vitest set for this process. */
const SHELL_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local)|NODE_ENV|LEASEHOLD_(URL|KEY))/.test(name),
  ),
);

/** Runs a command, by default in the repository, and gives its output. A failure carries all that it printed. */
export async function execute([file, ...args], { env = {}, cwd = inRepository('') } = {}) {
  try {
    const options = { cwd, env: { ...SHELL_ENV, ...env }, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(file, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ''}`);
  }
}
