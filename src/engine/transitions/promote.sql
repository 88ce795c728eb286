-- Makes ready the jobs that came due since `p_from`, earliest first. `upto` is how far it has looked.
create function leasehold.promote_jobs(
  p_from timestamptz, p_limit integer, out upto timestamptz, out jobs integer
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_sort = off
as $$
declare
  v_at timestamptz := leasehold.now();
  v_ids bigint[];
begin
  select count(*), max(run_at), array_agg(id order by run_at, position) into jobs, upto, v_ids
  from (
    select id, run_at, position from leasehold.live_jobs
    where state = 'scheduled' and run_at >= least(p_from, v_at) - interval '1 second' and run_at <= v_at
    order by run_at, position limit p_limit for update skip locked
  ) locked;

  if jobs < p_limit then upto := v_at; end if;
  if jobs > 0 then perform leasehold.line_up(v_ids, 'scheduled', v_at); end if;
end $$;
