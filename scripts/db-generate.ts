// Brings drizzle/ up to the tables and the .sql files.
//   --squash   start again from nothing, which databases made before cannot follow
//   --out DIR  write the result there and leave drizzle/ alone
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { MIGRATIONS_FOLDER } from '../src/db/migrations.ts';
import { appendMigrations, staleParts } from './schema/generate.ts';

const { squash, out } = parseArgs({
  options: { squash: { type: 'boolean' }, out: { type: 'string' } },
}).values;
const target = out ?? MIGRATIONS_FOLDER;
const stale = (await staleParts(MIGRATIONS_FOLDER)).length > 0;

if (!stale && !out) {
  console.log('drizzle/ is up to date.');
} else {
  // Built aside and moved into place, so that nobody reads half of it.
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.draft-${process.pid}`;
  try {
    if (!(squash && stale) && existsSync(MIGRATIONS_FOLDER))
      cpSync(MIGRATIONS_FOLDER, draft, { recursive: true });
    const tags = await appendMigrations(draft);
    if (!out) rmSync(target, { recursive: true, force: true });
    if (!existsSync(target)) renameSync(draft, target);
    console.log(`Wrote ${tags.join(' and ')}.`);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
