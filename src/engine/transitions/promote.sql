-- The scheduled jobs whose time has come, earliest first. See sweeps/page.sql.
create function leasehold.due_jobs(
  p_limit integer, p_except text[], p_queue text default null, p_group text default null,
  p_since text default null, p_after text default null
) returns leasehold.sweep_page language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_sort = off
as $$
declare
  v_window constant integer := 50000;
  v_at timestamptz := leasehold.now();
  v_after leasehold.due_place :=
    coalesce(p_after, (leasehold.search_from(p_since, v_at), -9223372036854775807)::text)::leasehold.due_place;
  page leasehold.sweep_page;
begin
  select v_at, array_agg(id), array_agg(owner), array_agg((run_at, position)::text),
    count(*) = p_limit or max(n) is not distinct from v_window
  into page
  from (
    select * from (
      select id, run_at, position, row_number() over () as n,
        leasehold.owner_in_scope(queue, group_name, p_queue, p_group, p_except) as owner
      from (
        select id, run_at, position, queue, group_name from leasehold.live_jobs
        where state = 'scheduled' and (run_at, position) > (v_after.at, v_after.number) and run_at <= v_at
        order by run_at, position limit v_window
      ) due
    ) seen
    where owner is not null or n = v_window limit p_limit
  ) found;
  return page;
end $$;

-- Makes ready those of the jobs that are still due and that nobody has locked. Gives how many.
create function leasehold.promote_jobs(p_ids bigint[]) returns integer language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
declare
  v_at timestamptz := leasehold.now();
  v_ids bigint[] := array(
    select id from leasehold.live_jobs
    where id = any(p_ids) and state || '' = 'scheduled' and run_at + interval '0' <= v_at
    order by run_at + interval '0', position for update skip locked
  );
begin
  if cardinality(v_ids) > 0 then perform leasehold.line_up(v_ids, 'scheduled', v_at); end if;
  return cardinality(v_ids);
end $$;
