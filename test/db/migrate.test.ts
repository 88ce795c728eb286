import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appendMigrations, staleParts } from '../../scripts/schema/generate.ts';
import { migrate } from '../../src/db/migrate.ts';
import { MIGRATIONS_FOLDER, readMigrations } from '../../src/db/migrations.ts';
import { createDatabase, describePostgres, run, startInstance, temporaryFolder } from '../support/index.ts';

const current = readMigrations(run.migrations);
const later = (text) => ({ tag: '9999_later', text, hash: 'later' });

test('drizzle/ matches the tables and the .sql files', async () => {
  expect(await staleParts(MIGRATIONS_FOLDER), 'Run `npm run db:generate`').toEqual([]);
});

test('a change to the sources is appended, and what was there stays as it is', async () => {
  const folder = temporaryFolder();
  cpSync(run.migrations, folder, { recursive: true });
  expect(await appendMigrations(folder)).toEqual([]);

  const lastOf = (kind) => current.findLast(({ tag }) => tag.endsWith(kind)).tag;
  const snapshotPath = join(folder, 'meta', lastOf('_tables').replace('tables', 'snapshot.json'));
  const snapshot = JSON.parse(readFileSync(snapshotPath, 'utf8'));
  delete snapshot.tables['leasehold.jobs'].columns.ref;
  writeFileSync(snapshotPath, JSON.stringify(snapshot));
  writeFileSync(join(folder, `${lastOf('_functions')}.sql`), '-- older functions');
  const before = readMigrations(folder);

  expect(await appendMigrations(folder)).toHaveLength(2);
  const after = readMigrations(folder);
  expect(after.slice(0, -2)).toEqual(before);
  expect(after.at(-2).text).toBe('ALTER TABLE "leasehold"."jobs" ADD COLUMN "ref" text;\n');
  expect(await staleParts(folder)).toEqual([]);

  // The functions are applied again, over themselves, by every release that changes one.
  const { db, sql } = await createDatabase();
  await sql('alter table leasehold.jobs rename column ref to old_ref');
  expect(await migrate(db, [...current, ...after.slice(-2)])).toHaveLength(2);
});

test('refuses a newer database, and one from another build', async () => {
  const { db } = await createDatabase();
  expect(await migrate(db, current)).toEqual([]);
  expect(await migrate(db, [...current, later('select 1')])).toEqual(['9999_later']);
  await expect(migrate(db, current)).rejects.toThrow(/newer than this Leasehold \(it has 9999_later\)/);
  await expect(migrate(db, [...current, { ...later('select 2'), hash: 'other' }])).rejects.toThrow(
    /another build/,
  );
});

test('a migration that fails leaves nothing behind', async () => {
  const { db, sql } = await createDatabase();
  const broken = later('create table leasehold.half ();--> statement-breakpoint\nselect nonsense');
  await expect(migrate(db, [...current, broken])).rejects.toThrow(/9999_later failed at "select nonsense"/);
  expect(await sql(`select to_regclass('leasehold.half') as half`)).toEqual([{ half: null }]);
  expect(await migrate(db, current)).toEqual([]);
});

describePostgres('five instances that start together on an empty database', () => {
  test('run each migration once', async () => {
    const database = await createDatabase({ empty: true });
    const instances = await Promise.all(Array.from({ length: 5 }, () => startInstance(database)));
    const applied = instances.flatMap(({ logs }) => logs.flatMap(({ migrations }) => migrations ?? []));
    expect(applied).toEqual(current.map(({ tag }) => tag));
    for (const { api } of instances) await api.enqueue('mail');
    expect(await instances[0].api.claim('mail', { maxJobs: 10 })).toHaveLength(5);
  });
});
