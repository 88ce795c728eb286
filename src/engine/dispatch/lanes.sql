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

-- The next lanes of a queue that hold a ready job, each with its floor, at one index probe a lane. The probe
-- passes over priorities up to `p_above` inside the index, which is far quicker than giving their lanes.
create function leasehold.next_lanes(p_queue text, p_group text, p_priority smallint, p_above smallint, p_limit integer)
returns json language plpgsql stable as $$
begin
  return (
    with recursive lanes (group_name, priority, position, n) as (
      select p_group collate "C", p_priority, 0::bigint, 0
      union all
      select next.*, lanes.n + 1 from lanes
      cross join lateral (
        select l.group_name, l.priority, l.position from leasehold.live_jobs l
        where l.state = 'ready' and l.queue = p_queue and (l.group_name, l.priority) > (lanes.group_name, lanes.priority)
          and l.priority > p_above
        order by l.group_name, l.priority, l.position limit 1
      ) next
      where lanes.n < p_limit
    )
    select coalesce(json_agg(leasehold.arrival(priority, group_name, position, 1)), '[]') from lanes where n > 0
  );
end $$;

-- What the caches of several queues lack, with `p_limit` lanes in all. Each item of `p_needs` may name the lane
-- to go on after, and ask for the weights of all groups or of some. Queues beyond the limit get no row.
create function leasehold.load_lanes(p_needs json, p_limit integer)
returns table (lanes json, more boolean, weights json) language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
  need record;
  v_left integer := p_limit;
begin
  for need in
    select * from json_to_recordset(p_needs)
      as (queue text, "group" text, priority smallint, above smallint, "allWeights" boolean, groups text[])
  loop
    lanes := case when need.group is null then '[]'
      else leasehold.next_lanes(need.queue, need.group, need.priority, need.above, v_left) end;
    v_left := v_left - json_array_length(lanes);
    more := v_left = 0;
    if need."allWeights" then
      select json_agg(json_build_array(g.name, g.weight)) into weights
      from leasehold.groups g where g.queue = need.queue and g.weight is not null;
    else
      select json_agg(json_build_array(wanted.name, g.weight)) into weights
      from unnest(need.groups) as wanted (name)
      cross join lateral (select weight from leasehold.groups where queue = need.queue and name = wanted.name offset 0) g
      where g.weight is not null;
    end if;
    return next;
    exit when more;
  end loop;
end $$;
