-- Why a failed or cancelled job cannot come back, or nulls. If it can, its unique key is now taken for it.
-- `runs` holds, by schedule, the run that the caller has cleared already and is about to bring back.
create function leasehold.clear_for_revival(
  p_id bigint, p_cause text, inout runs jsonb, out code text, out detail text
) language plpgsql volatile as $$
declare
  job record;
  v_other bigint;
  v_skips boolean;
begin
  select j.queue, j.schedule, j.run_id, j.lost_dependency,
    case when j.unique_until is distinct from 'started' or o.started_at is null then j.unique_key end as unique_key
  into job from leasehold.jobs j, leasehold.outcomes o where j.id = p_id and o.job_id = p_id;

  -- A child's dependency may be a sibling that comes back with it. If not, the review cancels it again.
  v_other := case when p_cause <> 'parent' then leasehold.broken_dependency(p_id) end;
  if v_other is not null or (p_cause = 'retry' and leasehold.lost_dependency_unnoted(p_id)) then
    code := 'invalid_state';
    detail := format('Job %s depends on %s, which did not complete', p_id, coalesce('job ' || v_other, 'another')) || case
      when exists (select from leasehold.jobs where id = v_other) then '. Retry that one first.'
      else ' and is no longer kept. To run it anyway, enqueue it again without that dependency.'
    end;
    return;
  end if;

  perform from leasehold.schedules where name = job.schedule and overlap = 'skip' for update;
  v_skips := found;
  if v_skips then
    select (select run_id from leasehold.jobs j where j.id = l.id) into v_other
    from leasehold.live_jobs l where l.schedule = job.schedule limit 1;
    v_other := coalesce(v_other, (runs->>job.schedule)::bigint);
    if v_other <> job.run_id then
      code := 'invalid_state';
      detail := format(
        'Schedule %s does not overlap its runs, and job %s is unfinished. Retry when it has finished.',
        job.schedule, v_other
      );
      return;
    end if;
  end if;

  if job.unique_key is not null then
    insert into leasehold.unique_keys (job_id, queue, key) values (p_id, job.queue, job.unique_key) on conflict do nothing;
    if not found and not leasehold.follow_holder_again(p_id, job.queue, job.unique_key) then
      code := 'unique_conflict';
      detail := format('Another job now holds the uniqueKey of job %s. Cancel that job, or let it finish.', p_id);
      return;
    end if;
  end if;
  if v_skips then runs := runs || jsonb_build_object(job.schedule, job.run_id); end if;
end $$;

-- For a successor that was cancelled: takes the key over once more, if the job that it follows still has it.
create function leasehold.follow_holder_again(p_id bigint, p_queue text, p_key text) returns boolean
language plpgsql volatile as $$
declare
  v_holder bigint := (select job_id from leasehold.unique_keys where queue = p_queue and key = p_key);
begin
  if exists (select from leasehold.splits where job_id = p_id)
    or not exists (select from leasehold.dependencies where job_id = p_id and dependency_id = v_holder)
  then
    return false;
  end if;
  -- That job may be between two attempts. The successor waits for it all the same.
  update leasehold.unique_keys set job_id = p_id, taken_from = v_holder
  where queue = p_queue and key = p_key and job_id = v_holder;
  return found;
end $$;

-- Brings failed and cancelled jobs back, under the settler's lock. Gives a row for each such job, with a
-- code if it has to stay as it is. `p_cause` is `retry` by hand, or the relative that came back first:
-- `parent`, `child` or `dependency`.
create function leasehold.revive_jobs(p_ids bigint[], p_cause text, p_at timestamptz)
returns table (id bigint, code text, detail text)
language plpgsql volatile as $$
#variable_conflict use_column
declare
  v_ids bigint[];
  v_dependent bigint[];
  v_id bigint;
  v_plain boolean;
  v_runs jsonb := '{}'::jsonb;
  v_down bigint[] := array(
    select job_id from leasehold.outcomes where job_id = any(p_ids) and state || '' <> 'completed' order by job_id for update
  );
  v_cycles jsonb;
