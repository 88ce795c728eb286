-- Jobs that have just been leased, with an array for each field, because a row for each job took a sixth of the
-- service's time. The last three hold JSON texts joined by chr(1), which JSON cannot contain, so that a large
-- payload needs no escaping. An empty text stands for none, and `rare_fields` has only the jobs that have any. Times
-- are slow to write, so `lease_expires_at` is null where it is the `usual_expiry`.
create type leasehold.leased_jobs as (
  ranks integer[], ids bigint[], types text[], costs bigint[], attempts integer[], max_attempts integer[],
  bytes integer[], waited_seconds float8[], usual_expiry timestamptz, lease_expires_at timestamptz[], timeout_at timestamptz[],
  priorities integer[], created_at timestamptz[], rare_fields text, metadata text, payloads text
);

-- Makes the picked jobs running. They are locked, so their rows are still where they were found. A job's rank is
-- its place in `p_rows`. By rank, `p_owners` has the claim that gets each job, and `p_groups` its group, which is
-- needed only in a queue with limits. The last three arguments have an item for each claim.
create function leasehold.start_jobs(
  q leasehold.queues, p_rows tid[], p_owners integer[], p_groups text[], p_frees_keys boolean,
  p_slot bigint, p_token_bytes bytea,
  p_workers text[], p_lease_seconds float8[], p_claim_keys uuid[]
) returns leasehold.leased_jobs language plpgsql volatile as $$
declare
  -- Read after the jobs were picked, since one may have become ready after the claim began.
  v_at timestamptz := leasehold.now();
  leased leasehold.leased_jobs;
  v_default_seconds float8 := leasehold.default_lease_seconds(q);
  v_usual_expiry timestamptz := v_at + make_interval(secs => coalesce(p_lease_seconds[1], v_default_seconds));
begin
  if p_frees_keys then perform leasehold.free_keys_held_until_start(p_rows); end if;
  with started as (
    update leasehold.live_jobs l set
      state = 'running', attempt = l.attempt + 1, slot = p_slot, passed_over_at = null,
      -- If it has expired since it was picked, a moment ago, then that was its start.
      started_at = least(v_at, l.expires_at - interval '1 microsecond'),
      lease_token = encode(substring(p_token_bytes from 16 * picked.rank - 15 for 16), 'hex')::uuid,
      lease_seconds = picked.seconds, worker_id = p_workers[picked.claim], claim_key = p_claim_keys[picked.claim],
      lease_expires_at = v_at + make_interval(secs => least(picked.seconds, l.timeout_seconds)),
      in_line = q.group_ordered and l.group_name <> '',
      position = case when q.group_ordered and l.group_name <> '' then -abs(l.position) else l.position end,
      unique_key = case when l.unique_until is distinct from 'started' then l.unique_key end
    from (
      select row, rank::integer, p_owners[rank] as claim,
        coalesce(p_lease_seconds[p_owners[rank]], v_default_seconds) as seconds
      from unnest(p_rows) with ordinality as picked (row, rank) offset 0
    ) picked
    where l.ctid = picked.row
    returning picked.rank, l.id, l.type, l.cost, l.attempt, l.max_attempts, l.input_bytes, l.checkpoint_bytes,
      l.lease_expires_at, l.timeout_seconds, l.priority, l.expires_at, l.parent_id, l.step_count,
      date_part('epoch', v_at - l.run_at) as waited
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds)
    select q.name, 'ready', 'running', count(*), sum(waited) from started
  )
  select array_agg(rank), array_agg(id), array_agg(type), array_agg(cost), array_agg(attempt),
    array_agg(max_attempts), array_agg(input_bytes + coalesce(checkpoint_bytes, 0)), array_agg(waited),
    v_usual_expiry, array_agg(nullif(lease_expires_at, v_usual_expiry)), array_agg(v_at + make_interval(secs => timeout_seconds)),
    array_agg(priority::integer), array_agg(created_at),
    string_agg(leasehold.rare_fields(rank, id, expires_at, parent_id, tags, revision, step_count, checkpoint_bytes), chr(1))
      filter (where num_nonnulls(expires_at, parent_id, tags, revision, step_count, checkpoint_bytes) > 0),
    string_agg(coalesce(metadata, ''), chr(1)), string_agg(coalesce(payload, ''), chr(1))
  into leased
  from started
  left join lateral (
    select created_at, tags, revision, metadata, payload from leasehold.jobs j where j.id = started.id offset 0
  ) input on true;
  if q.limited then perform leasehold.record_starts(q, p_groups, v_at); end if;
  return leased;
end $$;

-- What most jobs lack, as three texts: the job's rank with its small fields, its steps, and its checkpoint.
create function leasehold.rare_fields(
  p_rank integer, p_id bigint, p_expires_at timestamptz, p_parent_id bigint, p_tags text[], p_revision integer,
  p_steps integer, p_checkpoint_bytes integer
) returns text language plpgsql stable as $$
declare
  v_checkpoint text;
begin
  if p_checkpoint_bytes is not null then select checkpoint into v_checkpoint from leasehold.progress where job_id = p_id; end if;
  return concat(
    json_build_array(p_rank, leasehold.rfc3339(p_expires_at), p_parent_id::text, coalesce(p_tags, '{}'), p_revision), chr(1),
    case when p_steps is not null then leasehold.steps_json(p_id) end, chr(1), v_checkpoint
  );
end $$;

create function leasehold.default_lease_seconds(q leasehold.queues) returns float8
language sql immutable as $$ select coalesce((q.defaults->>'leaseSeconds')::float8, {{DEFAULTS.leaseSeconds}}) $$;

-- Before the jobs start, while their rows still name their keys. It waits for no `replace`, which locks the row
-- of a job that has not started before it touches the job's key.
create function leasehold.free_keys_held_until_start(p_rows tid[]) returns void language plpgsql volatile as $$
begin
  perform leasehold.free_unique_keys(array(
    select l from leasehold.live_jobs l where ctid = any(p_rows) and unique_until = 'started' and unique_key is not null
  ));
end $$;
