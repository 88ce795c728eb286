-- Removes what is recorded about a queue that has no jobs. Returns false, and does nothing, if it has some.
-- Every queue's roll-up and this queue's claims wait behind it, so it gives up rather than wait itself.
create function leasehold.forget_queue(of_queue text) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set lock_timeout = '250ms'
as $$
declare
  unrolled record;
  empty boolean;
begin
  perform leasehold.lock_settings(of_queue);
  -- An application's open transaction may hold one, by having enqueued a new `groupVersion`.
  perform from leasehold.groups where queue = of_queue for update nowait;
  perform pg_advisory_xact_lock(leasehold.counts_lock());
  unrolled := leasehold.unrolled_xids();

  -- One statement, so that the changes that go are just those that were seen to cancel the counts out.
  with verdict as materialized (
    select not exists (select from leasehold.job_counts(of_queue) where jobs <> 0) as no_jobs
  ), rolled_up as (
    delete from leasehold.queue_counts where queue = of_queue and (select no_jobs from verdict)
  ), recent as (
    delete from leasehold.count_changes where xid >= unrolled.from_xid and queue = of_queue and (select no_jobs from verdict)
  ), late as (
    delete from leasehold.count_changes where xid = any(unrolled.open_xids) and queue = of_queue and (select no_jobs from verdict)
  )
  select no_jobs into empty from verdict;
  if not empty then return false; end if;

  delete from leasehold.activity where queue = of_queue;
  delete from leasehold.collection_marks where queue = of_queue;
  perform leasehold.forget_settings(of_queue);
  return true;
end $$;

-- Removes a queue's settings, and what its groups and limits remember. The caller holds `lock_settings`.
create function leasehold.forget_settings(of_queue text) returns void
language plpgsql as $$
begin
  delete from leasehold.groups where queue = of_queue;
  delete from leasehold.push_salts where queue = of_queue;
  delete from leasehold.starts where queue = of_queue;
  delete from leasehold.reservations where queue = of_queue;
  perform leasehold.share_limits(of_queue, '{}', p_wait_ms => 250);
  delete from leasehold.queues where name = of_queue;
  -- Telling the dispatchers makes the row again.
  perform leasehold.settings_changed(of_queue, null);
  delete from leasehold.queues where name = of_queue;
end $$;

-- Those of the unfinished jobs that no other transaction holds just now.
create function leasehold.unlocked_jobs(ids bigint[]) returns bigint[]
language sql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  select array(select id from leasehold.live_jobs where id = any(ids) order by id for update skip locked)
$$;
