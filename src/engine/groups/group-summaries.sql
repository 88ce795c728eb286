-- The named groups with their settings, backoff and counts. There are no counters by group,
-- which would cost every job a write: jobs are counted in the indexes, each state up to `most_jobs`.
create function leasehold.group_summaries(of_queue text, names text[], most_jobs int)
returns table (
  name text, failures integer, suspended boolean, probing boolean, version text, weight integer, concurrency integer,
  rate_limit jsonb, backoff jsonb, paused boolean, blocked_until timestamptz, counts json
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  q leasehold.queues := leasehold.queue_settings(of_queue);
  running jsonb := (
    select jsonb_object_agg(r.name, r.jobs) from leasehold.running_by_group(of_queue) r where r.name = any(names)
  );
begin
  return query
  select wanted.name, coalesce(own.failures, 0), coalesce(own.suspended, false),
    leasehold.is_probing(own.probing, own.backoff, q.group_backoff),
    own.version, coalesce(own.weight, {{DEFAULTS.groupWeight}}), own.concurrency, own.rate_limit, own.backoff,
    coalesce(own.paused, false), greatest(own.blocked_until, own.held_until),
    json_build_object(
      'scheduled', not_ready.jobs[1],
      'waiting', not_ready.jobs[2],
      'ready', (
        select count(*) from (
          select from leasehold.live_jobs l
          where l.state = 'ready' and l.queue = of_queue and l.group_name = wanted.name
          order by l.priority limit most_jobs
        ) jobs
      ),
      'running', coalesce(running -> wanted.name, '0'),
      'failed', (
        -- A range and an order on the group leave the planner no index but the one that has the group.
        select count(*) from (
          select from leasehold.outcomes o
          where o.state = 'failed' and o.group_name <> ''
            and o.queue = of_queue and o.group_name between wanted.name and wanted.name
          order by o.group_name limit most_jobs
        ) jobs
      )
    )
  from unnest(names) with ordinality wanted (name, place)
  left join lateral (
    select * from leasehold.groups g where g.queue = of_queue and g.name = wanted.name limit 1
  ) own on true
  cross join lateral (
    select array(
      select (
        select count(*) from (
          select from leasehold.live_jobs l
          where l.state in ('scheduled', 'waiting') and l.group_name <> ''
            and l.queue = of_queue and l.group_name between wanted.name and wanted.name and l.state = each_state
          order by l.group_name limit most_jobs
        ) jobs
      )
      from unnest(array['scheduled', 'waiting']) each_state
    ) as jobs
    offset 0
  ) not_ready
  order by wanted.place;
end $$;
