import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openMigrated } from '../../src/db/open.ts';
import { connectApplication } from '../sql-enqueue/application.ts';
import { createDatabase, describePostgres, run, temporaryFolder } from '../support/index.ts';

test('an embedded folder counts from 1, and a copy of it repeats no id', async () => {
  async function enqueueIn(dataDir) {
    const { db } = await openMigrated({ dataDir, migrations: run.migrations });
    const enqueue = { label: 'test', text: `select leasehold.enqueue('q') as id` };
    const [{ id }] = await db.query(enqueue).finally(() => db.close());
    return Number(id);
  }
  const [folder, copy] = [temporaryFolder(), temporaryFolder()];
  expect(await enqueueIn(folder)).toBe(1);
  cpSync(folder, copy, { recursive: true });
  const forgotten = await enqueueIn(folder);
  expect(await enqueueIn(copy)).toBeGreaterThan(forgotten);
});

// A test's database is a copy of a template, so its first enqueue skips ahead.
describePostgres('the skip ahead', () => {
  test('happens once, and holds nobody up, in a transaction that stays open and rolls back', async () => {
    const database = await createDatabase();
    const [open, older, other] = await Promise.all([1, 2, 3].map(() => connectApplication(database)));
    await older.sql('begin isolation level repeatable read; select 1');
    await open.sql('set leasehold.notify = off; begin');
    const first = Number(await open.enqueue('q'));
    expect(first).toBeGreaterThan(1e14);
    const held = await open.sql(
      `select from pg_locks where pid = pg_backend_pid() and locktype = 'advisory'`,
    );
    expect(held.rows).toEqual([]);

    expect(Number(await other.enqueue('q'))).toBe(first + 1);
    await open.sql('rollback');
    expect(Number(await older.enqueue('q'))).toBe(first + 2);
    await older.sql('commit');
  });

  test('never goes back, though the clock is behind', async () => {
    const { sql } = await createDatabase();
    await sql(`select setval('leasehold.numbers', 8000000000000000)`);
    const [{ id }] = await sql(`select leasehold.enqueue('q') as id`);
    expect(Number(id)).toBeGreaterThan(8e15);
  });
});
