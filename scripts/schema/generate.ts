import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { BREAKPOINT, migrationOf } from '../../src/db/migrations/files.ts';
import { forRunningService } from './online.ts';
import { ROOT, tableFiles } from './sources.ts';

// Its ES module build calls require().
const kit: typeof import('drizzle-kit/api') = createRequire(import.meta.url)('drizzle-kit/api');

type Snapshot = ReturnType<typeof kit.generateDrizzleJson>;

const journalOf = (folder: string): string => join(folder, 'meta', '_journal.json');
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const writeJson = (path: string, value: unknown) =>
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

async function snapshotOfTables(previous: Snapshot): Promise<Snapshot> {
  const modules = await Promise.all(tableFiles().map((path) => import(pathToFileURL(join(ROOT, path)).href)));
  const exported = new Set(modules.flatMap((module) => Object.values(module)));
  const snapshot = kit.generateDrizzleJson(Object.fromEntries([...exported].entries()), previous.id);
  return JSON.parse(JSON.stringify(snapshot));
}

function lastSnapshot(folder: string): Snapshot {
  const names = readdirSync(join(folder, 'meta')).filter((name) => name.endsWith('_snapshot.json'));
  return readJson(join(folder, 'meta', names.sort().at(-1) as string));
}

/** Whether the tables have changed since the folder's last migration. */
export async function isStale(folder: string): Promise<boolean> {
  const previous = lastSnapshot(folder);
  const current = { ...(await snapshotOfTables(previous)), id: previous.id, prevId: previous.prevId };
  return !isDeepStrictEqual(current, previous);
}

/** Appends a migration with what has changed in the tables, which may be nothing, and gives its tag. */
export async function appendMigration(folder: string, name: string): Promise<string> {
  const previous = lastSnapshot(folder);
  const snapshot = await snapshotOfTables(previous);
  const statements = await kit.generateMigration(previous, snapshot);

  const journal = readJson(journalOf(folder));
  const idx = journal.entries.length;
  const number = String(idx).padStart(4, '0');
  const tag = `${number}_${name}`;
  // A breaking migration is one transaction, in which nothing can be done concurrently.
  const steps = migrationOf(tag, '').breaking ? statements : forRunningService(statements);
  writeFileSync(
    join(folder, `${tag}.sql`),
    `${steps.map((step) => step.trim()).join(`\n${BREAKPOINT}\n`)}\n`,
  );
  if (steps.length > 0) writeJson(join(folder, 'meta', `${number}_snapshot.json`), snapshot);
  journal.entries.push({ idx, version: '7', when: Date.now(), tag, breakpoints: true });
  writeJson(journalOf(folder), journal);
  return tag;
}