begin
  if cardinality(v_down) = 0 then return; end if;
  -- A retry by hand answers for all that it will bring back. The later steps check again, since jobs change meanwhile.
  v_cycles := leasehold.cycles_after_revival(v_down, p_look_ahead => p_cause = 'retry');

  for v_id, v_plain in
    select o.job_id,
      o.ending <> 'dependency'
        and (select num_nonnulls(j.unique_key, j.schedule, j.lost_dependency) = 0 from leasehold.jobs j where j.id = o.job_id)
        and not exists (select from leasehold.dependencies d where d.job_id = o.job_id offset 0)
    from leasehold.outcomes o where o.job_id = any(v_down) order by o.job_id
  loop
    id := v_id;
    code := null;
    detail := null;
    if v_cycles ? v_id::text then
      code := 'invalid_state';
      detail := format(
        'Retrying job %s would leave jobs %s waiting for each other. Enqueue a new job in its place.',
        v_id, v_cycles->>v_id::text
      );
    elsif not v_plain then
      select * into v_runs, code, detail from leasehold.clear_for_revival(v_id, p_cause, v_runs);
    end if;
    if code is null then v_ids := v_ids || v_id; end if;
    return next;
  end loop;
  if v_ids is null then return; end if;

  if p_cause in ('retry', 'parent') then
    update leasehold.jobs set expires_at = null, expires_in_seconds = null where id = any(v_ids) and expires_at is not null;
  end if;
  update leasehold.jobs set revision = leasehold.next_revision(queue, revision)
  where id = any(v_ids) and leasehold.next_revision(queue, revision) is not null;
  with taken as (
    delete from leasehold.outcomes where job_id = any(v_ids)
    returning job_id, queue, state, ending, run_at, started_at, attempt, max_attempts, error_code, lease_token
  ), revived as (
    insert into leasehold.live_jobs (
      id, position, run_at, attempt, max_attempts, input_bytes, watched, state, queue, waiting_on, started_at,
      checkpoint_bytes, error_code, unique_key, parent_id, schedule, lease_token, expires_at,
      step_count, step_bytes, step_attempt, has_step_children, {{liveOptions except max_attempts, unique_key, expires_at}}
    )
    select j.id, j.id, case when p_cause = 'retry' then p_at else greatest(o.run_at, p_at) end, o.attempt,
      case when split.done then o.max_attempts else o.attempt + j.max_attempts end,
      leasehold.input_bytes(j.payload, j.metadata, j.tags) + leasehold.bytes_in_claim(step.count, step.bytes),
      exists (select from leasehold.dependencies d where d.dependency_id = j.id offset 0),
      'waiting', j.queue,
      case
        when not split.done and j.step_children is null then 'dependencies'
        when p_cause = 'child' then 'children'
        else 'retries'
      end,
      o.started_at, (select octet_length(p.checkpoint) from leasehold.progress p where p.job_id = j.id), o.error_code,
      (select k.key from leasehold.unique_keys k where k.queue = j.queue and k.key = j.unique_key and k.job_id = j.id),
      j.parent_id, j.schedule, case when o.ending <> 'complete' then o.lease_token end,
      case when not split.done then leasehold.live_expiry(j.expires_at, p_at) end,
      step.count, step.bytes, step.attempt, j.step_children >= 0,
      {{liveOptions except max_attempts, unique_key, expires_at}}
    from taken o
    cross join lateral (select * from leasehold.jobs j where j.id = o.job_id offset 0) j
    cross join lateral (select exists (select from leasehold.splits s where s.job_id = j.id) as done offset 0) split
    cross join lateral leasehold.step_totals(j.id) step
    returning id, waiting_on, watched, parent_id
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs)
    select queue, state, 'waiting', count(*) from taken group by queue, state
  ), left_to_do as (
    insert into leasehold.follow_ups (job_id, step)
    select id, 'revive_dependants' from revived where watched
    union all select distinct parent_id, 'revive_parent' from revived r
      where parent_id is not null and p_cause <> 'parent' and (select from_step from leasehold.jobs where id = r.id) is null
    union all select id, 'retry_children' from revived where waiting_on = 'retries'
    union all select id, 'finish_parent' from revived where waiting_on = 'children'
  )
  select array_agg(id) filter (where waiting_on = 'dependencies') into v_dependent from revived;

  perform leasehold.review_dependants(v_dependent, p_at);
end $$;

-- A retry by hand. Gives a row for each known job, with a code if it was refused. A step or a payload is for a single job.
create function leasehold.retry_jobs(
  p_ids bigint[], p_reach text default null, p_from_step text default null, p_payload text default null
) returns table (id bigint, code text, detail text)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
  v_ids bigint[];
  v_state text;
  v_ancestor bigint;
  v_rewinds boolean := num_nonnulls(p_from_step, p_payload) > 0;
begin
  perform leasehold.lock_settler();
  -- Every workflow now waits for us, so we wait for nobody: an open transaction may hold a key that a job needs.
  set local lock_timeout = '50ms';
  for id, v_state in
    select j.id, coalesce(
      (select l.state from leasehold.live_jobs l where l.id = j.id),
      (select o.state from leasehold.outcomes o where o.job_id = j.id)
    )
    from leasehold.jobs j where j.id = any(p_ids) and (p_reach is null or j.queue ~ p_reach)
  loop
    if v_state not in ('failed', 'cancelled') then
      code := 'invalid_state';
      detail := format('Job %s is %s. Only a failed or cancelled job can be retried.', id, v_state);
      return next;
      continue;
    end if;
    v_ancestor := leasehold.displaced_ancestor(id, greatest(5, 5000 / cardinality(p_ids)));
    if v_ancestor is null then
      v_ids := v_ids || id;
    else
      code := 'unique_conflict';
      detail := format(
        'Retrying job %s revives job %s, whose uniqueKey another job now holds. Cancel that job, or let it finish.',
        id, v_ancestor
      );
      return next;
    end if;
  end loop;
  if v_rewinds and v_ids is not null then perform leasehold.rewind_job(v_ids[1], p_payload, p_from_step); end if;
  for id, code, detail in select * from leasehold.revive_jobs(v_ids, 'retry', leasehold.now()) loop
    -- An error, so that the job stays as it was.
    if code is not null and v_rewinds then
      raise exception using errcode = case code when 'unique_conflict' then 'LH419' else 'LH409' end, message = detail;
    end if;
    return next;
  end loop;
end $$;
