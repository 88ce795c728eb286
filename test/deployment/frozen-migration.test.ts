import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { appendMigration } from '../../scripts/schema/generate.ts';
import {
  cleanUp,
  createDatabase,
  describePostgres,
  run,
  spawnLeasehold,
  temporaryFolder,
  until,
} from '../support/index.ts';

describePostgres('an instance that freezes', () => {
  test.each([
    ['while it gives way', 'alter table leasehold.jobs add column extra text', 'select from leasehold.jobs'],
    [
      'while it builds an index',
      'create index concurrently extra on leasehold.jobs (ref)',
      `select leasehold.enqueue('mail')`,
    ],
  ])('%s loses the migration to another', async (_, change, obstacle) => {
    const { url, sql } = await createDatabase();
    const migrations = temporaryFolder();
    cpSync(run.migrations, migrations, { recursive: true });
    writeFileSync(join(migrations, `${await appendMigration(migrations, 'later')}.sql`), change);
    const migrate = () =>
      spawnLeasehold(['migrate'], { env: { DATABASE_URL: url, LEASEHOLD_MIGRATIONS: migrations } });
    const holder = new pg.Client(url);
    await holder.connect();
    cleanUp(() => holder.end());
    await holder.query(`begin; ${obstacle}`);

    const frozen = migrate();
    const resting = `select from pg_stat_activity where datname = current_database()
      and state = 'idle in transaction' and query like 'set local idle_in%'`;
    await until(async () => (await sql(resting)).length);
    frozen.child.kill('SIGSTOP');
    await holder.query('commit');
    expect(await migrate().exited).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Applied \d+_later/),
    });
  });
});
