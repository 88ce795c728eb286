-- Workers by name: those on the register, and those that hold a lease, however long ago they claimed.
create or replace function leasehold.worker_page(reach text, after text, most int)
returns table (
  "workerId" text, queues text[], "lastSeenAt" timestamptz, capacity float8, running int, "jobIds" text[]
)
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  with leases as (
    select worker_id collate "C" as name, array_agg(distinct queue) as queues, max(started_at) as seen_at,
      count(*)::int as running, (array_agg(id::text order by id))[:20] as ids
    from leasehold.live_jobs
    where lease_expires_at is not null and worker_id collate "C" > after and (reach is null or queue ~ reach)
    group by 1
  ), registered as (
    select worker_id as name, array_agg(queue) as queues, max(seen_at) as seen_at,
      (array_agg(w.capacity order by seen_at desc))[1] as capacity
    from leasehold.workers w
    where worker_id > after and (reach is null or queue ~ reach)
    group by 1 order by 1 limit most
  )
  select name, array(select distinct unnest(r.queues || l.queues) order by 1), greatest(r.seen_at, l.seen_at),
    r.capacity::float8, coalesce(l.running, 0), coalesce(l.ids, '{}')
  from registered r full join leases l using (name)
  order by name limit most
$$;
