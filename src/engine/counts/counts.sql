-- Where the changes that are not yet rolled up begin. After a dump and restore the stored xids belong to
-- another cluster, which shows in the row's own xmin; then everything is read once.
create function leasehold.unrolled_xids(out from_xid xid8, out open_xids xid8[])
language sql stable as $$
  select coalesce(h.from_xid, '0'), coalesce(h.open_xids, '{}')
  from (select) always
  left join leasehold.count_horizon h on h.xmin = h.written_by::xid
$$;

-- The changes that are not yet rolled up, given what `unrolled_xids` gave. It is inlined into its caller.
create function leasehold.unrolled_changes(from_xid xid8, open_xids xid8[])
returns table (queue text, from_state text, to_state text, jobs integer)
language sql stable as $$
  select queue, from_state, to_state, jobs from leasehold.count_changes where xid >= from_xid
  union all
  select queue, from_state, to_state, jobs from leasehold.count_changes where xid = any(open_xids)
$$;

-- Exact counts of some queues, or of all: what is rolled up plus what is not yet, seen in one snapshot.
create function leasehold.job_counts_in(queues text[], only_state text default null)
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
    from leasehold.unrolled_changes(unrolled.from_xid, unrolled.open_xids) c
    where queues is null or c.queue = any(queues)
    group by 1, 2, 3
  )
  select part.queue, part.state, sum(part.jobs)::bigint
  from (
    select k.queue, k.state, k.jobs from leasehold.queue_counts k where queues is null or k.queue = any(queues)
    union all
    select c.queue, c.to_state, c.jobs from changes c where c.to_state is not null
    union all
    select c.queue, c.from_state, -c.jobs from changes c where c.from_state is not null
  ) part
  where only_state is null or part.state = only_state
  group by 1, 2;
end $$;

-- The same for one queue, or for all.
create function leasehold.job_counts(only_queue text, only_state text default null)
returns table (queue text, state text, jobs bigint)
language sql stable as $$
  select * from leasehold.job_counts_in(case when only_queue is not null then array[only_queue] end, only_state)
$$;

-- The queues of the next `most_rows` rolled-up counts. `upto` is where to go on from, and null at the end.
create function leasehold.counted_queues(after text, most_rows int, out queues text[], out upto text)
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  select coalesce(array_agg(distinct queue), '{}'), case when count(*) = most_rows then max(queue) end
  from (select queue from leasehold.queue_counts where queue > after order by queue limit most_rows) stretch
$$;
