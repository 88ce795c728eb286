-- Those of the next `most` queues with groups that have an idle one. `upto` is where to go on from, and null at the end.
create function leasehold.queues_with_idle_groups(
  after text, most int, out upto text, out moment timestamptz, out queues text[]
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
begin
  moment := leasehold.now();
  with recursive owner (queue) as (
    select min(queue) from leasehold.groups where queue > after
    union all
    select (select min(g.queue) from leasehold.groups g where g.queue > owner.queue) from owner where owner.queue is not null
  )
  select case when count(queue) = most then max(queue) end,
    coalesce(array_agg(queue) filter (where exists (select from leasehold.idle_groups(queue, moment, 1))), '{}')
  into upto, queues from (select queue from owner limit most) stretch;
end $$;

-- Forgets up to `batch` groups of the queue that have no override and have not changed for `failedSeconds`. One
-- that is still blocked for a time or has jobs to run is given another term. Returns how many it dealt with.
-- The queue's claims wait behind it, so it gives up rather than wait itself.
create function leasehold.collect_groups(of_queue text, batch int) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off set lock_timeout = '100ms'
as $$
declare
  moment timestamptz := leasehold.now();
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, 'failed', moment);
  names text[];
  in_use text[];
  lifted text[];
begin
  perform leasehold.lock_settings(of_queue);
  names := array(
    select name from leasehold.groups where queue = of_queue and leasehold.group_is_idle(groups, cutoff)
    order by changed_at limit batch for update skip locked
  );
  in_use := array(
    select s.name from leasehold.group_summaries(of_queue, names, 1) s
    where s.blocked_until > moment or exists (select from json_each_text(s.counts) c where c.key <> 'failed' and c.value <> '0')
  );
  -- A minute ahead, or a retention of nothing would have the same rows looked at without end.
  update leasehold.groups set changed_at = moment + interval '1 minute' where queue = of_queue and name = any(in_use);
  with gone as (
    delete from leasehold.groups where queue = of_queue and name = any(names) and name <> all(in_use)
    returning name, suspended or probing as was_blocked
  )
  select array(select name from gone where was_blocked) into lifted;
  perform leasehold.settings_changed(of_queue, name) from unnest(lifted) name;
  return cardinality(names);
end $$;

-- The first part is the predicate of the index `groups_without_overrides`.
create function leasehold.group_is_idle(g leasehold.groups, cutoff timestamptz) returns boolean
language sql immutable as $$
  select not g.paused and num_nonnulls(g.weight, g.concurrency, g.rate_limit, g.backoff) = 0 and g.changed_at < cutoff
$$;

create function leasehold.idle_groups(of_queue text, moment timestamptz, most int) returns setof text
language plpgsql stable as $$
declare
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, 'failed', moment);
begin
  return query
  select g.name from leasehold.groups g where g.queue = of_queue and leasehold.group_is_idle(g, cutoff)
  order by g.changed_at limit most;
end $$;

-- Forgets up to `batch` records of workers that have not claimed for an hour. Returns how many.
create function leasehold.collect_workers(batch int) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  cutoff timestamptz := leasehold.now() - interval '1 hour';
  gone int;
begin
  delete from leasehold.workers where ctid = any(array(
    select ctid from leasehold.workers where seen_at < cutoff order by seen_at limit batch for update skip locked
  ));
  get diagnostics gone = row_count;
  return gone;
end $$;

-- Drops up to `batch` points of each chart that no period reaches. Returns whether more may be waiting.
create function leasehold.collect_activity(batch int) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  gone int;
begin
  delete from leasehold.activity where ctid = any(array(
    select point.ctid from unnest(array[60, 900]) step cross join lateral (
      select ctid from leasehold.activity where step_seconds = step and at < moment - make_interval(secs => step * 100)
      order by at limit batch for update skip locked
    ) point
  ));
  get diagnostics gone = row_count;
  return gone >= batch;
end $$;

-- In the next stretch of queues, drops the counts that have been zero for a week, so that a queue without
-- settings ends as it began.
create function leasehold.collect_counts(after text, most_rows int, out upto text, out moment timestamptz)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set lock_timeout = '100ms'
as $$
declare
  queues text[];
begin
  moment := leasehold.now();
  select s.queues, s.upto into queues, upto from leasehold.counted_queues(after, most_rows) s;
  if not pg_try_advisory_xact_lock(leasehold.counts_lock()) then return; end if;
  with gone as (
    delete from leasehold.queue_counts where queue = any(queues) and jobs = 0 and changed_at < moment - interval '7 days'
    returning queue, state
  )
  delete from leasehold.collection_marks where ctid = any(array(
    select (select m.ctid from leasehold.collection_marks m where m.queue = gone.queue and m.state = gone.state) from gone
  ));
end $$;
