import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { BREAKPOINT, readMigrations } from '../../src/db/migrations.ts';
import { functionsMigration, ROOT, tableFiles } from './sources.ts';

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
  const meta = join(folder, 'meta');
  const names = existsSync(meta) ? readdirSync(meta).filter((name) => name.endsWith('_snapshot.json')) : [];
  const last = names.sort().at(-1);
  return last ? readJson(join(meta, last)) : kit.generateDrizzleJson({});
}

/** Which parts of the sources the folder's migrations do not have yet. */
export async function staleParts(folder: string): Promise<('tables' | 'functions')[]> {
  if (!existsSync(journalOf(folder))) return ['tables', 'functions'];
  const previous = lastSnapshot(folder);
  const current = { ...(await snapshotOfTables(previous)), id: previous.id, prevId: previous.prevId };
  const functions = readMigrations(folder).findLast(({ tag }) => tag.endsWith('_functions'));
  return [
    ...(isDeepStrictEqual(current, previous) ? [] : ['tables' as const]),
    ...(functions?.text === functionsMigration() ? [] : ['functions' as const]),
  ];
}

/** Appends the migrations that bring the folder up to the sources, and returns their tags. */
export async function appendMigrations(folder: string): Promise<string[]> {
  const stale = await staleParts(folder);
  const tags: string[] = [];
  if (stale.includes('tables')) {
    const previous = lastSnapshot(folder);
    const snapshot = await snapshotOfTables(previous);
    const steps = await kit.generateMigration(previous, snapshot);
    // The migrator makes the schema, unless an administrator already has.
    const text = steps.filter((step) => !step.startsWith('CREATE SCHEMA')).join(`${BREAKPOINT}\n`);
    const tag = append(folder, 'tables', `${text}\n`);
    writeJson(join(folder, 'meta', tag.replace('tables', 'snapshot.json')), snapshot);
    tags.push(tag);
  }
  if (stale.includes('functions')) tags.push(append(folder, 'functions', functionsMigration()));
  return tags;
}

function append(folder: string, name: string, text: string): string {
  const path = journalOf(folder);
  const journal = existsSync(path) ? readJson(path) : { version: '7', dialect: 'postgresql', entries: [] };
  const idx = journal.entries.length;
  const tag = `${String(idx).padStart(4, '0')}_${name}`;
  journal.entries.push({ idx, version: '7', when: Date.now(), tag, breakpoints: true });
  mkdirSync(join(folder, 'meta'), { recursive: true });
  writeFileSync(join(folder, `${tag}.sql`), text);
  writeJson(path, journal);
  return tag;
}
