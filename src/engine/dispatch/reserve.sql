create type leasehold.reserved_job as (
  worker_id text, priority smallint, "group" text, id bigint, position bigint, cost bigint
);

-- The job that a worker is being left to drain for, if any. It ends a reservation that has lapsed, and makes
-- one when a job has been passed over for too long and one of these workers could take it.
create function leasehold.reserve_worker(
  q leasehold.queues, p_workers text[], p_max_costs bigint[], p_at timestamptz, p_slot_floor bigint
) returns leasehold.reserved_job language plpgsql volatile as $$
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
        and passed_over_at <= p_at - make_interval(secs => coalesce(q.max_pass_over_seconds, {{DEFAULTS.maxPassOverSeconds}}))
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

  return (v_worker, job.priority, job.group_name::text, job.id, job.position, job.cost);
end $$;
