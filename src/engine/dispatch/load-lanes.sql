-- The next lanes of a queue that hold a ready job, each with its floor, at one index probe a lane.
create or replace function leasehold.load_lanes(p_queue text, p_group text, p_priority smallint, p_limit integer)
returns json language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
begin
  return (
    with recursive lanes (group_name, priority, position, n) as (
      select p_group collate "C", p_priority, 0::bigint, 0
      union all
      select next.*, lanes.n + 1 from lanes
      cross join lateral (
        select l.group_name, l.priority, l.position from leasehold.live_jobs l
        where l.state = 'ready' and l.queue = p_queue and (l.group_name, l.priority) > (lanes.group_name, lanes.priority)
        order by l.group_name, l.priority, l.position limit 1
      ) next
      where lanes.n < p_limit
    )
    select coalesce(json_agg(leasehold.arrival(priority, group_name, position, 1)), '[]') from lanes where n > 0
  );
end $$;
