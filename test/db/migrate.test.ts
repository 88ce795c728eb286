import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { appendMigration, isStale } from '../../scripts/schema/generate.ts';
import { doubtfulStatements } from '../../scripts/schema/online.ts';
import {
  BREAKPOINT,
  MIGRATIONS_FOLDER,
  migrationOf,
  readMigrations,
  stepsOf,
} from '../../src/db/migrations/files.ts';
import { migrate } from '../../src/db/migrations/migrate.ts';
import { createDatabase, describePostgres, run, startInstance, temporaryFolder } from '../support/index.ts';

const current = readMigrations(run.migrations);
const later = (...statements) => migrationOf('9999_later', statements.join(BREAKPOINT));
const breaking = (...statements) => migrationOf('9999_breaking', statements.join(BREAKPOINT));

describe('the migrations in drizzle/', () => {
  test('match the tables', async () => {
    expect(await isStale(MIGRATIONS_FOLDER), 'Run `npm run db:generate`').toBe(false);
  });

  test('are harmless to the previous release, or say why they are', () => {
    expect(readMigrations().flatMap(doubtfulStatements)).toEqual([]);
  });

  test('rewrite no table, which a transaction that began earlier would then find empty', async () => {
    const { db, sql } = await createDatabase({ empty: true });
    const files = () =>
      sql(`select relname, relfilenode from pg_class
        where relnamespace = to_regnamespace('leasehold') and relkind = 'r'`);
    for (const [index, { tag }] of current.entries()) {
      const before = await files();
      await migrate(db, current.slice(0, index + 1));
      expect(await files(), tag).toEqual(expect.arrayContaining(before));
    }
  });
});

test('a new migration holds only what changed, in a form that stops no writes', async () => {
  const folder = temporaryFolder();
  cpSync(run.migrations, folder, { recursive: true });
  const snapshots = readdirSync(join(folder, 'meta')).filter((name) => name.endsWith('_snapshot.json'));
  const snapshotPath = join(folder, 'meta', snapshots.sort().at(-1));
  const snapshot = JSON.parse(readFileSync(snapshotPath, 'utf8'));
  delete snapshot.tables['leasehold.jobs'].columns.ref;
  delete snapshot.tables['leasehold.jobs'].indexes.jobs_by_parent;
  delete snapshot.tables['leasehold.service'].checkConstraints.service_has_one_row;
  writeFileSync(snapshotPath, JSON.stringify(snapshot));
  expect(await isStale(folder)).toBe(true);

  await appendMigration(folder, 'tables');
  const after = readMigrations(folder);
  expect(after.slice(0, -1)).toEqual(current);
  expect(after.at(-1).text.trim().split(`\n${BREAKPOINT}\n`)).toEqual([
    'ALTER TABLE "leasehold"."jobs" ADD COLUMN "ref" text;',
    'CREATE INDEX CONCURRENTLY "jobs_by_parent" ON "leasehold"."jobs" USING btree ("parent_id","id") WHERE parent_id is not null;',
    'ALTER TABLE "leasehold"."service" ADD CONSTRAINT "service_has_one_row" CHECK (only_row) NOT VALID;',
    'ALTER TABLE "leasehold"."service" VALIDATE CONSTRAINT "service_has_one_row";',
  ]);
  expect(await isStale(folder)).toBe(false);

  const { db, sql } = await createDatabase();
  await sql(`alter table leasehold.jobs rename column ref to old_ref; drop index leasehold.jobs_by_parent;
    alter table leasehold.service drop constraint service_has_one_row`);
  expect(await migrate(db, after)).toEqual([after.at(-1).tag]);
  expect(
    await sql(`select indisvalid from pg_index where indexrelid = 'leasehold.jobs_by_parent'::regclass`),
  ).toEqual([{ indisvalid: true }]);
});

