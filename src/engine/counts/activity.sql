-- The last `p_steps` steps of a chart, oldest first, for one queue or summed over all that are within reach.
create function leasehold.activity_points(
  p_step_seconds integer, p_steps integer, p_queue text default null, p_reach text default null
) returns table (
  at timestamptz, enqueued float8, started float8, completed float8, failed float8, cancelled float8, retried float8,
  wait_seconds float8, run_seconds float8
) language plpgsql volatile set plan_cache_mode = force_custom_plan as $$
declare
  v_step interval := make_interval(secs => p_step_seconds);
  v_latest timestamptz := date_bin(v_step, leasehold.now(), 'epoch');
begin
  return query
  select steps.at, coalesce(sum(a.enqueued), 0)::float8, coalesce(sum(a.started), 0)::float8,
    coalesce(sum(a.completed), 0)::float8, coalesce(sum(a.failed), 0)::float8,
    coalesce(sum(a.cancelled), 0)::float8, coalesce(sum(a.retried), 0)::float8,
    sum(a.waited_seconds) / nullif(sum(a.started), 0), sum(a.ran_seconds) / nullif(sum(a.ended), 0)
  from (select v_latest - v_step * back as at from generate_series(0, p_steps - 1) back) steps
  left join leasehold.activity a on a.at = steps.at and a.step_seconds = p_step_seconds
    and a.at > v_latest - v_step * p_steps
    and (p_queue is null or a.queue = p_queue) and (p_reach is null or a.queue ~ p_reach)
  group by 1 order by 1;
end $$;
