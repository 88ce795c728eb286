-- For claims with a capacity: each step's next jobs that cost at most `p_cost`, looked for from `p_starts`,
-- for the instance to choose from. It notes when the costlier jobs before them were first passed over.
-- The jobs come one step after another. `counts` says how many each has, or is null for one that was not looked into.
create function leasehold.peek_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer,
  p_total integer, p_cost bigint, p_starts bigint[], p_workers text[], p_max_costs bigint[],
  out room integer, out until float8, out floors bigint[], out rooms integer[], out untils float8[], out heads bigint[],
  out counts integer[], out ids bigint[], out positions bigint[], out costs bigint[], out reserved leasehold.reserved_job
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s'
as $$
declare
  q leasehold.queues := leasehold.queue_settings(p_queue);
  v_at timestamptz := leasehold.now();
  seen record;
  v_left integer := p_total;
  v_floor bigint;
  v_ceiling bigint;
  v_want integer;
begin
  select gate.room, date_part('epoch', gate.until) * 1000 into room, until
  from leasehold.queue_gate(q, v_at, p_slot_floor) gate;
  if room = 0 then return; end if;
  select * into rooms, untils, heads from leasehold.lane_gates(q, p_groups, v_at, p_slot_floor);

  for step in 1 .. cardinality(p_wants) loop
    v_floor := (
      select l.position from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
      order by l.position limit 1
    );
    floors[step] := v_floor;
    counts[step] := null;
    v_want := least(p_wants[step], rooms[step], v_left);
    continue when v_floor is null or v_want = 0 or (rooms is not null and step > p_distinct);

    v_ceiling := coalesce(heads[step], 9223372036854775807);
    select count(*) as jobs, max(position) as last,
      array_agg(id) as ids, array_agg(position) as positions, array_agg(cost) as costs
    into seen
    from (
      select * from leasehold.lane(p_queue, p_groups[step], p_priorities[step], greatest(v_floor, p_starts[step])) l
      where l.cost <= p_cost and l.position <= v_ceiling order by l.position limit v_want
    ) affordable;
    counts[step] := seen.jobs;
    ids := ids || seen.ids;
    positions := positions || seen.positions;
    costs := costs || seen.costs;
    v_left := v_left - seen.jobs;

    if seen.jobs = v_want then v_ceiling := seen.last; end if;
    update leasehold.live_jobs set passed_over_at = v_at where id = any(array(
      select id from leasehold.live_jobs where id = any(array(
        select id from (
          select * from leasehold.lane(p_queue, p_groups[step], p_priorities[step], v_floor) l
          where l.position <= v_ceiling order by l.position limit 100
        ) ahead where cost > p_cost and passed_over_at is null
      )) and state || '' = 'ready' for update skip locked
    ));
  end loop;

  reserved := leasehold.reserve_worker(q, p_workers, p_max_costs, v_at, p_slot_floor);
end $$;
