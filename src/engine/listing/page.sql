-- Whether a job passes a JobFilter. An empty `type`, `group` or `errorCode` stands for none.
create function leasehold.job_matches(job leasehold.listed_job, f jsonb) returns boolean
language sql stable as $$
  select (not f ? 'queue' or job.queue = f ->> 'queue')
    and (not f ? 'reach' or job.queue ~ (f ->> 'reach'))
    and (not f ? 'state' or job.state = f ->> 'state')
    and (not f ? 'type' or coalesce(job.type, '') = f ->> 'type')
    and (not f ? 'group' or job.group_name = f ->> 'group')
    and (not f ? 'errorCode' or coalesce(job.error_code, '') = f ->> 'errorCode')
    and (not f ? 'parentId' or job.parent_id = (f ->> 'parentId')::bigint)
    and (not f ? 'finishedAfter' or job.finished_at > (f ->> 'finishedAfter')::timestamptz)
    and (not f ? 'finishedBefore' or job.finished_at < (f ->> 'finishedBefore')::timestamptz)
    and (not f ? 'dependsOn' or leasehold.depends(job.id, (f ->> 'dependsOn')::bigint))
    and (not f ? 'dependencyOf' or leasehold.depends((f ->> 'dependencyOf')::bigint, job.id))
$$;

create function leasehold.depends(dependant bigint, dependency bigint) returns boolean
language sql stable as $$
  select exists (select from leasehold.dependencies where job_id = dependant and dependency_id = dependency)
$$;

-- Where to look for the jobs that a filter may match: in the table and index that own each state.
create function leasehold.job_sources(f jsonb, window_size int)
returns table (source text, queue text, state text)
language plpgsql stable as $$
#variable_conflict use_column
begin
  if f ?| array['parentId', 'dependencyOf', 'dependsOn'] then
    -- A job beyond the caller's reach is an unknown one, and has no relatives.
    if exists (
      select from leasehold.jobs j
      where j.id = any(array[f ->> 'parentId', f ->> 'dependencyOf', f ->> 'dependsOn']::bigint[]) and j.queue !~ (f ->> 'reach')
    ) then return; end if;
    return query select
      case when f ? 'parentId' then 'children' when f ? 'dependencyOf' then 'dependencies' else 'dependants' end, null, null;
  elsif not f ?| array['queue', 'state', 'reach', 'finishedAfter'] then
    return query values ('all_live', null, null), ('all_finished', null, null);
  else
    return query
    with sets as (
      select c.*, c.state in ('completed', 'failed', 'cancelled') as finished,
        sum(c.jobs) over (partition by c.state) as in_all_queues,
        window_size / count(*) over (partition by c.state) as share
      from leasehold.job_counts(f ->> 'queue') c
      where c.jobs > 0 and (not f ? 'reach' or c.queue ~ (f ->> 'reach')) and (not f ? 'state' or c.state = f ->> 'state')
    ), chosen as (
      select s.queue, s.state, case
        when s.state = 'failed' and f ->> 'group' <> '' then 'failed_in_group'
        when s.finished and f ? 'finishedAfter'
          and leasehold.is_small_set('finished_lately', f, s.queue, s.state, s.share::int) then 'finished_lately'
        when s.finished then 'finished'
        when s.state = 'running' then 'running'
        when s.state <> 'ready' then 'not_ready'
        when s.in_all_queues <= window_size or s.jobs <= s.share then 'ready'
        when f ? 'group' and leasehold.is_small_set('ready', f, s.queue, s.state, s.share::int) then 'ready'
        else 'all_live'
      end as source
      from sets s
      where s.finished or not f ?| array['finishedAfter', 'finishedBefore']
    )
    -- Two of the sources span all queues, and are read once.
    select c.source, c.queue::text, c.state::text from chosen c where c.source not in ('running', 'all_live')
    union all
    select distinct c.source, f ->> 'queue', null from chosen c where c.source in ('running', 'all_live');
  end if;
end $$;

create function leasehold.is_small_set(source text, f jsonb, of_queue text, of_state text, most int)
returns boolean
language sql stable as $$
  select count(*) <= most from leasehold.unordered_jobs(source, f, of_queue, of_state, most + 1)
$$;

-- The ids of up to `most` matching jobs before `before`, newest first. About `window_size` jobs are looked
-- at, so the page may be short; `resume_before` is null only when nothing is left.
create function leasehold.job_page(
  p_filter jsonb, most int, window_size int, before bigint default null, out ids bigint[], out resume_before bigint
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set enable_incremental_sort = off
set jit = off set plan_cache_mode = force_custom_plan
as $$
begin
  with sources as (
    select *, greatest(window_size / count(*) over (), 10)::int as share from leasehold.job_sources(p_filter, window_size)
  ), seen as (
    select found.* from sources s cross join lateral (
      select id, matches, place = s.share as is_edge
      from (
        select job.id, leasehold.job_matches(job, p_filter) as matches, row_number() over () as place
        from leasehold.scan_jobs(s.source, p_filter, s.queue, s.state, coalesce(before - 1, 9223372036854775807), s.share) job
      ) scanned
      where matches or place = s.share
      limit most + 1
    ) found
  ), edge as (
    -- Below the last job that some window reached, that source may hold matches that were not seen.
    select max(id) as id from seen where is_edge
  )
  select array(
    select distinct seen.id from seen where matches and seen.id >= coalesce(edge.id, 0) order by 1 desc limit most + 1
  ), edge.id
  into ids, resume_before from edge;

  if cardinality(ids) > most then
    ids := ids[:most];
    resume_before := ids[most];
  end if;
end $$;

-- A page with its jobs' details, under one snapshot, so that each is shown in the state in which it matched.
-- There are fewer rows than `matched` if the answer was full, and one without a job if none matched.
create function leasehold.list_jobs(
  p_filter jsonb, p_most int, p_window_size int, p_brief boolean, p_most_bytes int, p_before bigint default null
) returns table (matched integer, resume_before bigint, job leasehold.job_detail)
language sql stable as $$
  select cardinality(page.ids), page.resume_before, found.job
  from leasehold.job_page(p_filter, p_most, p_window_size, p_before) page
  left join lateral (select job from leasehold.job_details(page.ids, p_brief, p_most_bytes) job) found on true
  order by (found.job).id desc
$$;
