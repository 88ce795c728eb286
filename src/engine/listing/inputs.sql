-- Filters on what the producer sent. That is in `jobs`, which the other filters never have to read.

-- The filter whose index gives the jobs to look at, if there is one: the one that is likely to match the fewest.
create function leasehold.leading_filter(f jsonb) returns text
language sql immutable as $$
  select case
    when f ?| array['parentId', 'dependencyOf', 'dependsOn'] then null
    when f ? 'idempotencyKey' then 'idempotencyKey'
    when f ? 'uniqueKey' then 'uniqueKey'
    when f ? 'tag' then 'tag'
    when f ? 'schedule' then 'schedule'
  end
$$;

-- The jobs that a key stands for, in one queue or in each. An index that began with the key would slow every
-- enqueue that has one, so this steps from queue to queue.
create function leasehold.jobs_with_idempotency_key(p_key text, p_queue text) returns setof bigint
language sql stable as $$
  with recursive owner (queue) as (
    select coalesce(p_queue collate "C", (select min(queue) from leasehold.idempotency_keys))
    union all
    select (select min(k.queue) from leasehold.idempotency_keys k where k.queue > owner.queue)
    from owner where owner.queue is not null and p_queue is null
  )
  select found.job_id from owner
  cross join lateral (select job_id from leasehold.idempotency_keys k where k.queue = owner.queue and k.key = p_key offset 0) found
$$;

-- Jobs have ids in the order of their times, give or take this much: an enqueue draws its ids before it reads the clock.
create function leasehold.id_disorder() returns interval language sql immutable as $$ select interval '1 minute' $$;

-- An id above which every job was enqueued after this time, found by halving.
create function leasehold.last_id_before(p_time timestamptz) returns bigint
language plpgsql stable as $$
declare
  low bigint := (select min(id) from leasehold.jobs);
  high bigint := (select max(id) from leasehold.jobs);
  middle bigint;
begin
  while high - low > 1000 loop
    middle := low + (high - low) / 2;
    if (select created_at from leasehold.jobs where id >= middle order by id limit 1) > p_time + leasehold.id_disorder() then
      high := middle;
    else
      low := middle;
    end if;
  end loop;
  return high;
end $$;

-- The first `most` of these jobs that pass. If it stops early, for that reason or because it has searched enough
-- text, `last` is the last job that it looked at. `contains` is a list of patterns, which filter.ts makes.
create function leasehold.match_inputs(p_ids bigint[], f jsonb, most int, out ids bigint[], out last bigint)
language plpgsql stable as $$
declare
  most_bytes constant int := 8 * 1024 * 1024;
  patterns text[] := array(select jsonb_array_elements_text(f -> 'contains'));
  bytes bigint := 0;
  job record;
begin
  ids := '{}';
  for job in
    select j.* from unnest(p_ids) as wanted (id) cross join lateral (
      select id, payload, metadata from leasehold.jobs
      where id = wanted.id
        and (not f ? 'tag' or f ->> 'tag' = any(tags))
        and (not f ? 'uniqueKey' or unique_key || '' = f ->> 'uniqueKey')
        and (not f ? 'schedule' or schedule || '' = f ->> 'schedule')
        and (not f ? 'createdAfter' or created_at > (f ->> 'createdAfter')::timestamptz)
        and (not f ? 'createdBefore' or created_at < (f ->> 'createdBefore')::timestamptz)
        and (not f ? 'idempotencyKey' or wanted.id = any(array(
          select k.job_id from leasehold.idempotency_keys k
          where k.queue = any(array[jobs.queue, jobs.moved_from]) and k.key = f ->> 'idempotencyKey'
        )))
      offset 0
    ) j
  loop
    if cardinality(patterns) = 0 then
      ids := ids || job.id;
    else
      bytes := bytes + coalesce(octet_length(job.payload), 0) + coalesce(octet_length(job.metadata), 0);
      if lower(concat(job.payload, chr(1), job.metadata) collate "C") like any(patterns) then ids := ids || job.id; end if;
    end if;
    if cardinality(ids) = most or bytes > most_bytes then
      last := nullif(job.id, p_ids[cardinality(p_ids)]);
      return;
    end if;
  end loop;
end $$;

-- The ids of up to `most` matching jobs before `before`, newest first. About `window_size` jobs are looked
-- at, so the page may be short; `resume_before` is null only when nothing is left.
create function leasehold.job_page(
  p_filter jsonb, most int, window_size int, before bigint default null, out ids bigint[], out resume_before bigint
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set enable_incremental_sort = off
set jit = off set plan_cache_mode = force_custom_plan
as $$
declare
  matched record;
begin
  -- The jobs of a tag or a key lie far apart, and take a page of the table each.
  if leasehold.leading_filter(p_filter) is not null then window_size := greatest(window_size / 10, least(most + 1, window_size)); end if;
  if not p_filter - coalesce(leasehold.leading_filter(p_filter), '')
    ?| array['idempotencyKey', 'uniqueKey', 'tag', 'schedule', 'createdAfter', 'createdBefore', 'contains']
  then
    select * into ids, resume_before from leasehold.page_by_state(p_filter, most, window_size, before);
    return;
  end if;

  if p_filter ? 'createdBefore' then
    before := least(before, leasehold.last_id_before((p_filter ->> 'createdBefore')::timestamptz) + 1);
  end if;
  -- Each of these jobs costs about four times as much.
  select * into ids, resume_before from leasehold.page_by_state(p_filter, greatest(window_size / 4, 1), window_size, before);
  matched := leasehold.match_inputs(ids, p_filter, most);
  ids := matched.ids;
  resume_before := coalesce(matched.last, resume_before);
  if p_filter ? 'createdAfter' and (select created_at from leasehold.jobs where id < resume_before order by id desc limit 1)
    < (p_filter ->> 'createdAfter')::timestamptz - leasehold.id_disorder()
  then
    resume_before := null;
  end if;
end $$;
