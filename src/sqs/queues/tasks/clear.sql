-- PurgeQueue and DeleteQueue. A `purge` or `delete` task removes the queue's unfinished jobs. A `delete` then drops the
-- settings, which frees the name, and goes on as a `forget` task, which removes the history.

-- Gives the task's id, or null if the queue is no longer as `p_version` saw it.
create function leasehold.begin_sqs_deletion(p_queue text, p_version text, p_wait_ms integer) returns bigint
language plpgsql volatile set lock_timeout = '25ms' as $$
begin
  perform leasehold.hold_sqs_tasks(p_queue);
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  if (leasehold.stored_sqs_queue(p_queue)).version <> p_version then return null; end if;
  delete from leasehold.sqs_tasks where queue = p_queue;
  return leasehold.begin_sqs_task(p_queue, 'delete');
end $$;

-- One step of any of the three.
create function leasehold.clear_messages(task leasehold.sqs_tasks) returns leasehold.sqs_step
language plpgsql volatile as $$
declare
  v_most constant integer := 1000;
  -- Other instances remember the queue for a second, and a message that they accept for it would bring it back. So
  -- what SQS calls send by this time goes too, unless the queue has been made anew.
  v_late_until timestamptz := task.started_at + interval '2 seconds';
  -- Drawn before that is looked at, so that it is below the id of any message of a new queue.
  v_before bigint := (leasehold.new_ids(1))[1];
  v_ids bigint[];
  v_taken bigint[];
  v_live bigint[];
  step leasehold.sqs_step;
begin
  if task.kind = 'purge' or not leasehold.sqs_queue_is_deleted(task.queue) then v_before := task.id; end if;
  step.passed_over := task.kind = 'forget' and v_before > task.id and leasehold.now() < v_late_until;

  select ids, reached into v_ids, step.reached from leasehold.next_unfinished(task.queue, task.reached, v_before, v_most);
  if task.kind = 'forget' then
    v_ids := array(
      select id from (select unnest(v_ids) union select leasehold.next_finished(task.queue, task.reached, v_before, v_most)) found (id)
      where id <= coalesce(step.reached, id) order by id limit v_most
    );
    step.reached := coalesce(v_ids[v_most], step.reached);
  end if;
  v_ids := array(
    select id from leasehold.jobs where id = any(v_ids) and case
      when id > task.id then created_at < v_late_until and strpos(metadata, '"AWS.SenderId":') > 0
      else moved_from is null or not leasehold.redriven_since(id, task.started_at)
    end
    order by id
  );
  if cardinality(v_ids) = 0 then return step; end if;
  v_taken := leasehold.jobs_within(v_ids, 10 * v_most);
  if v_taken <> v_ids then step.reached := v_taken[cardinality(v_taken)]; end if;

  perform pg_advisory_xact_lock(leasehold.collection_lock());
  v_live := array(
    select id from leasehold.live_jobs where id = any(v_taken) and queue || '' = task.queue order by id for update skip locked
  );
  -- Cancelling first gives their parents, dependants and keys what they are due.
  step.related := (leasehold.finish_jobs(v_live, 'cancelled', 'cancel', leasehold.now(), p_silent => true)).related;
  if task.kind <> 'forget' then
    perform leasehold.delete_jobs(v_live);
    step.passed_over := v_live <> v_taken;
    return step;
  end if;
  v_ids := array(select job_id from leasehold.outcomes where job_id = any(v_taken) and queue || '' = task.queue for update skip locked);
  step.passed_over := cardinality((leasehold.delete_jobs(v_ids)).deleted) < cardinality(v_taken) or step.passed_over;
  return step;
end $$;

-- The first `p_most` finished jobs in each state, above `p_after` and below `p_before`.
create function leasehold.next_finished(p_queue text, p_after bigint, p_before bigint, p_most integer) returns setof bigint
language sql stable as $$
  select job_id from unnest(array['completed', 'failed', 'cancelled']) as final (state) cross join lateral (
    select job_id from leasehold.outcomes o
    where o.queue = p_queue and o.state <= final.state and (o.state, o.job_id) > (final.state, p_after)
    order by o.state, o.job_id limit p_most
  ) page
  where job_id < p_before
$$;

-- They go after the unfinished jobs, so that a paused queue stays paused while it is emptied. False if there is more.
create function leasehold.drop_deleted_settings(p_queue text) returns boolean
language plpgsql volatile as $$
declare
  v_most constant integer := 5000;
  v_groups integer;
begin
  delete from leasehold.groups where ctid = any(array(select ctid from leasehold.groups where queue = p_queue limit v_most));
  get diagnostics v_groups = row_count;
  if v_groups = v_most then return false; end if;
  perform leasehold.lock_settings(p_queue);
  perform leasehold.forget_settings(p_queue);
  return true;
end $$;

-- Removes the counts and charts, unless the name has settings or jobs again.
create function leasehold.forget_deleted_queue(p_queue text) returns void
language plpgsql volatile as $$
begin
  perform leasehold.lock_settings(p_queue);
  if not exists (select from leasehold.queues where name = p_queue) then perform leasehold.forget_queue(p_queue); end if;
end $$;
