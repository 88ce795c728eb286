-- A task goes through its queue's jobs in order of id, a page at each step, and each step is one statement. It
-- passes over what it cannot deal with yet, and then goes round again.

-- What a step did. `reached` is the last id that it is done with, and null at the end of the lap.
create type leasehold.sqs_step as (reached bigint, passed_over boolean, related boolean, moved integer, failure text);

-- Gives the task's id, or null for a move from a queue that has one running.
create function leasehold.begin_sqs_task(p_queue text, p_kind text, p_terms jsonb default null) returns bigint
language plpgsql volatile as $$
declare
  v_id bigint := (leasehold.new_ids(1))[1];
  v_at timestamptz := leasehold.now();
begin
  insert into leasehold.sqs_tasks (id, started_at, due_at, queue, kind, status, terms, to_move)
  values (
    v_id, v_at, v_at, p_queue, p_kind, 'RUNNING', p_terms,
    case when p_kind = 'move' then (leasehold.message_counts(p_queue)).visible end
  )
  on conflict do nothing;
  if not found then return null; end if;
  -- No call lists more than ten.
  delete from leasehold.sqs_tasks where id = any(array(
    select id from leasehold.sqs_tasks where queue = p_queue and kind = 'move' order by id desc offset 10
  ));
  return v_id;
end $$;

-- Waits for the steps under way, for a caller that is about to end the queue's tasks. It comes before `lock_settings`,
-- so that claims do not wait as well.
create function leasehold.hold_sqs_tasks(p_queue text) returns void
language plpgsql volatile set lock_timeout = '1s' as $$
begin
  perform from leasehold.sqs_tasks where queue = p_queue order by id for update;
end $$;

-- A task that is due, or else how long it is until one is. It is drawn by lot, so that one which keeps failing, or
-- has far to go, holds up no other.
create function leasehold.next_sqs_task(out id bigint, out wait_ms float8) language plpgsql volatile as $$
declare
  v_at timestamptz := leasehold.now();
begin
  wait_ms := (select ceil(1000 * date_part('epoch', min(due_at) - v_at)) from leasehold.sqs_tasks);
  if wait_ms <= 0 then id := (select t.id from leasehold.sqs_tasks t where due_at <= v_at order by random() limit 1); end if;
end $$;

-- Takes a task's next step if that is due. `p_early` cuts a pause between laps short, but never a move's pace.
-- See run.ts for `progress`.
create function leasehold.advance_sqs_task(p_id bigint, p_early boolean, out progress text, out related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '100ms'
as $$
declare
  task leasehold.sqs_tasks;
  step leasehold.sqs_step;
  v_at timestamptz;
  v_pause interval := interval '0';
begin
  select 'done', false into progress, related;
  select * into task from leasehold.sqs_tasks where id = p_id for update;
  if not found then return; end if;
  v_at := leasehold.now();
  if task.due_at > v_at and (task.kind = 'move' or not p_early) then
    progress := 'resting';
    return;
  elsif task.status <> 'RUNNING' then
    delete from leasehold.sqs_tasks where id = p_id;
    return;
  end if;

  if task.kind = 'move' then step := leasehold.move_messages(task);
  elsif task.kind = 'retain' then step := leasehold.retain_messages(task);
  else step := leasehold.clear_messages(task);
  end if;
  related := step.related is true;
  task.passed_over := task.passed_over or step.passed_over;

  if step.reached is not null then
    progress := 'more';
  elsif task.passed_over and step.failure is null then
    progress := case when task.kind in ('move', 'forget') then 'resting' else 'stalled' end;
    -- What has been in the way for long is looked at less often.
    v_pause := least(greatest((v_at - task.started_at) / 20, '1 second'), '30 seconds');
    if step.moved > 0 then v_pause := interval '0'; end if;
    task.passed_over := false;
  elsif task.kind = 'delete' then
    progress := 'more';
    if leasehold.drop_deleted_settings(task.queue) then task.kind := 'forget'; end if;
  elsif task.kind = 'move' then
    task.status := case when step.failure is null then 'COMPLETED' else 'FAILED' end;
    v_pause := leasehold.moves_are_kept();
  else
    delete from leasehold.sqs_tasks where id = p_id;
  end if;
  if task.kind = 'forget' and step.reached is null then perform leasehold.forget_deleted_queue(task.queue); end if;

  update leasehold.sqs_tasks set
    kind = task.kind, status = task.status, passed_over = task.passed_over, reached = coalesce(step.reached, 0),
    moved = moved + coalesce(step.moved, 0), failure = step.failure,
    due_at = v_at + greatest(v_pause, make_interval(secs => step.moved / (terms->>'perSecond')::float8))
  where id = p_id;
end $$;
