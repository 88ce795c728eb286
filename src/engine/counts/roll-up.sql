-- Held by whoever writes queue_counts, activity or count_horizon.
create function leasehold.counts_lock() returns bigint
language sql immutable as $$ select hashtextextended('leasehold.counts', 0) $$;

-- Moves up to `batch` recent rows of count_changes, and as many that committed late, into queue_counts and activity.
-- It may stop within a transaction's rows, since an application's can have millions. Returns whether more are waiting.
create function leasehold.roll_up_counts(batch int) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  unrolled record;
  seen pg_snapshot;
  recent tid[];
  late tid[];
  last_xid xid8;
  next_xid xid8;
begin
  if not pg_try_advisory_xact_lock(leasehold.counts_lock()) then return false; end if;
  unrolled := leasehold.unrolled_xids();
  -- Taken first: whatever had committed by now is visible to the reads below.
  seen := pg_current_snapshot();
  select array_agg(ctid), case when count(*) = batch then max(xid::text::bigint)::text::xid8 end into recent, last_xid
  from (select ctid, xid from leasehold.count_changes where xid >= unrolled.from_xid order by xid limit batch) change;
  late := array(select ctid from leasehold.count_changes where xid = any(unrolled.open_xids) limit batch);
  -- An idle service writes nothing.
  if recent is null and cardinality(late) = 0 then return false; end if;

  with change as (
    delete from leasehold.count_changes where ctid = any(recent || late) returning *
  ), moves as (
    select queue, from_state, to_state, ending, sum(jobs) as jobs, sum(seconds) as seconds
    from change group by 1, 2, 3, 4
  ), counted as (
    insert into leasehold.queue_counts as k (queue, state, jobs, changed_at)
    select m.queue, side.state, sum(side.jobs), moment
    from moves m, lateral (values (m.to_state, m.jobs), (m.from_state, -m.jobs)) side (state, jobs)
    where side.state is not null
    group by 1, 2
    on conflict (queue, state) do update set jobs = k.jobs + excluded.jobs, changed_at = moment
  )
  insert into leasehold.activity as a
    (queue, step_seconds, at, enqueued, started, ended, retried, completed, failed, cancelled, waited_seconds, ran_seconds)
  select queue, step, date_bin(make_interval(secs => step), moment, 'epoch'),
    coalesce(sum(jobs) filter (where from_state is null), 0),
    coalesce(sum(jobs) filter (where to_state = 'running'), 0),
    coalesce(sum(jobs) filter (where from_state = 'running'), 0),
    coalesce(sum(jobs) filter (where ending in ('fail', 'expire') and to_state in ('scheduled', 'ready')), 0),
    coalesce(sum(jobs) filter (where to_state = 'completed'), 0),
    coalesce(sum(jobs) filter (where to_state = 'failed'), 0),
    coalesce(sum(jobs) filter (where to_state = 'cancelled'), 0),
    coalesce(sum(seconds) filter (where to_state = 'running'), 0),
    coalesce(sum(seconds) filter (where from_state = 'running'), 0)
  from moves, unnest(array[60, 900]) step
  where to_state is not null
  group by queue, step
  on conflict (queue, step_seconds, at) do update set
    enqueued = a.enqueued + excluded.enqueued,
    started = a.started + excluded.started,
    ended = a.ended + excluded.ended,
    retried = a.retried + excluded.retried,
    completed = a.completed + excluded.completed,
    failed = a.failed + excluded.failed,
    cancelled = a.cancelled + excluded.cancelled,
    waited_seconds = a.waited_seconds + excluded.waited_seconds,
    ran_seconds = a.ran_seconds + excluded.ran_seconds;

  next_xid := least(last_xid, pg_snapshot_xmax(seen));
  insert into leasehold.count_horizon (from_xid, open_xids, written_by)
  values (next_xid, array(
    select x from pg_snapshot_xip(seen) x where x < next_xid
    union select unnest(unrolled.open_xids) where cardinality(late) = batch
  ), pg_current_xact_id())
  on conflict (only_row) do update
  set from_xid = excluded.from_xid, open_xids = excluded.open_xids, written_by = excluded.written_by;
  return last_xid is not null or cardinality(late) = batch;
end $$;
