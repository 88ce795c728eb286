-- These times are PostgreSQL's own, so they are compared with its own clock and not with the service's.
create function leasehold.table_figures()
returns table (
  name text, live_rows float8, dead_rows float8, table_bytes float8, index_bytes float8, seconds_since_vacuum float8
) language sql volatile as $$
  select relname::text, n_live_tup::float8, n_dead_tup::float8,
    pg_table_size(relid)::float8, pg_indexes_size(relid)::float8,
    extract(epoch from clock_timestamp() - greatest(last_vacuum, last_autovacuum))::float8
  from pg_stat_user_tables where schemaname = 'leasehold' order by relname
$$;

-- A transaction that writes in another database counts too, since it is open in every snapshot here.
create function leasehold.oldest_snapshot(out seconds float8, out transactions integer, out holder text)
language sql volatile as $$
  with holders (holder, since, age) as (
    select 'the session with pid ' || pid, xact_start, greatest(age(backend_xmin), age(backend_xid))
    from pg_stat_activity
    where pid <> pg_backend_pid() and pid not in (select pid from pg_stat_progress_vacuum)
      and (backend_xid is not null or (backend_xmin is not null and coalesce(datname = current_database(), true)))
    union all
    select 'the replication slot ' || slot_name, null, age(xmin) from pg_replication_slots where xmin is not null
    union all
    select 'a prepared transaction', prepared, age(transaction) from pg_prepared_xacts
  )
  select coalesce(extract(epoch from clock_timestamp() - min(since)), 0)::float8, coalesce(max(age), 0),
    (array_agg(holder order by age desc, since))[1]
  from holders
$$;

create function leasehold.server_settings(out version text, out durable boolean, out autovacuum boolean)
language sql stable as $$
  select split_part(current_setting('server_version'), ' ', 1),
    current_setting('fsync')::boolean and current_setting('synchronous_commit') <> 'off',
    current_setting('autovacuum')::boolean and current_setting('track_counts')::boolean
$$;

-- The table that most needs a vacuum, if any does.
create function leasehold.table_to_vacuum() returns text
language sql stable as $$
  select relid::regclass::text from pg_stat_user_tables
  where schemaname = 'leasehold' and greatest(n_dead_tup, n_mod_since_analyze) > 500 + n_live_tup / 5
  order by n_dead_tup desc limit 1
$$;
