-- Notes that the service is up. If it was not for a while, the leases that ran out meanwhile get ten more
-- seconds, since their workers could not reach it. An instance that has just started, or has just failed
-- to reach the database, takes a shorter silence for an outage.
create function leasehold.grant_grace(p_at timestamptz, p_suspect boolean)
returns void language plpgsql volatile as $$
declare
  v_seen timestamptz := (select seen_at from leasehold.service);
begin
  if p_at between v_seen and v_seen + interval '400 milliseconds' then return; end if;
  select seen_at into v_seen from leasehold.service for no key update;
  if p_at - v_seen > (case when p_suspect then interval '1 second' else interval '5 seconds' end) then
    update leasehold.live_jobs set lease_expires_at = leasehold.now() + interval '10 seconds'
    where lease_expires_at > v_seen and lease_expires_at <= p_at;
  end if;
  update leasehold.service set seen_at = leasehold.now();
end $$;

-- Takes back jobs whose leases ran out since `p_from`. `upto` is how far it has looked.
create function leasehold.reclaim_jobs(
  p_from timestamptz, p_limit integer, p_suspect boolean, out upto timestamptz,
  out queues text[], out states text[], out ran_seconds float8[], out related boolean
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_sort = off
set lock_timeout = '1s'
as $$
declare
  v_at timestamptz := leasehold.now();
  lapsed record;
begin
  perform leasehold.grant_grace(v_at, p_suspect);
  select count(*) as jobs, max(lease_expires_at) as latest,
    array_agg(id order by id) as ids, array_agg(lease_token order by id) as tokens,
    -- Only a first expiry is retried at once, so that the neighbours of a job that kills workers drift off.
    array_agg(case when expired_before is not true then 0::float8 end order by id) as delays,
    array_agg(case when timed_out then 'timeout' else 'lease_expired' end order by id) as codes,
    array_agg(case
      when timed_out then format('The attempt ran past its timeout of %s seconds.', timeout_seconds)
      else 'The lease ran out without a heartbeat.'
    end order by id) as messages
  into lapsed
  from (
    select id, lease_token, lease_expires_at, expired_before, timeout_seconds,
      started_at + make_interval(secs => timeout_seconds) <= lease_expires_at as timed_out
    from leasehold.live_jobs
    where lease_expires_at >= least(p_from, v_at) - interval '1 second' and lease_expires_at <= v_at
    order by lease_expires_at limit p_limit for update skip locked
  ) locked;

  upto := case when lapsed.jobs = p_limit then lapsed.latest else v_at end;
  if lapsed.jobs = 0 then return; end if;
  select array_agg(e.queue), array_agg(e.state), array_agg(e.seconds), bool_or(e.related)
  into queues, states, ran_seconds, related
  from leasehold.end_attempts(
    'expire', lapsed.ids, lapsed.tokens, p_delays => lapsed.delays, p_messages => lapsed.messages, p_codes => lapsed.codes
  ) e;
end $$;
