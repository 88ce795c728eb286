-- The names of the first `most` queues after `after`. A queue exists when it has settings or has had jobs.
create function leasehold.queue_names(after text, most int, reach text default null) returns text[]
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashagg = off set jit = off
set plan_cache_mode = force_custom_plan
as $$
declare
  unrolled record := leasehold.unrolled_xids();
begin
  return array(
    (select name from leasehold.queues where name > after and (reach is null or name ~ reach) order by 1 limit most)
    union
    (select distinct queue from leasehold.queue_counts where queue > after and (reach is null or queue ~ reach)
     order by 1 limit most)
    union
    select queue collate "C" from leasehold.unrolled_changes(unrolled.from_xid, unrolled.open_xids)
    where queue collate "C" > after and (reach is null or queue ~ reach)
    order by 1 limit most
  );
end $$;

-- Those of the queues that exist, in order of name, with their settings and figures. They share what one call
-- may read, so the figures of a long page are exact in fewer cases.
create function leasehold.queue_summaries(names text[], known_floors jsonb, most_lanes int) returns table (
  name text, paused boolean, concurrency integer, rate_limit jsonb, group_concurrency integer, group_rate_limit jsonb,
  group_ordered boolean, group_backoff jsonb, max_pass_over_seconds float8, defaults jsonb, retention json,
  held_until timestamptz, counts json, oldest_ready_seconds float8, floors jsonb, blocked_groups int,
  max_unfinished integer, on_finish jsonb, limits text[], push jsonb, held_back float8, sqs jsonb
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  with counted as (
    select c.queue collate "C" as name, json_object_agg(c.state, c.jobs) as counts,
      max(c.jobs) filter (where c.state = 'ready') as ready
    from leasehold.job_counts_in(names) c group by 1
  ), configured as (
    select q.name, q as settings from leasehold.queues q where q.name = any(names)
  ), page as (
    select coalesce(c.name, q.name) as name, q.settings, c.counts, coalesce(c.ready, 0) as ready,
      greatest(count(*) filter (where c.ready > 10) over (), 1) as sharers
    from counted c full join configured q on q.name = c.name
  )
  select p.name, coalesce(q.paused, false), q.concurrency, q.rate_limit, q.group_concurrency, q.group_rate_limit,
    coalesce(q.group_ordered, false), q.group_backoff,
    coalesce(q.max_pass_over_seconds, {{DEFAULTS.maxPassOverSeconds}}), coalesce(q.defaults, '{}'),
    json_build_object(
      'completedSeconds', leasehold.retention_seconds(q.retention, 'completed'),
      'failedSeconds', leasehold.retention_seconds(q.retention, 'failed')
    ),
    case when q.held_until > moment then q.held_until end, p.counts,
    case when p.ready > 0 then extract(epoch from moment - least(oldest.ready_at, moment))::float8 end,
    oldest.floors, blocked.groups, q.max_unfinished, q.on_finish, coalesce(q.limits, '{}'), q.push,
    case
      when p.ready = 0 or q.paused or q.held_until > moment then p.ready
      when blocked.groups = 0 and q.limited is not true then 0
      else leasehold.held_back(p.name, blocked.groups, moment, (20000 / p.sharers)::int)
    end::float8,
    q.sqs - '{kept,tags}'::text[]
  from page p
  cross join lateral (select (p.settings).*) q
  left join lateral (
    select * from leasehold.oldest_ready(p.name, known_floors -> p.name, least(most_lanes / p.sharers, 100)::int)
    where p.ready > 0 offset 0
  ) oldest on true
  cross join lateral (
    select case
      when exists (select from leasehold.groups g where g.queue = p.name offset 0)
      then (select count(*)::int from leasehold.blocked_groups(p.name, moment, 100000))
      else 0
    end as groups
    offset 0
  ) blocked
  order by p.name;
end $$;

create function leasehold.queue_exists(p_queue text) returns boolean
language sql stable as $$
  select exists (select from leasehold.queues where name = p_queue) or exists (select from leasehold.job_counts(p_queue))
$$;
