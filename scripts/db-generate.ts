// Brings drizzle/ up to the tables, and signatures.ts up to the .sql files.
//   --name NAME  names the migration, and makes one to fill by hand if no table has changed
//   --out DIR    writes the migrations there, and changes nothing else
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { MIGRATIONS_FOLDER, readMigrations } from '../src/db/migrations/files.ts';
import { openMigrated } from '../src/db/open.ts';
import { appendMigration, isStale } from './schema/generate.ts';
import { doubtfulStatements } from './schema/online.ts';
import { renderSignatures, SIGNATURES_FILE } from './schema/signatures.ts';

const { name, out } = parseArgs({ options: { name: { type: 'string' }, out: { type: 'string' } } }).values;
if (name !== undefined && !/^[a-z0-9_]+$/.test(name)) throw new Error('--name may hold only a-z, 0-9 and _.');

/** Built aside and moved into place, so that nobody reads half of it. */
async function copyMigrations(target: string): Promise<void> {
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.draft-${process.pid}`;
  try {
    cpSync(MIGRATIONS_FOLDER, draft, { recursive: true });
    if (await isStale(draft)) await appendMigration(draft, 'tables');
    if (!existsSync(target)) renameSync(draft, target);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

async function writeMigration(): Promise<void> {
  if (name === undefined && !(await isStale(MIGRATIONS_FOLDER)))
    return console.log('drizzle/ is up to date.');
  console.log(`Wrote drizzle/${await appendMigration(MIGRATIONS_FOLDER, name ?? 'tables')}.sql.`);
  for (const code of readMigrations().slice(-1).flatMap(doubtfulStatements)) {
    console.log(`This may stall or break the previous release. See docs/sql.md.\n  ${code}`);
  }
}

async function writeSignatures(): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'leasehold-generate-'));
  try {
    const { db } = await openMigrated({ dataDir, poolSize: 1, databaseTimeoutSeconds: 60 });
    writeFileSync(SIGNATURES_FILE, await renderSignatures(db).finally(() => db.close()));
    console.log('Wrote src/db/functions/signatures.ts.');
  } finally {
    rmSync(dataDir, { recursive: true, force: true });
  }
}

if (out !== undefined) await copyMigrations(out);
else {
  await writeMigration();
  await writeSignatures();
}
