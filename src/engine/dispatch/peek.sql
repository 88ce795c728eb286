-- The job that a worker is being left to drain for, if any. It ends a reservation that has lapsed, and makes
-- one when a job has been passed over for too long and one of these workers could take it.
create or replace function leasehold.reserve_worker(
  q leasehold.queues, p_workers text[], p_max_costs bigint[], p_at timestamptz, p_slot_floor bigint
) returns json language plpgsql volatile as $$
declare
  held leasehold.reservations;
  job leasehold.live_jobs;
  v_worker text;
  v_most bigint := (select max(cost) from unnest(p_max_costs) as cost);
begin
  select * into held from leasehold.reservations where queue = q.name;
  if found then
    select l.* into job from leasehold.live_jobs l
    cross join lateral leasehold.group_gate(q, l.group_name, p_at, p_slot_floor) gate
    where l.id = held.job_id and num_nonnulls(l.passed_over_at) = 1
      and gate.room is distinct from 0 and coalesce(l.position <= gate.head, true);
    -- A worker that is busy has no reason to ask, so its leases speak for it.
    if found and (held.worker_id = any(p_workers) or held.until > p_at or exists (
      select from leasehold.live_jobs where lease_expires_at > p_at and coalesce(worker_id, '') = held.worker_id
    )) and not exists (
      select from unnest(p_workers, p_max_costs) as w (id, most) where w.id = held.worker_id and w.most < job.cost
    ) then
      v_worker := held.worker_id;
      update leasehold.reservations set until = p_at + interval '10 seconds'
      where queue = q.name and (until <= p_at or (until < p_at + interval '5 seconds' and v_worker = any(p_workers)));
    else
      delete from leasehold.reservations where queue = q.name and job_id = held.job_id;
    end if;
  end if;

  if v_worker is null then
    select l.* into job from (
      select * from leasehold.live_jobs
      where queue = q.name and cost <= v_most
        and passed_over_at <= p_at - make_interval(secs => coalesce(q.max_pass_over_seconds, 60))
      order by passed_over_at limit 1000
    ) l
    cross join lateral leasehold.group_gate(q, l.group_name, p_at, p_slot_floor) gate
    where gate.room is distinct from 0 and coalesce(l.position <= gate.head, true)
    limit 1;
    if not found then return null; end if;
    select w.id into v_worker from unnest(p_workers, p_max_costs) as w (id, most) where w.most >= job.cost limit 1;
    insert into leasehold.reservations (queue, job_id, worker_id, until)
    values (q.name, job.id, v_worker, p_at + interval '10 seconds') on conflict do nothing;
    if not found then return null; end if;
  end if;

  return json_build_object(
    'workerId', v_worker, 'priority', job.priority, 'group', job.group_name,
    'id', job.id::text, 'position', job.position::text, 'cost', job.cost
  );
end $$;

-- For claims with a capacity: each step's next jobs that cost at most `p_cost`, looked for from `p_starts`,
-- for the instance to choose from. It notes when the costlier jobs before them were first passed over.
create or replace function leasehold.peek_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer,
  p_total integer, p_cost bigint, p_starts bigint[], p_workers text[], p_max_costs bigint[]
) returns json language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s'
as $$
declare
  q leasehold.queues := leasehold.queue_settings(p_queue);
  v_at timestamptz := leasehold.now();
  queue_gate record;
  gates record;
  seen record;
  v_left integer := p_total;
  v_floor bigint;
  v_ceiling bigint;
  v_want integer;
  v_floors text[] := '{}';
  v_jobs json[] := '{}';
begin
  select * into queue_gate from leasehold.queue_gate(q, v_at, p_slot_floor);
  if queue_gate.room = 0 then
    return json_build_object('room', 0, 'until', date_part('epoch', queue_gate.until) * 1000);
  end if;
  select * into gates from leasehold.lane_gates(q, p_groups, v_at, p_slot_floor);

  for step in 1 .. cardinality(p_wants) loop
    v_floor := (
      select l.position from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
      order by l.position limit 1
    );
    v_floors[step] := v_floor;
    v_jobs[step] := null;
    v_want := least(p_wants[step], gates.rooms[step], v_left);
    continue when v_floor is null or v_want = 0 or (gates.rooms is not null and step > p_distinct);

    v_ceiling := coalesce(gates.heads[step], 9223372036854775807);
    select count(*) as jobs, max(position) as last, coalesce(json_agg(
      json_build_object('id', id::text, 'position', position::text, 'cost', cost)
    ), '[]') as list into seen
    from (
      select * from leasehold.lane(p_queue, p_groups[step], p_priorities[step], greatest(v_floor, p_starts[step])) l
      where l.cost <= p_cost and l.position <= v_ceiling order by l.position limit v_want
    ) affordable;
    v_jobs[step] := seen.list;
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

  return json_build_object(
    'room', queue_gate.room, 'floors', v_floors, 'jobs', v_jobs,
    'rooms', gates.rooms, 'untils', gates.untils, 'heads', gates.heads::text[],
    'reserved', leasehold.reserve_worker(q, p_workers, p_max_costs, v_at, p_slot_floor)
  );
end $$;
