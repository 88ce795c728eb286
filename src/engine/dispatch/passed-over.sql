-- What a walk for claims that mind costs has shown of each lane. If the lane ran dry, `last_starts` is its first
-- job within `last_costs`: one that was locked, or none. `gap_starts` is the same for `gap_costs`, up to the gap's end.
create type leasehold.cost_findings as (last_costs bigint[], last_starts bigint[], gap_costs bigint[], gap_starts bigint[]);

-- The position of a lane's first job within this cost, or else `p_before`.
create function leasehold.first_affordable(
  p_queue text, p_group text, p_priority smallint, p_from bigint, p_before bigint, p_cost bigint, p_bounds jsonb
) returns bigint language plpgsql stable as $$
declare
  v_from bigint := greatest(p_from, leasehold.past_costly(p_bounds, p_cost));
begin
  return coalesce((
    select l.position from leasehold.lane(p_queue, p_group, p_priority, v_from) l
    where l.cost <= p_cost and l.position < p_before order by l.position limit 1
  ), p_before);
end $$;

-- Notes when the costly jobs that a walk went past were first passed over. Call it when the walk's jobs have
-- started, with the lanes' new floors. In an ordered group only the head counts.
create function leasehold.note_passed_over(
  route leasehold.route, walk leasehold.walk, p_floors bigint[], p_heads bigint[], p_at timestamptz
) returns leasehold.cost_findings language plpgsql volatile as $$
declare
  findings leasehold.cost_findings;
begin
  update leasehold.live_jobs set passed_over_at = p_at where id = any(array(
    select id from leasehold.live_jobs where id = any(array(
      select ahead.id
      from unnest(route.groups, route.priorities, p_floors, p_heads, walk.cursors, walk.last_costs)
        as step (group_name, priority, floor, head, cursor, cost)
      cross join lateral (
        select * from leasehold.lane(route.queue, step.group_name, step.priority, coalesce(step.head, step.floor)) l
        where l.position < least(step.cursor, step.head + 1) order by l.position limit 100
      ) ahead
      where step.cost is not null and ahead.cost > step.cost and ahead.passed_over_at is null
    )) and state || '' = 'ready' for update skip locked
  ));

  select walk.last_costs,
    array_agg(case
      when not dry or floor is null or last_cost is null then null
      when head is null then
        leasehold.first_affordable(route.queue, group_name, priority, floor, cursor, last_cost, route.bounds -> n::text)
      when exists (
        select from leasehold.lane(route.queue, group_name, priority, head) l where l.position = head and l.cost > last_cost
      ) then 9223372036854775807
    end),
    walk.gap_costs,
    array_agg(case when gap_cost is not null and floor is not null and head is null then
      leasehold.first_affordable(route.queue, group_name, priority, floor, gap_end, gap_cost, route.bounds -> n::text)
    end)
  into findings
  from unnest(
    route.groups, route.priorities, p_floors, p_heads, walk.dry, walk.cursors, walk.last_costs, walk.gap_costs, walk.gap_ends
  ) with ordinality as step (group_name, priority, floor, head, dry, cursor, last_cost, gap_cost, gap_end, n)
  where n <= walk.reached;
  return findings;
end $$;
