-- Logs starts against the rate limits that apply to them. Each step is one job's index into `p_groups`.
create or replace function leasehold.record_starts(
  q leasehold.queues, p_groups text[], p_steps integer[], p_at timestamptz
) returns void language plpgsql volatile as $$
begin
  if q.rate_limit is null and q.group_rate_limit is null and not leasehold.has_group_limits(q.name) then return; end if;
  insert into leasehold.starts (queue, group_name, at, expires_at, before, count)
  select q.name, limited.group_name, stamp.at,
    stamp.at + make_interval(secs => (limited.rate->>'perSeconds')::float8),
    coalesce(latest.before + latest.count, 0), limited.jobs
  from (
    select '' as group_name, q.rate_limit as rate, cardinality(p_steps) as jobs
    union all
    select started.group_name,
      coalesce(
        (select g.rate_limit from leasehold.groups g where g.queue = q.name and g.name = started.group_name),
        q.group_rate_limit
      ),
      count(*)::integer
    from (select p_groups[step] as group_name from unnest(p_steps) as step) started
    where started.group_name <> ''
    group by started.group_name
    offset 0
  ) limited
  left join lateral (
    select s.* from leasehold.starts s
    where s.queue = q.name and s.group_name = limited.group_name
    order by s.at desc limit 1
  ) latest on true
  -- The log stays in order even if the clock stands still or steps back.
  cross join lateral (select greatest(p_at, latest.at + interval '1 microsecond') as at) stamp
  where limited.rate is not null;
end $$;
