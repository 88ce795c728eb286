-- A lane's ready jobs from a position on. Callers order by position and set a limit.
create function leasehold.lane(p_queue text, p_group text, p_priority smallint, p_from bigint)
returns setof leasehold.live_jobs language sql stable as $$
  select * from leasehold.live_jobs l
  where l.state = 'ready' and l.queue = p_queue and l.group_name = p_group and l.priority = p_priority
    and l.position >= p_from
$$;

-- Each lane's new floor, or null if it is empty. A floor is the first ready job, even one that another claim
-- has locked and may yet give back.
create function leasehold.lane_floors(p_queue text, p_priorities smallint[], p_groups text[], p_floors bigint[])
returns bigint[] language plpgsql stable as $$
begin
  return array(
    select (
      select l.position from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
      order by l.position limit 1
    ) from generate_subscripts(p_floors, 1) as step
  );
end $$;

-- The next lanes of a queue that hold a ready job, each with its floor, at one index probe a lane.
create function leasehold.load_lanes(p_queue text, p_group text, p_priority smallint, p_limit integer)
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
