create function leasehold.retention_seconds(retention jsonb, state text) returns float8
language sql immutable as $$
  select case
    when state = 'completed' then coalesce((retention ->> 'completedSeconds')::float8, {{DEFAULTS.retention.completedSeconds}})
    else coalesce((retention ->> 'failedSeconds')::float8, {{DEFAULTS.retention.failedSeconds}})
  end
$$;

-- What was retained from before this time has passed its retention.
create function leasehold.retention_cutoff(of_queue text, state text, moment timestamptz) returns timestamptz
language sql stable as $$
  select moment - make_interval(
    secs => leasehold.retention_seconds((select retention from leasehold.queues where name = of_queue), state)
  )
$$;

-- `mark` is the collector's bookmark: the time up to which it has been through a queue's jobs in one state.
-- Rows that were locked or uncommitted when it passed them lie behind the bookmark, until it starts over.
create function leasehold.sweep_is_due(swept_at timestamptz, moment timestamptz, every interval default '5 minutes')
returns boolean
language sql stable as $$ select swept_at not between moment - every and moment $$;

-- Where the collector has something to do, in some queues or in all, and by how long the oldest job there has
-- outstayed its retention. It goes by the rolled-up counts, so it hears of a queue's first finish a second late.
create function leasehold.collection_backlog(queues text[] default null)
returns table (queue text, state text, lag_seconds float8)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_custom_plan
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  select c.queue, c.state, coalesce(extract(epoch from c.cutoff - oldest.retained_from)::float8, 0)
  from (
    select k.queue, k.state, k.changed_at, moment - make_interval(secs => leasehold.retention_seconds(q.retention, k.state)) as cutoff
    from leasehold.queue_counts k
    left join lateral (select retention from leasehold.queues where name = k.queue offset 0) q on true
    where (queues is null or k.queue = any(queues)) and k.jobs > 0 and k.state || '' in ('completed', 'failed', 'cancelled')
    offset 0
  ) c
  left join lateral (
    select b.mark, b.swept_at from leasehold.collection_marks b where b.queue = c.queue and b.state = c.state offset 0
  ) m on true
  left join lateral (
    select o.retained_from from leasehold.outcomes o
    where o.queue = c.queue and o.state = c.state and o.retained_from between coalesce(m.mark, '-infinity') and c.cutoff
    order by o.retained_from limit 1
  ) oldest on true
  where oldest.retained_from is not null
    -- Where no job has come or gone since the last sweep, another will hardly find anything.
    or leasehold.sweep_is_due(m.swept_at, moment, case when c.changed_at >= m.swept_at then interval '5 minutes' else '1 day' end);
end $$;

-- The backlog of the next stretch of queues, and of those in `also`.
create function leasehold.review_backlog(
  after text, most_rows int, also text[], out upto text, out moment timestamptz, out backlog json
) language sql volatile as $$
  select stretch.upto, leasehold.now(), to_json(array(
    select json_build_object('queue', queue, 'state', state, 'lagSeconds', lag_seconds)
    from leasehold.collection_backlog(stretch.queues || also)
  ))
  from leasehold.counted_queues(after, most_rows) stretch
$$;

-- Deals with up to `batch` of a queue's jobs in one state that have passed their retention, and with fewer if much
-- hangs on them. With `pass_over`, it only puts them off for an hour. Returns whether more may be waiting.
create function leasehold.collect_jobs(of_queue text, of_state text, batch int, pass_over boolean default null)
returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off set lock_timeout = '100ms'
as $$
declare
  rows_per_job constant int := 10;
  moment timestamptz := leasehold.now();
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, of_state, moment);
  m leasehold.collection_marks;
  overdue bigint[];
  times timestamptz[];
  ids bigint[];
  reached timestamptz;
  more boolean;
  outcome record;
begin
  if not pg_try_advisory_xact_lock(leasehold.collection_lock()) then return false; end if;
  select * into m from leasehold.collection_marks where queue = of_queue and state = of_state;
  if not found or leasehold.sweep_is_due(m.swept_at, moment) then
    m.mark := '-infinity';
    m.swept_at := moment;
  end if;

  select array_agg(job_id), array_agg(retained_from) into overdue, times from (
    select job_id, retained_from from leasehold.outcomes
    where queue = of_queue and state = of_state and retained_from between m.mark and cutoff
    order by retained_from limit batch for update skip locked
  ) unlocked;
  if pass_over then
    update leasehold.outcomes set retained_from = cutoff + interval '1 hour' where job_id = any(overdue);
    return true;
  end if;

  ids := leasehold.jobs_within(overdue, rows_per_job * batch);
  more := cardinality(overdue) = batch or cardinality(ids) < cardinality(overdue);
  -- A lone job may take several calls.
  if more or cardinality(ids) = 1 then
    reached := times[cardinality(ids)];
  elsif overdue is null then
    -- Any that is left is locked, and is tried again.
    select retained_from into reached from leasehold.outcomes
    where queue = of_queue and state = of_state and retained_from between m.mark and cutoff order by retained_from limit 1;
  end if;

  -- The bookmark stays behind the present, since a finish commits a little after the time that it records.
  insert into leasehold.collection_marks (queue, state, mark, swept_at)
  values (of_queue, of_state, least(reached, cutoff, moment - interval '2 seconds'), m.swept_at)
  on conflict (queue, state) do update set mark = excluded.mark, swept_at = excluded.swept_at;
  if overdue is null then return false; end if;

  outcome := leasehold.delete_jobs(ids);
  if outcome.partly_done then return true; end if;
  if cardinality(outcome.deleted) < cardinality(ids) then
    -- A child is set aside until its parent goes. Any other job is looked at again, less often as it ages.
    update leasehold.outcomes set retained_from = case
      when job_id in (select unnest(outcome.kept_by_parent)) then 'infinity'
      else cutoff + least(greatest(cutoff - finished_at, interval '1 second'), interval '1 hour')
    end
    where job_id = any(ids);
  end if;
  return more or outcome.freed_children;
end $$;
