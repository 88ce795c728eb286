import type { TaskFactory } from './task.ts';

const FLUSH_STATISTICS = { label: 'vacuum_statistics', text: 'select pg_stat_force_next_flush()' };

const NEEDIEST = {
  label: 'vacuum_choose',
  text: `select relid::regclass::text as name from pg_stat_user_tables
    where schemaname = 'leasehold' and greatest(n_dead_tup, n_mod_since_analyze) > 500 + n_live_tup / 5
    order by n_dead_tup desc limit 1`,
};

/** The embedded database has no autovacuum. */
export const vacuum: TaskFactory = ({ db }) => ({
  name: 'vacuum',
  everyMs: 5000,
  async run() {
    await db.query(FLUSH_STATISTICS);
    const [table] = await db.query<{ name: string }>(NEEDIEST);
    if (table) await db.query({ label: 'vacuum', text: `vacuum (analyze) ${table.name}` });
    return table !== undefined;
  },
});
