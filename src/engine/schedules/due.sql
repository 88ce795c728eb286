create type leasehold.schedule_place as (at timestamptz, name text);

-- The schedules whose tick is due, earliest first. See sweeps/page.sql. A page also ends when its jobs are large:
-- `job` is long when it names many dependencies, each of which costs as much to store as a kilobyte of payload.
create function leasehold.due_schedules(
  p_limit integer, p_except text[], p_queue text default null, p_group text default null,
  p_since text default null, p_after text default null
) returns leasehold.sweep_page language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_most_work constant integer := 32000;
  v_at timestamptz := leasehold.now();
  v_after leasehold.schedule_place :=
    coalesce(p_after, (leasehold.search_from(p_since, v_at), '')::text)::leasehold.schedule_place;
  page leasehold.sweep_page;
begin
  select v_at, array_agg(name), array_agg(owner), array_agg((next_run_at, name)::text),
    count(*) = p_limit or coalesce(sum(work), 0) >= v_most_work
  into page
  from (
    select *, sum(work) over (rows unbounded preceding) - work as work_before from (
      select name, next_run_at, owner, octet_length(job) + coalesce(octet_length(payload), 0) / 128 as work
      from leasehold.schedules, leasehold.owner_in_scope(queue, '', p_queue, p_group, p_except) as owner
      where next_run_at between v_after.at and v_at and (next_run_at > v_after.at or name > v_after.name) and owner is not null
      order by next_run_at, name limit p_limit
    ) due
  ) weighed
  where work_before < v_most_work;
  return page;
end $$;
