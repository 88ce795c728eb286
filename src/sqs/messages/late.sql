-- Calls with a receipt handle whose lease has ended, which a standard queue still honours.

-- Locks the messages that such handles may act on. `p_attempts` has the receive that each handle came from. A handle
-- never reaches a job that a native worker holds, or whose payload has been replaced. It does follow its message into
-- the dead-letter queue until it is received there, since SQS would not have moved it yet.
create function leasehold.lock_late_messages(p_queue text, p_ids bigint[], p_attempts integer[], p_worker text)
returns leasehold.live_jobs[] language plpgsql volatile as $$
begin
  return array(
    select l.job
    from (select id, max(attempt) as attempt from unnest(p_ids, p_attempts) as given (id, attempt) group by id order by id) handle
    cross join lateral (select job from leasehold.live_jobs job where id = handle.id for update) l
    cross join lateral (select moved_from, attempts_replaced from leasehold.jobs where id = handle.id offset 0) j
    where (l.job).step_count is null and (l.job).state <> 'waiting'
      and ((l.job).state <> 'running' or (l.job).worker_id = p_worker)
      and case
        when (l.job).queue = p_queue then handle.attempt > coalesce(j.attempts_replaced, 0)
        else j.moved_from = p_queue and (l.job).attempt = j.attempts_replaced
      end
  );
end $$;

create function leasehold.delete_late(p_queue text, p_ids bigint[], p_attempts integer[], p_worker text)
returns table (state text, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
declare
  v_ids bigint[] := array(
    select id from unnest(leasehold.lock_late_messages(p_queue, p_ids, p_attempts, p_worker)) order by id
  );
begin
  if v_ids = '{}' then
    perform leasehold.await_standby();
    return;
  end if;
  return query
  select 'completed', unnest(f.queues), unnest(f.seconds), f.related
  from leasehold.finish_jobs(v_ids, 'completed', 'complete', leasehold.now()) f;
end $$;

-- Hides a message that is visible again. For one that has been received again, gives that lease's token to use
-- instead. No row if the handle reaches no message in the queue.
create function leasehold.hide_late(p_queue text, p_id bigint, p_attempt integer, p_worker text, p_seconds integer)
returns table (is_hidden boolean, lease_token uuid)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
declare
  job leasehold.live_jobs := (leasehold.lock_late_messages(p_queue, array[p_id], array[p_attempt], p_worker))[1];
begin
  if job.queue is distinct from p_queue then return; end if;
  if job.state <> 'running' then perform leasehold.move_job(p_id, leasehold.now() + make_interval(secs => p_seconds)); end if;
  return query select job.state <> 'running', job.lease_token;
end $$;
