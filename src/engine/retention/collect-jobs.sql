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
-- Rows that were locked when it passed them lie behind the bookmark, until it starts over.
create function leasehold.sweep_is_due(swept_at timestamptz, moment timestamptz) returns boolean
language sql stable as $$ select swept_at not between moment - interval '5 minutes' and moment $$;

-- Each queue's finished jobs by state: by how long the oldest has outstayed its retention, and whether
-- the collector has anything to do there.
create function leasehold.collection_backlog()
returns table (queue text, state text, lag_seconds float8, due boolean)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  select c.queue, c.state, coalesce(extract(epoch from c.cutoff - oldest.retained_from)::float8, 0),
    oldest.retained_from is not null or coalesce(leasehold.sweep_is_due(m.swept_at, moment), false)
  from (
    select k.queue, k.state, leasehold.retention_cutoff(k.queue, k.state, moment) as cutoff
    from leasehold.job_counts(null) k where k.jobs > 0 and k.state in ('completed', 'failed', 'cancelled')
    offset 0
  ) c
  left join leasehold.collection_marks m on m.queue = c.queue and m.state = c.state
  left join lateral (
    select o.retained_from from leasehold.outcomes o
    where o.queue = c.queue and o.state = c.state and o.retained_from between coalesce(m.mark, '-infinity') and c.cutoff
    order by o.retained_from limit 1
  ) oldest on true;
end $$;

-- Deals with up to `batch` of a queue's jobs in one state that have passed their retention. Returns whether
-- more may be waiting.
create function leasehold.collect_jobs(of_queue text, of_state text, batch int) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, of_state, moment);
  m leasehold.collection_marks;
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

  -- A parent weighs as much as its children, which are looked at when it goes.
  select array_agg(job_id) filter (where weight_before < batch),
    max(retained_from) filter (where weight_before < batch),
    count(*) = batch or bool_or(weight_before >= batch)
  into ids, reached, more
  from (
    select job_id, retained_from, sum(weight) over (rows unbounded preceding) - weight as weight_before
    from (
      select o.job_id, o.retained_from,
        1 + coalesce(case when o.ending in ('children', 'cancel', 'parent') then
          (select child_count from leasehold.splits s where s.job_id = o.job_id)
        end, 0) as weight
      from leasehold.outcomes o
      where o.queue = of_queue and o.state = of_state and o.retained_from between m.mark and cutoff
      order by o.retained_from limit batch for update skip locked
    ) overdue
  ) weighed;
  more := coalesce(more, false);

  -- The bookmark stays behind the present, since a finish commits a little after the time that it records.
  insert into leasehold.collection_marks (queue, state, mark, swept_at)
  values (of_queue, of_state, least(case when more then reached end, cutoff, moment - interval '2 seconds'), m.swept_at)
  on conflict (queue, state) do update set mark = excluded.mark, swept_at = excluded.swept_at;
  if ids is null then return false; end if;

  outcome := leasehold.delete_jobs(ids);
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
