-- A `retain` task gives a new MessageRetentionPeriod to the jobs that had the old one. Its terms are `to`, in seconds,
-- and the list `from`, in which null stands for no expiry. A job that was given an expiry of its own keeps it.

-- It takes over from an earlier one, so that undoing a mistake stops the loss at once.
create function leasehold.begin_retaining(p_queue text, p_terms jsonb) returns bigint
language plpgsql volatile as $$
declare
  v_earlier jsonb;
begin
  delete from leasehold.sqs_tasks where queue = p_queue and kind = 'retain'
  returning terms->'from' || (terms->'to') into v_earlier;
  return leasehold.begin_sqs_task(p_queue, 'retain', jsonb_set(p_terms, '{from}', coalesce(v_earlier, '[]') || (p_terms->'from')));
end $$;

create function leasehold.retain_messages(task leasehold.sqs_tasks) returns leasehold.sqs_step
language plpgsql volatile as $$
declare
  v_from float8[] := array(select jsonb_array_elements_text(task.terms->'from')::float8);
  v_to float8 := (task.terms->>'to')::float8;
  v_at timestamptz := leasehold.now();
  v_ids bigint[];
  v_held bigint[];
  step leasehold.sqs_step;
begin
  select ids, reached into v_ids, step.reached from leasehold.next_unfinished(task.queue, task.reached, task.id, 1000);
  v_ids := array(
    select id from leasehold.jobs where id = any(v_ids) and case
      when expires_in_seconds is null then expires_at is null and array_position(v_from, null) is not null
      else expires_in_seconds <> v_to and (expires_in_seconds = any(v_from) or moved_from is not null)
    end
  );
  v_held := array(
    select id from leasehold.live_jobs where id = any(v_ids) and queue || '' = task.queue for no key update skip locked
  );
  step.passed_over := cardinality(v_held) < cardinality(v_ids);

  with changed as (
    update leasehold.jobs set expires_in_seconds = v_to,
      expires_at = coalesce(expires_at - make_interval(secs => expires_in_seconds), created_at) + make_interval(secs => v_to)
    where id = any(v_held) returning id, expires_at
  )
  update leasehold.live_jobs l set expires_at = leasehold.live_expiry(changed.expires_at, v_at)
  -- A job that has split starts no more attempts, and so cannot expire.
  from changed where l.id = changed.id and l.id = any(v_held) and coalesce(l.waiting_on, '') not in ('children', 'retries');
  return step;
end $$;
