import pg from 'pg';
import { expect, test } from 'vitest';
import { BREAKPOINT, migrationOf, readMigrations } from '../../src/db/migrations/files.ts';
import { migrate } from '../../src/db/migrations/migrate.ts';
import { openDatabase } from '../../src/db/open.ts';
import {
  cleanUp,
  createDatabase,
  describePostgres,
  own,
  run,
  startInstance,
  startStack,
  until,
} from '../support/index.ts';

const INDEX = 'CREATE INDEX CONCURRENTLY "jobs_by_ref" ON "leasehold"."jobs" USING btree ("ref");';
const withLater = (...statements) => [
  ...readMigrations(run.migrations),
  migrationOf('9999_later', statements.join(BREAKPOINT)),
];

/** The migrating instance, which goes through the pooler in a run that has one. */
async function migrator({ serviceUrl }) {
  const db = await openDatabase({ databaseUrl: serviceUrl, poolSize: 1, databaseTimeoutSeconds: 60 });
  cleanUp(() => db.close());
  return db;
}

async function openTransaction({ url }, text) {
  const client = new pg.Client(url);
  await client.connect();
  cleanUp(() => client.end());
  await client.query(`begin; ${text}`);
  return { pid: client.processID, commit: () => client.query('commit') };
}

async function passOneJob(api) {
  await api.enqueue('mail');
  const [job] = await api.claim('mail');
  await api.complete(job);
  expect((await api.get('/v1/jobs')).jobs[0]).toMatchObject({ id: job.id, state: 'completed' });
}

const waitersFor = (
  table,
) => `select from pg_locks where relation = 'leasehold.${table}'::regclass and not granted
  and database = (select oid from pg_database where datname = current_database())`;
const BUILDS = 'select pid, phase from pg_stat_progress_create_index where datname = current_database()';
const INDEXES = `select indexrelid::regclass::text as name, indisvalid as valid from pg_index
  where indexrelid::regclass::text like '%jobs_by_ref%'`;

describePostgres('a migration', () => {
  test('gives way while a table is in use, says who is using it, and goes through afterwards', async () => {
    const { api, database, sql } = await startStack();
    const holder = await openTransaction(database, 'select from leasehold.jobs');
    const reports = [];
    const migrations = withLater('ALTER TABLE "leasehold"."jobs" ADD COLUMN "extra" text;');
    const migrating = migrate(await migrator(database), migrations, (report) => reports.push(report));

    // This job's calls come while the migration is in line for the table, and so behind it.
    await until(async () => (await sql(waitersFor('jobs'))).length);
    await passOneJob(api);
    await until(() => reports.length > 0);
    expect(reports[0]).toMatch(
      /^Migration 9999_later waits for leasehold.jobs, which the session with pid \d+ is using/,
    );
    expect(reports[0]).toContain(`pid ${holder.pid} `);
    await passOneJob((await startInstance(database)).api);

    await holder.commit();
    expect(await migrating).toEqual(['9999_later']);
    await sql('select extra from leasehold.jobs');
    await passOneJob(api);
  });

  test.each([
    ['this build', own('select leasehold.lock_for_claim($1)')],
    ['the first release', 'select leasehold.lock_for_claim($1)'],
  ])('may add a column to `queues` under a claim of %s', async (_, text) => {
    const database = await createDatabase({ empty: true });
    const { engine } = await startInstance(database, { steered: true });
    await engine.db.transaction(async (transaction) => {
      // With its plans made, a claim does not touch the table until it is well under way.
      await transaction.query({ label: 'test', text }, ['mail']);
      await transaction.query({ label: 'test', text: 'commit and chain' });
      const migration = await openTransaction(database, 'alter table leasehold.queues add column extra text');
      const claim = transaction.query({ label: 'test', text }, ['mail']);
      await until(async () => (await database.sql(waitersFor('queues'))).length);
      await migration.commit();
      expect(await claim).toHaveLength(1);
    });
  });

  test('builds an index while jobs are written, and while an older instance restarts', async () => {
    const { api, database, sql } = await startStack();
    // The build waits for this writer, which keeps it in progress.
    const writer = await openTransaction(database, `select leasehold.enqueue('other')`);
    const migrators = await Promise.all([migrator(database), migrator(database)]);
    const reports = [];
    const migrating = Promise.all(
      migrators.map((db) => migrate(db, withLater(INDEX), (report) => reports.push(report))),
    );

    await until(async () => (await sql(BUILDS)).some(({ phase }) => phase.startsWith('waiting for writers')));
    await passOneJob(api);
    await passOneJob((await startInstance(database)).api);
    await until(() => reports.length === 2);
    expect(reports.sort()).toEqual([
      'Migration 9999_later is being applied by another instance.',
      expect.stringMatching(/^Migration 9999_later is changing an index/),
    ]);
    // As the first release does when it starts.
    await sql(`select pg_advisory_xact_lock(hashtextextended('leasehold.migrations', 0))`);

    await writer.commit();
    expect((await migrating).flat()).toEqual(['9999_later']);
    expect(await sql(INDEXES)).toEqual([{ name: 'leasehold.jobs_by_ref', valid: true }]);
  });

  test('builds an index again after an interruption', async () => {
    const { database, sql } = await startStack();
    const writer = await openTransaction(database, `select leasehold.enqueue('other')`);
    const cutOff = migrate(await migrator(database), withLater(INDEX)).catch((error) => error);
    const { pid } = await until(async () =>
      (await sql(BUILDS)).find(({ phase }) => phase.startsWith('waiting for writers')),
    );
    await sql('select pg_terminate_backend($1)', [pid]);
    expect(await cutOff).toMatchObject({ unavailable: true });
    await writer.commit();
    expect(await sql(INDEXES)).toEqual([{ name: 'leasehold.jobs_by_ref', valid: false }]);

    expect(await migrate(await migrator(database), withLater(INDEX))).toEqual(['9999_later']);
    expect(await sql(INDEXES)).toEqual([{ name: 'leasehold.jobs_by_ref', valid: true }]);
  });
});
