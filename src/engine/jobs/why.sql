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

    -- A worker that is busy does not claim, so those that hold a lease count however long ago they did.
    select count(*), max(coalesce(greatest(w.capacity, coalesce(w.max_cost::float8, 'infinity')), 'infinity'))
    into workers, "largestCost"
    from leasehold.workers w
    where w.queue = l.queue and (
      w.seen_at > moment - make_interval(secs => worker_seconds)
      or w.worker_id in (
        select coalesce(worker_id, '') from leasehold.live_jobs where lease_expires_at is not null and queue = l.queue
      )
    );
    if workers = 0 then
      select count(*) into workers from leasehold.job_counts(l.queue) c where c.state = 'running' and c.jobs > 0;
    end if;
  end if;
  return next;
end $$;
