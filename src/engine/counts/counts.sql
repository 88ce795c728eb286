-- Where the changes that are not yet rolled up begin. After a dump and restore the stored xids belong to
-- another cluster, which shows in the row's own xmin; then everything is read once.
create function leasehold.unrolled_xids(out from_xid xid8, out open_xids xid8[])
language sql stable as $$
  select coalesce(h.from_xid, '0'), coalesce(h.open_xids, '{}')
  from (select) always
  left join leasehold.count_horizon h on h.xmin = h.written_by::xid
$$;

-- Exact counts of one queue, or of all: what is rolled up plus what is not yet, seen in one snapshot.
create function leasehold.job_counts(only_queue text)
returns table (queue text, state text, jobs bigint)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_custom_plan
as $$
declare
  unrolled record := leasehold.unrolled_xids();
begin
  return query
  with changes as (
    select c.queue, c.from_state, c.to_state, sum(c.jobs) as jobs
    from (
      select * from leasehold.count_changes where xid >= unrolled.from_xid
      union all
      select * from leasehold.count_changes where xid = any(unrolled.open_xids)
    ) c
    where only_queue is null or c.queue = only_queue
    group by 1, 2, 3
  )
  select part.queue, part.state, sum(part.jobs)::bigint
  from (
    select k.queue, k.state, k.jobs from leasehold.queue_counts k where only_queue is null or k.queue = only_queue
    union all
    select c.queue, c.to_state, c.jobs from changes c where c.to_state is not null
    union all
    select c.queue, c.from_state, -c.jobs from changes c where c.from_state is not null
  ) part
  group by 1, 2;
end $$;
