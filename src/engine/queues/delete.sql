-- Removes what is recorded about a queue that has no jobs. Returns false, and does nothing, if it has some.
create function leasehold.forget_queue(of_queue text) returns boolean
language plpgsql as $$
begin
  perform pg_advisory_xact_lock(leasehold.counts_lock());
  while leasehold.roll_up_counts(20000) loop end loop;
  perform leasehold.lock_settings(of_queue);
  if exists (select from leasehold.job_counts(of_queue) where jobs <> 0) then return false; end if;

  delete from leasehold.queue_counts where queue = of_queue and jobs = 0;
  delete from leasehold.activity where queue = of_queue;
  delete from leasehold.collection_marks where queue = of_queue;
  delete from leasehold.groups where queue = of_queue;
  delete from leasehold.starts where queue = of_queue;
  delete from leasehold.reservations where queue = of_queue;
  delete from leasehold.queues where name = of_queue;
  -- Telling the dispatchers makes the row again.
  perform leasehold.settings_changed(of_queue, null);
  delete from leasehold.queues where name = of_queue;
  return true;
end $$;
