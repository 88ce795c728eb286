-- The live leases of an earlier claim. They are marked, so that they stay although the first caller hung up.
-- A row that another transaction has locked is not waited for, and comes without `marked`. Only claims that
-- ran at once with one key can hold more than `p_most_bytes`, and then the later jobs are left out.
create function leasehold.repeat_claim(p_key uuid, p_most_bytes integer)
returns table (
  id bigint, queue text, type text, payload text, group_name text, cost bigint, attempt integer,
  max_attempts integer, checkpoint text, metadata text, lease_token uuid, lease_expires_at timestamptz,
  lease_seconds float8, timeout_at timestamptz, created_at timestamptz, priority integer, expires_at timestamptz,
  parent_id bigint, tags text[], revision integer, steps text, marked boolean
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '250ms'
as $$
#variable_conflict use_column
declare
  v_ids bigint[] := array(
    select id from (
      select id, row_number() over earlier as place, sum(input_bytes + coalesce(checkpoint_bytes, 0)) over earlier as bytes
      from leasehold.live_jobs where claim_key = p_key window earlier as (order by started_at, id)
    ) held
    where place = 1 or bytes <= p_most_bytes
  );
begin
  update leasehold.live_jobs set claim_repeated = true where id = any(array(
    select id from leasehold.live_jobs where id = any(v_ids) and array_position(array[p_key], claim_key) > 0
    for no key update skip locked
  ));
  return query
  select l.id, l.queue::text collate "default", l.type, j.payload,
    nullif(l.group_name, '')::text collate "default", l.cost, l.attempt, l.max_attempts,
    (select p.checkpoint from leasehold.progress p where p.job_id = l.id), j.metadata,
    l.lease_token, l.lease_expires_at, l.lease_seconds, l.started_at + make_interval(secs => l.timeout_seconds),
    j.created_at, l.priority::integer, l.expires_at, l.parent_id, coalesce(j.tags, '{}'), j.revision,
    leasehold.steps_json(l.id), coalesce(l.claim_repeated, false)
  from leasehold.live_jobs l cross join lateral (select * from leasehold.jobs where id = l.id offset 0) j
  where l.id = any(v_ids) and array_position(array[p_key], l.claim_key) > 0
  order by l.started_at, l.priority desc, abs(l.position);
end $$;

-- For each of these claims that has live leases, the bytes of its jobs. Nearly always there is none.
create function leasehold.claim_sizes(p_keys uuid[]) returns table (claim_key text, bytes float8)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  return query
  select replace(l.claim_key::text, '-', ''), sum(l.input_bytes + coalesce(l.checkpoint_bytes, 0))::float8
  from leasehold.live_jobs l where l.claim_key = any(p_keys) group by l.claim_key;
end $$;
