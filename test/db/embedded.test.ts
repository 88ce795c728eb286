import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lockFolder } from '../../src/db/embedded/folder-lock.ts';
import { openDatabase, openMigrated } from '../../src/db/open.ts';
import { vacuum } from '../../src/maintenance/vacuum.ts';
import { cleanUp, onPostgres, run, temporaryFolder } from '../support/index.ts';
import { EMBEDDED_FORMAT } from './embedded-format.ts';
import { FIXTURES } from './fixtures.ts';

describe('the data folder', () => {
  test.each([
    ['short', 'data'],
    ['too long for a socket', 'd'.repeat(150)],
  ])('has one user at a time when its path is %s', async (_, name) => {
    const folder = join(temporaryFolder(), name);
    mkdirSync(folder);
    const unlock = await lockFolder(folder);
    await expect(lockFolder(folder)).rejects.toThrow(/Another Leasehold is using the data folder/);
    await unlock();
    await (await lockFolder(folder))();
  });

  test('is refused if another PostgreSQL version made it', async () => {
    const dataDir = temporaryFolder();
    mkdirSync(join(dataDir, 'postgres'));
    writeFileSync(join(dataDir, 'postgres', 'PG_VERSION'), '17\n');
    await expect(openDatabase({ dataDir })).rejects.toThrow(/made by PostgreSQL 17/);
  });

  test('is refused if it is a file', async () => {
    const dataDir = join(temporaryFolder(), 'file');
    writeFileSync(dataDir, '');
    await expect(openDatabase({ dataDir })).rejects.toThrow(/^Cannot use the data folder .*file/);
  });
});

describe('the embedded database', async () => {
  const dataDir = temporaryFolder();
  if (!onPostgres) cpSync(run.template, dataDir, { recursive: true });
  const { db } = await openMigrated({ dataDir, migrations: run.migrations });
  cleanUp(() => db.close());
  const sql = (text) => db.query({ label: 'test', text });

  test('is vacuumed, so that a table with a steady flow stops growing', async () => {
    const task = vacuum({ db });
    const sizes = [];
    for (let round = 0; round < 4; round++) {
      await sql(
        `insert into leasehold.news (queue, kind) select 'q', 'arrivals' from generate_series(1, 5000)`,
      );
      await sql('delete from leasehold.news');
      while (await task.run());
      sizes.push(Number((await sql(`select pg_relation_size('leasehold.news') as size`))[0].size));
    }
    expect(sizes.at(-1)).toBeLessThan(sizes[0] * 1.5);
  });

  test.each(FIXTURES)('can still open the folders of version $version', async ({ embedded }) => {
    expect(await sql(EMBEDDED_FORMAT)).toEqual([embedded]);
  });

  test('lets timers run between statements', async () => {
    let fired = false;
    setTimeout(() => {
      fired = true;
    });
    for (let count = 0; count < 1000 && !fired; count++) await sql('select 1');
    expect(fired).toBe(true);
  });
});
