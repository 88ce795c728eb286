-- A lane's ready jobs from a position on. Callers order by position and set a limit.
create or replace function leasehold.lane(p_queue text, p_group text, p_priority smallint, p_from bigint)
returns setof leasehold.live_jobs language sql stable as $$
  select * from leasehold.live_jobs l
  where l.state = 'ready' and l.queue = p_queue and l.group_name = p_group and l.priority = p_priority
    and l.position >= p_from
$$;

-- Leases jobs of one queue to several claims, following a plan of steps that an instance made from its
-- lanes. The plan is only a hint: limits and readiness are checked here. The jobs come as one text, because a
-- row for each took a sixth of the service's time. See lease.ts for the arguments and the fields.
create or replace function leasehold.lease_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer, p_whole boolean,
  p_total integer, p_bytes_held integer, p_bytes_allowed integer,
  p_claim_starts integer[], p_workers text[], p_lease_seconds float8[], p_claim_keys uuid[],
  p_chosen bigint[], p_chosen_costs bigint[], p_chosen_for integer[], p_ceilings bigint[], p_random bytea,
  out report json, out jobs text
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_hashjoin = off set enable_mergejoin = off set lock_timeout = '2s'
as $$
#variable_conflict use_column
declare
  q leasehold.queues := leasehold.lock_for_claim(p_queue);
  v_at timestamptz := leasehold.now();
  v_default_seconds float8 := coalesce((q.defaults->>'leaseSeconds')::float8, 30);
  v_room integer;
  v_until timestamptz;
  v_rooms integer[];
  v_untils float8[];
  v_heads bigint[];
  v_slot bigint;
  v_slot_floor bigint := p_slot_floor;
  v_rows tid[];
  v_steps integer[];
  v_bytes bigint;
  v_fitting integer;
  v_frees_keys boolean;
begin
  if q.limited then
    v_slot := nextval('leasehold.numbers');
    v_slot_floor := coalesce((
      select slot from leasehold.live_jobs
      where slot > 0 and queue = p_queue and slot >= p_slot_floor order by slot limit 1
    ), v_slot);
  end if;
  if q.limited or q.paused or q.held_until > v_at then
    select room, until into v_room, v_until from leasehold.queue_gate(q, v_at, v_slot_floor);
    if v_room = 0 or (p_whole and v_room < p_total) then
      report := json_build_object('room', v_room, 'until', date_part('epoch', v_until) * 1000);
      return;
    end if;
  end if;
  -- Jobs without a group have no group limits, but they can be held.
  if p_groups <> array[''] or exists (select from leasehold.groups where queue = p_queue and name = '') then
    select * into v_rooms, v_untils, v_heads from leasehold.lane_gates(q, p_groups, v_at, v_slot_floor);
  end if;

  select array_agg(row), array_agg(step), sum(bytes), bool_or(frees_key) into v_rows, v_steps, v_bytes, v_frees_keys
  from (
    select step, job.* from generate_subscripts(p_wants, 1) as step
    cross join lateral (
      select l.ctid as row, l.input_bytes + coalesce(l.checkpoint_bytes, 0) as bytes,
        l.unique_until = 'started' as frees_key
      from leasehold.live_jobs l
      where l.state = 'ready' and l.queue = p_queue and l.group_name = p_groups[step]
        and l.priority = p_priorities[step] and l.position >= p_floors[step]
        and l.position <= least(v_heads[step], p_ceilings[step], 9223372036854775807)
        and (not (l.in_line and q.group_ordered) or v_heads[step] is not null)
        and (p_chosen is null or (
          l.id = p_chosen[width_bucket(l.id, (select p_chosen))]
          and l.cost = p_chosen_costs[width_bucket(l.id, (select p_chosen))]
        ))
      order by l.position limit least(p_wants[step], v_rooms[step]) for update skip locked
    ) job
    where v_rooms is null or step <= p_distinct
    limit least(p_total, v_room)
  ) picked;

  if p_bytes_held + v_bytes > p_bytes_allowed then
    select count(*) into v_fitting from (
      select rank, sum(l.input_bytes + coalesce(l.checkpoint_bytes, 0)) over (order by rank) as bytes
      from unnest(v_rows) with ordinality as picked (row, rank) join leasehold.live_jobs l on l.ctid = picked.row
    ) summed
    where p_bytes_held + bytes <= p_bytes_allowed or (p_bytes_held = 0 and rank = 1);
    v_rows := v_rows[:v_fitting];
    v_steps := v_steps[:v_fitting];
  end if;

  if v_frees_keys then
    perform leasehold.free_unique_keys(array(
      select l from leasehold.live_jobs l where ctid = any(v_rows) and unique_until = 'started' and unique_key is not null
    ));
  end if;

  -- The rows are locked, so they stay where they were found.
  if cardinality(v_rows) > 0 then
    with started as (
      update leasehold.live_jobs l set
        state = 'running', attempt = l.attempt + 1, started_at = v_at, slot = v_slot, passed_over_at = null,
        lease_token = encode(substring(p_random from 16 * picked.rank - 15 for 16), 'hex')::uuid,
        (lease_seconds, lease_expires_at, worker_id, claim_key) = (
          select seconds, v_at + make_interval(secs => least(seconds, l.timeout_seconds)),
            p_workers[claim], p_claim_keys[claim]
          from (
            select claim, coalesce(p_lease_seconds[claim], v_default_seconds) as seconds
            from (select coalesce(p_chosen_for[width_bucket(l.id, (select p_chosen))], picked.claim) as claim) whose
          ) lease
        ),
        in_line = q.group_ordered and l.group_name <> '',
        position = case when q.group_ordered and l.group_name <> '' then -abs(l.position) else l.position end,
        unique_key = case when l.unique_until is distinct from 'started' then l.unique_key end
      from (
        select row, rank::integer, width_bucket(rank::integer, (select p_claim_starts)) as claim
        from unnest(v_rows) with ordinality as picked (row, rank) offset 0
      ) picked
      where l.ctid = picked.row
      returning date_part('epoch', v_at - l.run_at) as waited, concat(
        picked.rank, chr(1), l.id, chr(1), l.cost, chr(1), l.attempt, chr(1), l.max_attempts, chr(1),
        l.input_bytes + coalesce(l.checkpoint_bytes, 0), chr(1), date_part('epoch', v_at - l.run_at), chr(1),
        l.lease_expires_at, chr(1), v_at + make_interval(secs => l.timeout_seconds), chr(1), to_json(l.type), chr(1),
        case when l.checkpoint_bytes is not null then (select p.checkpoint from leasehold.progress p where p.job_id = l.id) end,
        chr(1), (select concat(j.metadata, chr(1), j.payload) from leasehold.jobs j where j.id = l.id)
      ) as fields
    ), summed as (
      select string_agg(fields, chr(1)) as fields, count(*) as jobs, sum(waited) as seconds from started
    ), counted as (
      insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds)
      select p_queue, 'ready', 'running', jobs, seconds from summed
    )
    select fields into jobs from summed;

    if q.limited then perform leasehold.record_starts(q, p_groups, v_steps, v_at); end if;
  end if;

  report := json_build_object(
    'room', v_room, 'defaultSeconds', v_default_seconds,
    'slotFloor', v_slot_floor::text, 'steps', v_steps, 'cut', v_fitting is not null,
    'rooms', v_rooms, 'untils', v_untils, 'heads', v_heads::text[],
    -- A floor is the first ready job, even one that another claim has locked and may yet give back.
    'floors', array(
      select (
        select l.position::text from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
        order by l.position limit 1
      ) from generate_subscripts(p_wants, 1) as step
    )
  );
end $$;
