-- Ends attempts that did not complete: by `fail`, `release`, `suspend`, `expire`, or `return`, which is a release
-- on behalf of a caller that hung up. A null delay means the job's retry policy. A refused call has no row.
create function leasehold.end_attempts(
  p_ending text, p_ids bigint[], p_tokens uuid[], p_reaches text[] default null,
  p_delays float8[] default null, p_checkpoints text[] default null, p_retryable boolean[] default null,
  p_messages text[] default null, p_codes text[] default null, p_stacks text[] default null,
  p_keep_places boolean[] default null
) returns table (id bigint, state text, run_at timestamptz, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
#variable_conflict use_column
declare
  v_at timestamptz := leasehold.now();
  v_spent boolean := p_ending in ('fail', 'expire');
  v_ending text := case when v_spent then p_ending else 'release' end;
  v_jobs leasehold.live_jobs[];
  v_states text[];
  fate record;
  v_related boolean := false;
  v_targets text[];
begin
  if v_spent then
    select * into p_delays, p_retryable, v_targets
    from leasehold.apply_sqs_rules(p_ending = 'expire', p_ids, p_tokens, p_reaches, p_delays, p_retryable);
  end if;

  with ended as (
    update leasehold.live_jobs l set (run_at, error_code, checkpoint_bytes) = (
      select
        case
          when p_ending in ('return', 'suspend') or p_keep_places[item.n] or l.cancel_requested then l.run_at
          when v_spent and (l.attempt >= l.max_attempts or p_retryable[item.n] is false) then l.run_at
          else v_at + make_interval(secs => coalesce(p_delays[item.n], (
            select leasehold.retry_delay(j.retry, l.attempt - greatest(j.attempts_replaced, l.step_attempt - 1, 0), random())
            from leasehold.jobs j where j.id = l.id
          )))
        end,
        case when v_spent then p_codes[item.n] else l.error_code end,
        coalesce(octet_length(p_checkpoints[item.n]), l.checkpoint_bytes)
      from (select width_bucket(l.id, (select p_ids)) as n) item
    ),
      attempt = l.attempt - (not v_spent)::integer,
      expired_before = l.expired_before or p_ending = 'expire',
      lease_token = case when p_ending in ('release', 'suspend') then l.lease_token end
    where l.id = any(p_ids) and (p_ending <> 'return' or l.claim_repeated is null) and leasehold.holds_lease(
      l.state, l.lease_token, l.queue,
      p_tokens[width_bucket(l.id, (select p_ids))], p_reaches[width_bucket(l.id, (select p_ids))]
    )
    returning l as job, width_bucket(l.id, (select p_ids)) as n
  ), judged as (
    select job, n, case
      when (job).cancel_requested then 'cancelled'
      when v_spent and ((job).attempt >= (job).max_attempts or p_retryable[n] is false) then 'failed'
      when (job).expires_at <= v_at then 'cancelled'
      when p_ending = 'suspend' then 'waiting'
      when (job).run_at > v_at then 'scheduled'
      else 'ready'
    end as state
    from ended
  ), recorded as (
    insert into leasehold.errors (
      job_id, number, at, attempt, message, code, stack, worker_id, lease_token, next_state, next_run_at
    )
    select (job).id, nextval('leasehold.numbers'), v_at, (job).attempt, p_messages[n], p_codes[n], p_stacks[n],
      (job).worker_id, case when p_ending = 'fail' then p_tokens[n] end, state,
      case when state in ('scheduled', 'ready') then (job).run_at end
    from judged where v_spent
  )
  select array_agg(job order by n), array_agg(state order by n) into v_jobs, v_states from judged;
  if v_jobs is null then return; end if;

  if p_checkpoints is not null then
    perform leasehold.save_progress(array_agg(id), null, array_agg(p_checkpoints[width_bucket(id, (select p_ids))]))
    from unnest(v_jobs);
  end if;
  if v_spent then
    perform leasehold.record_failures(array(select job from unnest(v_jobs) job where not job.cancel_requested), v_at);
  end if;

  for fate in
    select nullif(nullif(v_states[n], 'ready'), 'scheduled') as state, array_agg(v_jobs[n].id order by n) as ids,
      p_ending = 'return' or p_keep_places[width_bucket(v_jobs[n].id, (select p_ids))] is true as keeps_place,
      array_agg(v_jobs[n]) as jobs
    from generate_subscripts(v_jobs, 1) as n group by 1, keeps_place
  loop
    if fate.state is null then
      perform leasehold.line_up(fate.ids, 'running', v_at, p_ending => v_ending, p_keep_place => fate.keeps_place);
      perform leasehold.announce_room(fate.jobs);
    elsif fate.state = 'waiting' then
      perform leasehold.park_jobs(fate.jobs, 'step', v_ending, v_at, p_keep_head => fate.keeps_place);
    else
      if fate.state = 'cancelled' then
        perform leasehold.blame_expiry(array(select id from unnest(fate.jobs) where not cancel_requested), v_at);
      end if;
      v_related := (leasehold.finish_jobs(fate.ids, fate.state, v_ending, v_at)).related or v_related;
    end if;
  end loop;
  if v_targets is not null then perform leasehold.move_to_queues(p_ids, v_targets, v_at); end if;

  return query
  select v_jobs[n].id, v_states[n], case when v_states[n] in ('scheduled', 'ready') then v_jobs[n].run_at end,
    v_jobs[n].queue::text, date_part('epoch', v_at - v_jobs[n].started_at), v_related
  from generate_subscripts(v_jobs, 1) as n;
end $$;
