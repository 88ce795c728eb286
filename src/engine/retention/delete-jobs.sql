-- Held by whoever deletes finished jobs, so that a child is never set aside for a parent that is just going.
create function leasehold.collection_lock() returns bigint
language sql immutable as $$ select hashtextextended('leasehold.collection', 0) $$;

-- Those of the finished jobs that must stay even if all the others go: a job with an unfinished dependant
-- or child, and a child whose parent stays.
create function leasehold.needed_jobs(ids bigint[]) returns table (id bigint, by_parent boolean)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_column
begin
  return query
  with recursive children as materialized (
    select job_id as id, parent_id from leasehold.outcomes where job_id = any(ids) and parent_id is not null
  ), needed (id, by_parent) as (
    select d.dependency_id, false from leasehold.dependencies d
    where d.dependency_id = any(ids) and (select true from leasehold.live_jobs where id = d.job_id)
    union
    select s.job_id, false from leasehold.splits s
    where s.job_id = any(ids) and (select true from leasehold.live_jobs where parent_id = s.job_id limit 1)
    union
    select c.id, true from children c
    where c.parent_id <> all(ids) and (select true from leasehold.jobs where id = c.parent_id)
    union
    select c.id, true from needed join children c on c.parent_id = needed.id
  )
  select id, bool_or(by_parent) from needed group by id;
end $$;

-- Deletes those of the finished jobs that nothing needs, with all that hangs on them. The caller holds the
-- collection lock and their `outcomes` rows, which keeps a retry out. It gives up a wait for a lock before
-- PostgreSQL looks for deadlocks, so that a user's request is never the victim.
create function leasehold.delete_jobs(
  ids bigint[], out deleted bigint[], out kept_by_parent bigint[], out freed_children boolean
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set lock_timeout = '500ms'
as $$
declare
  locked bigint[];
  needed bigint[];
  parents bigint[];
begin
  -- A job that is being created holds its dependencies' rows. Only a later statement sees those that have just been.
  locked := array(select id from leasehold.jobs where id = any(ids) for update skip locked);
  select array_agg(id), coalesce(array_agg(id) filter (where by_parent), '{}') into needed, kept_by_parent
  from leasehold.needed_jobs(locked);
  deleted := case when needed is null then locked else array(select unnest(locked) except select unnest(needed)) end;

  with gone as (delete from leasehold.outcomes where job_id = any(deleted) returning queue, state)
  insert into leasehold.count_changes (queue, from_state, jobs) select queue, state, count(*) from gone group by 1, 2;
  delete from leasehold.jobs where id = any(deleted);
  delete from leasehold.errors where job_id = any(deleted);
  delete from leasehold.progress where job_id = any(deleted);
  delete from leasehold.idempotency_keys where job_id = any(deleted);
  delete from leasehold.dependencies where job_id = any(deleted);
  delete from leasehold.dependencies where dependency_id = any(deleted);
  with gone as (delete from leasehold.splits where job_id = any(deleted) returning job_id)
  select array_agg(job_id) into parents from gone;
  freed_children := false;
  if parents is null then return; end if;

  -- Children that were set aside for these parents are due again, behind the collector's bookmark.
  with freed as (
    update leasehold.outcomes set retained_from = finished_at
    where job_id = any(array(select id from leasehold.jobs where parent_id = any(parents)))
      and not isfinite(retained_from)
    returning queue, state, finished_at
  )
  update leasehold.collection_marks m set mark = least(m.mark, earliest.finished_at)
  from (select queue, state, min(finished_at) as finished_at from freed group by 1, 2) earliest
  where m.queue = earliest.queue and m.state = earliest.state;
  freed_children := found;
end $$;

-- Deletes the jobs whatever their retention, as far as they are finished and nothing needs them.
create function leasehold.purge_jobs(ids bigint[]) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  finished bigint[];
begin
  perform pg_advisory_xact_lock(leasehold.collection_lock());
  finished := array(select job_id from leasehold.outcomes where job_id = any(ids) for update skip locked);
  return cardinality((leasehold.delete_jobs(finished)).deleted);
end $$;
