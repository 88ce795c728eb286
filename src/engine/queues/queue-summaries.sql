-- Queues in order of name, with their settings (null when there are none) and figures. A queue exists
-- when it has settings or has had jobs.
create or replace function leasehold.queue_summaries(only_queue text, reach text, after text, most int, known_floors jsonb)
returns table (
  name text, settings leasehold.queues, counts json, oldest_ready_seconds float8, floors jsonb, blocked_groups int
)
language plpgsql stable
set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  with counted as (
    select c.queue collate "C" as name, json_object_agg(c.state, c.jobs) as counts,
      bool_or(c.state = 'ready' and c.jobs > 0) as has_ready
    from leasehold.job_counts(only_queue) c group by 1
  ), configured as (
    select q.name, q as settings from leasehold.queues q where only_queue is null or q.name = only_queue
  ), page as (
    select coalesce(c.name, q.name) as name, q.settings, c.counts, c.has_ready
    from counted c full join configured q on q.name = c.name
    where coalesce(c.name, q.name) > after and (reach is null or coalesce(c.name, q.name) ~ reach)
    order by 1 limit most
  )
  select p.name, p.settings, p.counts,
    case when p.has_ready then extract(epoch from moment - least(oldest.ready_at, moment))::float8 end,
    oldest.floors,
    (select count(*)::int from leasehold.blocked_groups(p.name, moment, 100000))
  from page p
  left join lateral (
    select * from leasehold.oldest_ready(p.name, known_floors -> p.name) where p.has_ready offset 0
  ) oldest on true
  order by p.name;
end $$;
