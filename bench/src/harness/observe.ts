import type { Api } from '../load/api.ts';
import type { Sql } from './database.ts';

export interface StatementTotals {
  calls: number;
  seconds: number;
}

async function statementTotals(api: Api): Promise<Map<string, StatementTotals>> {
  const totals = new Map<string, StatementTotals>();
  const sample = /^leasehold_statement_duration_seconds_(sum|count)\{statement="([^"]+)"\} (\S+)$/gm;
  for (const [, part, label = '', value] of (await api.text('GET', '/metrics')).matchAll(sample)) {
    const total = totals.get(label) ?? { calls: 0, seconds: 0 };
    total[part === 'sum' ? 'seconds' : 'calls'] = Number(value);
    totals.set(label, total);
  }
  if (totals.size === 0) throw new Error('/metrics has no statement durations.');
  return totals;
}

/** The statements that the service ran during the action, maintenance included, by label. */
export async function statementsDuring(
  api: Api,
  action: () => Promise<unknown>,
): Promise<Map<string, StatementTotals>> {
  const before = await statementTotals(api);
  await action();
  const during = new Map<string, StatementTotals>();
  for (const [label, after] of await statementTotals(api)) {
    const { calls = 0, seconds = 0 } = before.get(label) ?? {};
    if (after.calls > calls)
      during.set(label, { calls: after.calls - calls, seconds: after.seconds - seconds });
  }
  return during;
}

export interface Storage {
  tables: number;
  indexes: number;
  toast: number;
  deadRows: number;
  vacuums: number;
}

/** Sizes are in megabytes. */
export async function storageOf(sql: Sql): Promise<Storage> {
  const [row] = await sql.rows<Storage>(
    `select sum(pg_relation_size(c.oid))::float8 / 1e6 as tables,
       sum(pg_indexes_size(c.oid))::float8 / 1e6 as indexes,
       sum(pg_total_relation_size(nullif(c.reltoastrelid, 0)))::float8 / 1e6 as toast,
       sum(pg_stat_get_dead_tuples(c.oid))::float8 as "deadRows",
       sum(pg_stat_get_autovacuum_count(c.oid))::float8 as vacuums
     from pg_class c where c.relnamespace = 'leasehold'::regnamespace and c.relkind = 'r'`,
  );
  return row as Storage;
}

export const walBytes = (sql: Sql): Promise<number> =>
  sql.number(`select pg_current_wal_insert_lsn() - '0/0'`);
