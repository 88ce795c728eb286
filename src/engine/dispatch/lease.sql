-- A lane's ready jobs from a position on. Callers order by position and set a limit.
create or replace function leasehold.lane(p_queue text, p_group text, p_priority smallint, p_from bigint)
returns setof leasehold.live_jobs language sql stable as $$
  select * from leasehold.live_jobs l
  where l.state = 'ready' and l.queue = p_queue and l.group_name = p_group and l.priority = p_priority
    and l.position >= p_from
$$;

-- Leases jobs of one queue to several claims, following a plan of steps that an instance made from its
-- lanes. The plan is only a hint: limits and readiness are checked here. The first row is a report on the
-- steps, and the rest are jobs. See lease.ts for the meaning of the arguments.
create or replace function leasehold.lease_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer, p_whole boolean,
  p_total integer, p_bytes_held integer, p_bytes_allowed integer,
  p_claim_starts integer[], p_workers text[], p_lease_seconds float8[], p_claim_keys uuid[],
  p_chosen bigint[], p_chosen_costs bigint[], p_chosen_for integer[], p_ceilings bigint[]
) returns table (
  report json, id bigint, type text, payload text, cost float8, attempt integer, max_attempts integer,
  checkpoint text, metadata text, lease_token uuid, lease_expires_at timestamptz, timeout_at timestamptz,
  waited float8, bytes integer, rank integer
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s'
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
  v_ids bigint[];
  v_ranks integer[];
  v_steps integer[];
  v_cut boolean;
  v_key_holders bigint[];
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
      return next;
      return;
    end if;
  end if;
  -- Jobs without a group have no group limits, but they can be held.
  if p_groups <> array[''] or exists (select from leasehold.groups where queue = p_queue and name = '') then
    select * into v_rooms, v_untils, v_heads from leasehold.lane_gates(q, p_groups, v_at, v_slot_floor);
  end if;

  select array_agg(id order by id) filter (where fits), array_agg(rank order by id) filter (where fits),
    -- From PostgreSQL 16, an aggregate without an order of its own is fed in that of its neighbours.
    array_agg(step order by rank) filter (where fits),
    not bool_and(fits), array_agg(id) filter (where fits and gives_up_key)
  into v_ids, v_ranks, v_steps, v_cut, v_key_holders
  from (
    select picked.*, (row_number() over taken)::integer as rank,
      p_bytes_held + sum(bytes) over taken <= p_bytes_allowed or (p_bytes_held = 0 and row_number() over taken = 1) as fits
    from (
      select step, job.* from generate_subscripts(p_wants, 1) as step
      cross join lateral (
        select l.id, l.input_bytes + coalesce(l.checkpoint_bytes, 0) as bytes,
          l.unique_until = 'started' and l.unique_key is not null as gives_up_key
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
    ) picked
    window taken as (rows unbounded preceding)
  ) ranked;

  if v_key_holders is not null then
    perform leasehold.free_unique_keys(array(select l from leasehold.live_jobs l where l.id = any(v_key_holders)));
  end if;

  if v_ids is not null then
    return query
    with started as (
      update leasehold.live_jobs l set (lease_seconds, lease_expires_at, worker_id, claim_key) = (
        select lease.seconds, v_at + make_interval(secs => least(lease.seconds, l.timeout_seconds)),
          p_workers[lease.claim], p_claim_keys[lease.claim]
        from (
          select claim, coalesce(p_lease_seconds[claim], v_default_seconds) as seconds
          from (
            select case
              when p_chosen is null then width_bucket(v_ranks[width_bucket(l.id, (select v_ids))], (select p_claim_starts))
              else p_chosen_for[width_bucket(l.id, (select p_chosen))]
            end as claim offset 0
          ) whose
        ) lease
      ),
        state = 'running', attempt = l.attempt + 1, started_at = v_at, lease_token = gen_random_uuid(),
        slot = v_slot, passed_over_at = null,
        in_line = q.group_ordered and l.group_name <> '',
        position = case when q.group_ordered and l.group_name <> '' then -abs(l.position) else l.position end,
        unique_key = case when l.unique_until is distinct from 'started' then l.unique_key end
      where l.id = any(v_ids)
      returning l.id, l.type, l.cost, l.attempt, l.max_attempts, l.lease_token, l.lease_expires_at, l.timeout_seconds,
        l.checkpoint_bytes, l.input_bytes, date_part('epoch', v_at - l.run_at) as waited
    ), counted as (
      insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds)
      select p_queue, 'ready', 'running', count(*), sum(waited) from started
    )
    select null::json, s.id, s.type, j.payload, s.cost::float8, s.attempt, s.max_attempts,
      case when s.checkpoint_bytes is not null then (select p.checkpoint from leasehold.progress p where p.job_id = s.id) end,
      j.metadata, s.lease_token, s.lease_expires_at, v_at + make_interval(secs => s.timeout_seconds), s.waited,
      s.input_bytes + coalesce(s.checkpoint_bytes, 0), v_ranks[width_bucket(s.id, (select v_ids))]
    from started s cross join lateral (select payload, metadata from leasehold.jobs where id = s.id offset 0) j;

    if q.limited then perform leasehold.record_starts(q, p_groups, v_steps, v_at); end if;
  end if;

  return query
  select json_build_object(
    'room', v_room, 'defaultSeconds', v_default_seconds,
    'slotFloor', v_slot_floor::text, 'steps', v_steps, 'cut', v_cut,
    'rooms', v_rooms, 'untils', v_untils, 'heads', v_heads::text[],
    -- A floor is the first ready job, even one that another claim has locked and may yet give back.
    'floors', array(
      select (
        select l.position::text from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
        order by l.position limit 1
      ) from generate_subscripts(p_wants, 1) as step
    )
  ), null::bigint, null, null, null::float8, null::integer, null::integer, null, null, null::uuid, null::timestamptz,
    null::timestamptz, null::float8, null::integer, null::integer;
end $$;
