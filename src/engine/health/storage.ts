import type { Queryable } from '../../db/database.ts';

export interface TableFigures {
  readonly name: string;
  readonly liveRows: number;
  readonly deadRows: number;
  readonly tableBytes: number;
  readonly indexBytes: number;
  /** Null if it has never been vacuumed. */
  readonly secondsSinceVacuum: number | null;
}

// These times are PostgreSQL's own, so they are compared with its own clock and not with leasehold.now().
const TABLES = {
  label: 'table_figures',
  text: `select relname as name, n_live_tup::float8 as "liveRows", n_dead_tup::float8 as "deadRows",
      pg_table_size(relid)::float8 as "tableBytes", pg_indexes_size(relid)::float8 as "indexBytes",
      extract(epoch from clock_timestamp() - greatest(last_vacuum, last_autovacuum))::float8 as "secondsSinceVacuum"
    from pg_stat_user_tables where schemaname = 'leasehold' order by 1`,
};

export function tableFigures(db: Queryable): Promise<TableFigures[]> {
  return db.query<TableFigures>(TABLES);
}

export interface OldestSnapshot {
  /** Only of the holders whose start the service's role may see. */
  readonly seconds: number;
  /** Of every holder. */
  readonly transactions: number;
  readonly holder: string | null;
}

/** A transaction that writes in another database counts too, since it is open in every snapshot here. */
const SNAPSHOT = {
  label: 'oldest_snapshot',
  text: `with holders (holder, since, age) as (
      select 'the session with pid ' || pid, xact_start, greatest(age(backend_xmin), age(backend_xid))
      from pg_stat_activity
      where pid <> pg_backend_pid() and pid not in (select pid from pg_stat_progress_vacuum)
        and (backend_xid is not null or (backend_xmin is not null and coalesce(datname = current_database(), true)))
      union all
      select 'the replication slot ' || slot_name, null, age(xmin) from pg_replication_slots where xmin is not null
      union all
      select 'a prepared transaction', prepared, age(transaction) from pg_prepared_xacts
    )
    select coalesce(extract(epoch from clock_timestamp() - min(since)), 0)::float8 as seconds,
      coalesce(max(age), 0) as transactions,
      (array_agg(holder order by age desc, since))[1] as holder
    from holders`,
};

export async function oldestSnapshot(db: Queryable): Promise<OldestSnapshot> {
  const [snapshot] = await db.query<OldestSnapshot>(SNAPSHOT);
  return snapshot as OldestSnapshot;
}
