-- The newest `most_jobs` failed jobs of a queue, counted by type and error code, the most frequent first.
create function leasehold.error_counts(of_queue text, most_jobs int, skip int, most int)
returns table (type text, code text, count float8, message text, last_at timestamptz, groups json)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off set work_mem = '32MB'
set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_column
begin
  return query
  with by_group as materialized (
    select type, error_code, group_name, count(*) as jobs, max(id) as newest, max(finished_at) as last_at
    from leasehold.scan_jobs('finished', '{}', of_queue, 'failed', 9223372036854775807, most_jobs)
    group by 1, 2, 3
  ), page as (
    select type, error_code, sum(jobs) as jobs, max(newest) as newest, max(last_at) as last_at,
      array_agg(group_name) filter (where group_name <> '') as names,
      array_agg(jobs) filter (where group_name <> '') as shares
    from by_group group by 1, 2
    order by jobs desc, type, error_code offset skip limit most
  )
  select p.type, p.error_code, p.jobs::float8,
    (select e.message from leasehold.errors e where e.job_id = p.newest order by e.number desc limit 1),
    p.last_at,
    to_json(array(
      select json_build_object('name', name, 'count', share) from (
        select * from unnest(p.names, p.shares) g (name, share) order by share desc, name limit 5
      ) top
    ))
  from page p;
end $$;
