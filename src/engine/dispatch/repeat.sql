-- The live leases of earlier claims. They are marked, so that they stay although the first caller hung up.
-- A row that another transaction has locked is not waited for, and comes without `marked`.
create function leasehold.repeat_claims(p_keys uuid[])
returns table (
  claim_key text, id bigint, queue text, type text, payload text, group_name text, cost bigint, attempt integer,
  max_attempts integer, checkpoint text, metadata text, lease_token uuid, lease_expires_at timestamptz,
  lease_seconds float8, timeout_at timestamptz, marked boolean
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '250ms'
as $$
#variable_conflict use_column
declare
  v_ids bigint[] := array(select id from leasehold.live_jobs where claim_key = any(p_keys));
begin
  if cardinality(v_ids) = 0 then return; end if;
  update leasehold.live_jobs set claim_repeated = true where id = any(array(
    select id from leasehold.live_jobs where id = any(v_ids) and array_position(p_keys, claim_key) > 0
    for no key update skip locked
  ));
  return query
  select replace(l.claim_key::text, '-', ''), l.id, l.queue::text collate "default", l.type, j.payload,
    nullif(l.group_name, '')::text collate "default", l.cost, l.attempt, l.max_attempts,
    (select p.checkpoint from leasehold.progress p where p.job_id = l.id), j.metadata,
    l.lease_token, l.lease_expires_at, l.lease_seconds, l.started_at + make_interval(secs => l.timeout_seconds),
    coalesce(l.claim_repeated, false)
  from leasehold.live_jobs l cross join lateral (select payload, metadata from leasehold.jobs where id = l.id offset 0) j
  where l.id = any(v_ids) and array_position(p_keys, l.claim_key) > 0
  order by l.started_at, l.priority desc, abs(l.position);
end $$;
