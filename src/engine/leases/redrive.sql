-- How a spent attempt differs in a queue with SQS settings, whoever worked on it:
--
-- * A job whose lease has run out is ready again at once, unless it has a retry policy.
-- * A job that was given the most attempts there are never runs out of them.
-- * Under a redrive policy, a job that has had its receives or would fail for good goes to the dead-letter queue.
--   One that is tied to other jobs or to a schedule fails where it is, so that those hear of it.
--
-- It takes the arguments of `end_attempts` and gives them back with these changes. By job, `targets` has the queue
-- to move it to once it is ready. It is null if there is none.
create function leasehold.apply_sqs_rules(
  p_lapsed boolean, p_ids bigint[], p_tokens uuid[], p_reaches text[],
  inout p_delays float8[], inout p_retryable boolean[], out targets text[]
) language plpgsql volatile as $$
declare
  job record;
  v_is_endless boolean;
  v_is_dead boolean;
begin
  for job in
    select item.n::integer, l.*, j.retry is not null as has_policy,
      l.attempt - greatest(j.attempts_replaced, l.step_attempt - 1, 0) as receives,
      l.watched or num_nonnulls(l.unique_key, l.parent_id, l.schedule, l.has_step_children) > 0 as is_tied,
      (q.sqs->'redrive'->>'maxReceiveCount')::integer as most_receives,
      (select name from (values (q.sqs->'redrive'->>'queue')) dead (name)
       where name is not null and leasehold.queue_exists(name) and not leasehold.sqs_queue_is_deleted(name)) as target
    from unnest(p_ids, p_tokens, p_reaches) with ordinality as item (id, token, reach, n)
    cross join lateral (
      select sqs from leasehold.queues
      where name = (select queue from leasehold.live_jobs where id = item.id) and sqs is not null offset 0
    ) q
    cross join lateral (
      select * from leasehold.live_jobs
      where id = item.id and leasehold.holds_lease(state, lease_token, queue, item.token, item.reach) for no key update
    ) l
    cross join lateral (select retry, attempts_replaced from leasehold.jobs where id = item.id offset 0) j
  loop
    v_is_endless := job.max_attempts >= {{LIMITS.maxAttempts}};
    v_is_dead := job.target is not null and (
      job.receives >= job.most_receives or p_retryable[job.n] is false or (job.attempt >= job.max_attempts and not v_is_endless)
    );
    p_delays := coalesce(p_delays, array_fill(null::float8, array[cardinality(p_ids)]));
    if v_is_dead or (p_lapsed and not job.has_policy) then p_delays[job.n] := 0; end if;
    if v_is_dead then
      p_retryable := coalesce(p_retryable, array_fill(null::boolean, array[cardinality(p_ids)]));
      p_retryable[job.n] := not job.is_tied;
      targets := coalesce(targets, array_fill(null::text, array[cardinality(p_ids)]));
      targets[job.n] := job.target;
    end if;
    if job.attempt >= job.max_attempts and (v_is_endless or (v_is_dead and not job.is_tied)) then
      update leasehold.live_jobs set max_attempts = attempt + 1 where id = job.id;
    end if;

    update leasehold.jobs set first_started_at = job.started_at where id = job.id and first_started_at is null;
    -- Endless attempts must not leave endless errors.
    if job.attempt > {{LIMITS.errorsShown}} then
      delete from leasehold.errors where job_id = job.id and attempt <= job.attempt - {{LIMITS.errorsShown}};
    end if;
  end loop;
end $$;
