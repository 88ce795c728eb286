import { expect, test } from 'vitest';
import { createDatabase, describePostgres, own, until } from '../support/index.ts';

const add = (...keys) => ({
  label: 'test',
  text: own(`select * from leasehold.add_jobs(
    '${JSON.stringify(keys.map((uniqueKey) => ({ queue: 'q', uniqueKey, onDuplicate: 'replace' })))}',
    '${keys.map(() => '1').join('\x01')}')`),
});

describePostgres('a replacement that waits for a lock', () => {
  test('leaves ready a job that was made while it waited', async () => {
    const { db, sql } = await createDatabase();
    const { replacing } = await db.transaction(async (holder) => {
      await holder.query(add('a'));
      const replacing = db.query(add('a', 'b'));
      const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      await until(async () => (await sql(blocked)).length > 0);
      await holder.query(add('b'));
      return { replacing };
    });
    expect(await replacing).toMatchObject([{ duplicate: true }, { duplicate: true }]);
    expect(await sql('select state from leasehold.live_jobs')).toEqual([
      { state: 'ready' },
      { state: 'ready' },
    ]);
  });
});
