-- Those of the jobs that have finished or are gone.
create or replace function leasehold.jobs_not_live(ids bigint[]) returns setof bigint
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  select wanted from unnest(ids) wanted where (select true from leasehold.live_jobs where id = wanted) is null
$$;
