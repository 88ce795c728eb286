-- Of messages that have been received before: what a claim does not say.
create function leasehold.message_histories(p_ids bigint[])
returns table (id bigint, first_started_at timestamptz, moved_from text)
language sql stable set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
  select j.id, coalesce(j.first_started_at, (select l.started_at from leasehold.live_jobs l where l.id = j.id)), j.moved_from::text
  from leasehold.jobs j where j.id = any(p_ids)
$$;

-- Does for one queue what the sweeps would do a moment later, since SQS's times are exact. Gives the lapsed
-- attempts, and a row of nulls if delayed jobs became ready. What is older, and any grace after an outage, is left to them.
create function leasehold.catch_up_queue(p_queue text)
returns table (state text, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
#variable_conflict use_column
declare
  v_window constant integer := 1000;
  v_at timestamptz := leasehold.now();
  v_since timestamptz := v_at - interval '1 second';
  v_ids bigint[];
begin
  v_ids := array(
    select id from (
      select id, queue from leasehold.live_jobs where lease_expires_at between v_since and v_at
      order by lease_expires_at desc limit v_window
    ) lapsed where queue = p_queue
  );
  if v_ids <> '{}' and (select seen_at from leasehold.service) >= v_since then
    -- If a sweep has them just now, the caller should see its commit.
    perform from leasehold.live_jobs where id = any(v_ids) order by id for update;
    return query select * from leasehold.reclaim_jobs(v_ids, v_at);
  end if;
  v_ids := array(
    select id from (
      select id, queue from leasehold.live_jobs where state = 'scheduled' and run_at between v_since and v_at
      order by run_at desc limit v_window
    ) due where queue = p_queue
  );
  if v_ids = '{}' then return; end if;
  perform from leasehold.live_jobs where id = any(v_ids) order by id for update;
  if leasehold.promote_jobs(v_ids) > 0 then
    return query select null::text, null::text, null::float8, false;
  end if;
end $$;