describe('a statement', () => {
  const alter = (change) => `ALTER TABLE "leasehold"."jobs" ${change};`;

  test.each([
    alter('ADD COLUMN "a" text collate "C"'),
    alter('ADD COLUMN "a" integer DEFAULT 0 NOT NULL'),
    alter(`ADD COLUMN "a" text[] DEFAULT '{}'`),
    'CREATE INDEX CONCURRENTLY "i" ON "leasehold"."jobs" USING btree ("ref");',
    `-- Safe: no release reads it.\n${alter('DROP COLUMN "ref"')}`,
    `CREATE TABLE "leasehold"."a" ("b" text);${BREAKPOINT}CREATE UNIQUE INDEX "i" ON "leasehold"."a" ("b");`,
  ])('is harmless: %s', (text) => expect(doubtfulStatements(later(text))).toEqual([]));

  test.each([
    alter('ADD COLUMN "a" text NOT NULL'),
    alter('ADD COLUMN "a" bigserial'),
    alter('ADD COLUMN "a" uuid DEFAULT gen_random_uuid()'),
    alter('ADD COLUMN "a" text UNIQUE'),
    alter('DROP COLUMN "ref"'),
    alter('RENAME COLUMN "ref" TO "a"'),
    alter('ALTER COLUMN "cost" SET DATA TYPE numeric'),
    alter('ADD CONSTRAINT "a" CHECK (cost > 1) NOT VALID'),
    alter('SET (fillfactor = 90)'),
    'CREATE INDEX "i" ON "leasehold"."jobs" USING btree ("ref");',
    'DROP INDEX CONCURRENTLY IF EXISTS "leasehold"."jobs_by_parent";',
    'update leasehold.jobs set cost = 1;',
  ])('needs a reason: %s', (text) => expect(doubtfulStatements(later(text))).toEqual([text]));
});

test('a build works on after a later migration, unless that is a breaking one', async () => {
  const { db } = await createDatabase();
  expect(await migrate(db, current)).toEqual([]);
  const next = [...current, migrationOf('9998_later', 'select 1')];
  expect(await migrate(db, next)).toEqual(['9998_later']);
  expect(await migrate(db, current)).toEqual([]);

  expect(await migrate(db, [...next, breaking('select 1')])).toEqual(['9999_breaking']);
  for (const known of [current, next]) {
    await expect(migrate(db, known)).rejects.toThrow(/newer than this Leasehold \(it has 9999_breaking\)/);
  }
});

test('refuses a database whose migrations took another way', async () => {
  const { db } = await createDatabase();
  await migrate(db, [...current, later('select 1')]);
  for (const other of [later('select 2'), migrationOf('9999_other', 'select 1')]) {
    await expect(migrate(db, [...current, other])).rejects.toThrow(/another build.*9999_later differs/);
  }
});

test('a migration that fails goes on from the step that failed', async () => {
  const { db, sql } = await createDatabase();
  const migrations = [
    ...current,
    later('create table leasehold.a ()', 'create table leasehold.b (); select from absent'),
  ];
  await expect(migrate(db, migrations)).rejects.toThrow(/9999_later failed at "create table leasehold.b/);
  expect(await sql(`select to_regclass('leasehold.b') as b`)).toEqual([{ b: null }]);
  expect(await migrate(db, current)).toEqual([]);

  await sql('create table absent ()');
  expect(await migrate(db, migrations)).toEqual(['9999_later']);
  await sql('select from leasehold.a, leasehold.b');
});

test('a step that could not be applied can be corrected', async () => {
  const { db } = await createDatabase();
  const first = 'create table leasehold.a ()';
  await expect(migrate(db, [...current, later(first, 'select nonsense')])).rejects.toThrow('failed at');
  expect(await migrate(db, [...current, later(first, 'select 1')])).toEqual(['9999_later']);
});

test('a breaking migration that fails leaves nothing behind', async () => {
  const { db, sql } = await createDatabase();
  const broken = breaking('create table leasehold.half ();', '\nselect nonsense');
  await expect(migrate(db, [...current, broken])).rejects.toThrow(
    /9999_breaking failed at "select nonsense"/,
  );
  expect(await sql(`select to_regclass('leasehold.half') as half`)).toEqual([{ half: null }]);
  expect(await migrate(db, current)).toEqual([]);
});

describePostgres('five instances that start together on an empty database', () => {
  test('run each migration once, and install the functions once', async () => {
    const database = await createDatabase({ empty: true });
    const instances = await Promise.all(Array.from({ length: 5 }, () => startInstance(database)));
    const logs = instances.flatMap((instance) => instance.logs);
    const history = await database.sql(
      'select tag from leasehold.migrations union select tag from leasehold.migration_steps order by 1',
    );
    expect(history.map(({ tag }) => tag)).toEqual(current.map(({ tag }) => tag));
    // Different instances may apply the steps of a migration that has several.
    const applied = logs.flatMap(({ migrations }) => migrations ?? []);
    for (const migration of current) {
      const times = applied.filter((tag) => tag === migration.tag).length;
      expect(times).toBeGreaterThanOrEqual(1);
      expect(times).toBeLessThanOrEqual(stepsOf(migration).length);
    }
    expect(logs.filter(({ build }) => build)).toHaveLength(1);
    for (const { api } of instances) await api.enqueue('mail');
    expect(await instances[0].api.claim('mail', { maxJobs: 10 })).toHaveLength(5);
  });
});
