import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export { execute } from '../../support/execute.ts';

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
