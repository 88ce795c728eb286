-- The facts from which why.ts tells why a job is not running. No row when it is no longer live.
create function leasehold.job_obstacles(job bigint, worker_seconds float8, reach text default null)
returns table (
  waiting_on text, relatives text[], queue_reason text, queue_until timestamptz,
  group_reason text, group_until timestamptz, behind_in_line boolean, workers int, largest_cost float8,
  wait_name text, wait_since timestamptz, wait_until timestamptz, wait_signals text[],
  queue_limit_name text, group_limit_name text, is_pushed boolean
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  l leasehold.live_jobs;
  q leasehold.queues;
begin
  select * into l from leasehold.live_jobs where id = job;
  if not found then return; end if;
  waiting_on := l.waiting_on;

  if l.waiting_on = 'dependencies' then
    relatives := array(
      select d.dependency_id::text
      from leasehold.dependencies d
      cross join lateral (select queue from leasehold.live_jobs where id = d.dependency_id limit 1) dependency
      where d.job_id = job and (reach is null or dependency.queue ~ reach)
      order by d.dependency_id limit 20
    );
  elsif l.waiting_on = 'step' then
    select s.name, s.waited_since, s.until, s.signals, case when s.jobs is not null then array(
      select awaited.id::text from unnest(s.jobs) as awaited (id)
      where (select coalesce(queue ~ reach, true) from leasehold.live_jobs where id = awaited.id) limit 20
    ) end
    into wait_name, wait_since, wait_until, wait_signals, relatives
    from leasehold.steps s where s.job_id = job and s.at is null;
  elsif l.waiting_on is not null then
    relatives := array(
      select id::text from leasehold.live_jobs child
      where parent_id = job and (reach is null or queue ~ reach) limit 20
    );
  elsif l.state = 'ready' then
    q := leasehold.queue_settings(l.queue);
    is_pushed := q.push is not null;
    select gate.reason, gate.until into queue_reason, queue_until from leasehold.queue_gate(q, moment) gate where gate.room = 0;
    if queue_reason = 'concurrency' and q.concurrency is distinct from leasehold.most_running(q) then
      queue_reason := 'push_concurrency';
    end if;
    if l.group_name <> '' then
      select gate.reason, gate.until, leasehold.is_behind(l.position, gate.head, gate.line_start)
      into group_reason, group_until, behind_in_line
      from leasehold.group_gate(q, l.group_name, moment) gate;
    end if;

    if starts_with(queue_reason, 'limit_') then
      select gate.name, gate.until into queue_limit_name, queue_until from leasehold.shared_gate(q, '', moment) gate;
    end if;
    if starts_with(group_reason, 'limit_') then
      select gate.name, gate.until into group_limit_name, group_until from leasehold.shared_gate(q, l.group_name, moment) gate;
    end if;

    select count(*), max(leasehold.largest_cost(w)) into workers, largest_cost
    from (
      select w from leasehold.workers w
      where w.seen_at > moment - make_interval(secs => worker_seconds) and w.queue = l.queue
      order by w.seen_at desc limit 1000
    ) lately;
    if workers = 0 or largest_cost < l.cost then
      -- A worker that is busy does not claim, so those that hold a lease count however long ago they did.
      select workers + count(*), greatest(largest_cost, max(coalesce(
        (select leasehold.largest_cost(w) from leasehold.workers w where w.worker_id = holder.name and w.queue = l.queue),
        'infinity'
      ))) into workers, largest_cost
      from (
        select distinct coalesce(worker_id, '') collate "C" as name from leasehold.live_jobs
        where lease_expires_at > moment and queue = l.queue
      ) holder;
    end if;
  end if;
  return next;
end $$;

-- When it is idle a worker takes a job over its capacity, up to its maxCost.
create function leasehold.largest_cost(w leasehold.workers) returns float8
language sql immutable as $$
  select case when w.max_cost is null then 'infinity' else greatest(w.capacity, w.max_cost)::float8 end
$$;
