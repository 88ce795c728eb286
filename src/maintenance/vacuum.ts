import { sqlFunction } from '../db/functions/call.ts';
import type { TaskFactory } from './runner.ts';

const FLUSH_STATISTICS = { label: 'vacuum_statistics', text: 'select pg_stat_force_next_flush()' };

const tableToVacuum = sqlFunction('table_to_vacuum', 'vacuum_choose');

/** The embedded database has no autovacuum. */
export const vacuum: TaskFactory = ({ db }) => ({
  name: 'vacuum',
  everyMs: 5000,
  async run() {
    await db.query(FLUSH_STATISTICS);
    const table = await tableToVacuum(db, {});
    if (table) await db.query({ label: 'vacuum', text: `vacuum (analyze) ${table}` });
    return table !== null;
  },
});
