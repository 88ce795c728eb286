insert into leasehold.service default values on conflict do nothing;

-- Rows pass through these tables quickly, so they are vacuumed by a fixed count of dead rows, not by a
-- share of their size, and without pauses. Truncating their empty tail would take an exclusive lock.
do $$
declare
  churning text;
begin
  foreach churning in array array[
    'live_jobs', 'news', 'count_changes', 'starts', 'follow_ups', 'unique_keys', 'progress'
  ] loop
    execute format(
      'alter table leasehold.%I set (
        autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_scale_factor = 0.01,
        autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false, vacuum_index_cleanup = on,
        toast.autovacuum_vacuum_threshold = 2000, toast.autovacuum_vacuum_scale_factor = 0.01,
        toast.autovacuum_vacuum_cost_delay = 0, toast.vacuum_truncate = false)', churning);
  end loop;
end $$;

-- History is large and is deleted steadily, by retention. The default would let a fifth of it die first.
do $$
declare
  history text;
begin
  foreach history in array array['jobs', 'outcomes', 'errors', 'idempotency_keys', 'dependencies', 'splits'] loop
    execute format(
      'alter table leasehold.%I set (
        autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false,
        toast.autovacuum_vacuum_scale_factor = 0.05, toast.vacuum_truncate = false)', history);
  end loop;
end $$;

-- Updated in place: room on the page lets the new version stay there, with no new index entries.
alter table leasehold.progress set (fillfactor = 70);
alter table leasehold.groups set (fillfactor = 70);
alter table leasehold.queue_counts set (fillfactor = 50, vacuum_truncate = false);
alter table leasehold.activity set (fillfactor = 70, vacuum_truncate = false);
alter table leasehold.count_horizon set (vacuum_truncate = false);
alter table leasehold.collection_marks set (fillfactor = 50, vacuum_truncate = false);
alter table leasehold.queues set (fillfactor = 70);
alter table leasehold.service set (vacuum_truncate = false);
