-- The facts from which why.ts tells why a job is not running. No row when it is no longer live.
create or replace function leasehold.job_obstacles(job bigint, reach text, worker_seconds float8)
returns table (
  "waitingOn" text, relatives text[], "queueReason" text, "queueUntil" timestamptz,
  "groupReason" text, "groupUntil" timestamptz, "behindInLine" boolean, workers int, "largestCost" float8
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
  "waitingOn" := l.waiting_on;

  if l.waiting_on = 'dependencies' then
    relatives := array(
      select d.dependency_id::text
      from leasehold.dependencies d
      cross join lateral (select queue from leasehold.live_jobs where id = d.dependency_id limit 1) dependency
      where d.job_id = job and (reach is null or dependency.queue ~ reach)
      order by d.dependency_id limit 20
    );
  elsif l.waiting_on is not null then
    relatives := array(
      select id::text from leasehold.live_jobs child
      where parent_id = job and (reach is null or queue ~ reach) limit 20
    );
  elsif l.state = 'ready' then
    q := leasehold.queue_settings(l.queue);
    select gate.reason, gate.until into "queueReason", "queueUntil" from leasehold.queue_gate(q, moment) gate where gate.room = 0;
    if l.group_name <> '' then
      select gate.reason, gate.until into "groupReason", "groupUntil"
      from leasehold.group_gate(q, l.group_name, moment) gate where gate.room = 0;
      "behindInLine" := l.in_line and exists (
        select from leasehold.live_jobs ahead
        where ahead.in_line and ahead.queue = l.queue and ahead.group_name = l.group_name and ahead.position < l.position
      );
    end if;

    select count(*), max(leasehold.largest_cost(w)) into workers, "largestCost"
    from (
      select w from leasehold.workers w
      where w.seen_at > moment - make_interval(secs => worker_seconds) and w.queue = l.queue
      order by w.seen_at desc limit 1000
    ) lately;
    if workers = 0 or "largestCost" < l.cost then
      -- A worker that is busy does not claim, so those that hold a lease count however long ago they did.
      select workers + count(*), greatest("largestCost", max(coalesce(
        (select leasehold.largest_cost(w) from leasehold.workers w where w.worker_id = holder.name and w.queue = l.queue),
        'infinity'
      ))) into workers, "largestCost"
      from (
        select distinct coalesce(worker_id, '') collate "C" as name from leasehold.live_jobs
        where lease_expires_at > moment and queue = l.queue
      ) holder;
    end if;
  end if;
  return next;
end $$;

-- When it is idle a worker takes a job over its capacity, up to its maxCost.
create or replace function leasehold.largest_cost(w leasehold.workers) returns float8
language sql immutable as $$
  select case when w.max_cost is null then 'infinity' else greatest(w.capacity, w.max_cost)::float8 end
$$;
