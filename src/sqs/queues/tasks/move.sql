-- Move tasks. Their terms are `Terms` in moves.ts.

-- How long a task is listed after it has ended.
create function leasehold.moves_are_kept() returns interval language sql immutable as $$ select interval '14 days' $$;

-- One step. It takes the messages that a receive could get, in the order in which a receive would get them.
create function leasehold.move_messages(task leasehold.sqs_tasks) returns leasehold.sqs_step
language plpgsql volatile as $$
declare
  v_most constant integer := 500;
  v_ready bigint[];
  v_held bigint[];
  v_ids bigint[];
  v_targets text[];
  v_stop integer;
  v_failure text;
  step leasehold.sqs_step;
begin
  select ids, reached into v_ids, step.reached from leasehold.next_unfinished(task.queue, task.reached, task.id, v_most);
  v_ready := array(
    select id from leasehold.live_jobs
    where id = any(v_ids) and state || '' = 'ready' and not leasehold.redriven_since(id, task.started_at)
  );
  v_held := array(
    select id from leasehold.live_jobs l
    where id = any(v_ready) and state || '' = 'ready' and queue || '' = task.queue
      and coalesce(expires_at > leasehold.now(), true)
      -- A copy would outlive the erasure.
      and (select true from leasehold.erasures e where e.job_id = l.id and not e.passed_over limit 1) is null
    for update skip locked
  );
  select array_agg(id order by place), array_agg(target order by place) into v_ids, v_targets
  from leasehold.movable_jobs(task, v_held);

  -- It stops at the first message that has nowhere to go.
  select first, failure into v_stop, v_failure from (
    select min(n) as first, leasehold.move_failure(target, task.terms->>'reach') as failure
    from unnest(v_targets) with ordinality as given (target, n) group by target
  ) judged where failure is not null order by first limit 1;
  if v_stop = 1 then return (null, false, false, 0, v_failure)::leasehold.sqs_step; end if;

  v_ids := leasehold.jobs_within(v_ids[:least(v_most, v_stop - 1, (task.terms->>'perSecond')::integer)], 10000);
  step.moved := coalesce(cardinality(v_ids), 0);
  step.passed_over := step.moved = 0 and cardinality(v_ready) > 0;
  if step.moved = 0 then return step; end if;
  -- The rest of the page comes next.
  if step.moved < cardinality(v_ready) then step.reached := task.reached; end if;
  step.related := leasehold.send_anew(v_ids, v_targets[:step.moved]);
  return step;
end $$;

-- Sorts as `group_head` does. Jobs that have started come first, and their negated positions run backwards.
create function leasehold.place_in_line(p_position bigint) returns bigint language sql immutable as $$
  select case when p_position < 0 then -9223372036854775807 - p_position else p_position end
$$;

-- Those of the locked jobs that can move now: none that would overtake another of an ordered group, and no more than
-- each destination's `maxUnfinished` has room for.
create function leasehold.movable_jobs(task leasehold.sqs_tasks, p_ids bigint[])
returns table (id bigint, target text, place bigint) language sql stable as $$
  with held as materialized (
    select l.id, l.group_name, leasehold.place_in_line(l.position) as position, l.in_line,
      coalesce(task.terms->>'destination', (select moved_from from leasehold.jobs j where j.id = l.id)) as target
    from leasehold.live_jobs l where l.id = any(p_ids)
  ), left_behind as materialized (
    select group_name, leasehold.place_in_line(coalesce(
      (select l.position from leasehold.live_jobs l
       where l.in_line and l.queue = task.queue and l.group_name = line.group_name and l.position < 0
         and l.id + 0 < task.id and l.id <> all(p_ids) and not leasehold.redriven_since(l.id, task.started_at)
       order by l.position desc limit 1),
      (select l.position from leasehold.live_jobs l
       where l.in_line and l.queue = task.queue and l.group_name = line.group_name and l.position >= 0
         and l.id + 0 < task.id and l.id <> all(p_ids) and not leasehold.redriven_since(l.id, task.started_at)
       order by l.position limit 1)
    )) as position
    from (select distinct group_name from held where in_line) line
  ), in_turn as (
    select h.*, row_number() over (partition by h.target order by h.position, h.id) as n
    from held h left join left_behind b using (group_name) where coalesce(h.position < b.position, true)
  ), rooms as materialized (
    select target, (leasehold.queue_rooms(array[target])).rooms[1] as room from held where target is not null group by target
  )
  select t.id, t.target::text, row_number() over (order by t.position, t.id)
  from in_turn t left join rooms r using (target) where coalesce(t.n <= r.room, true)
$$;

-- Why nothing can move to this queue, by the codes of SQS. Null if it can.
create function leasehold.move_failure(p_target text, p_reach text) returns text
language sql stable as $$
  select case
    when p_target is null then 'CouldNotDetermineMessageSource'
    when p_target !~ p_reach then 'AccessDenied'
    when not leasehold.queue_exists(p_target) or leasehold.sqs_queue_is_deleted(p_target)
      then 'AWS.SimpleQueueService.NonExistentQueue'
  end
$$;

-- Makes a new job for each of these locked ones, in their order, and finishes them. Returns whether any had relatives.
create function leasehold.send_anew(p_ids bigint[], p_targets text[]) returns boolean
language plpgsql volatile as $$
declare
  v_at timestamptz := leasehold.now();
  v_related boolean := false;
  copies record;
  v_new bigint[];
  fate record;
begin
  select string_agg(coalesce(j.payload, ''), chr(1) order by n) as payloads, json_agg(json_strip_nulls(json_build_object(
    'queue', target, 'group', nullif(j.group_name, ''), 'type', j.type, 'metadata', j.metadata, 'tags', j.tags,
    'priority', j.priority, 'cost', j.cost, 'delaySeconds', (select sqs->'delaySeconds' from leasehold.queues where name = target)
  )) order by n) as specs
  into copies
  from unnest(p_ids, p_targets) with ordinality as given (id, target, n)
  cross join lateral (select * from leasehold.jobs where id = given.id offset 0) j;
  v_new := array(select id from leasehold.add_jobs(copies.specs, copies.payloads));

  -- The new job has no relatives. Those of the old one must not go on as if it had run.
  for fate in
    select case when l.watched or l.parent_id is not null or l.has_step_children then 'cancelled' else 'completed' end as state,
      array_agg(l.id order by l.id) as ids,
      array_agg(format('{"movedTo":{"queue":%s,"id":"%s"}}', to_json(target), new_id) order by l.id) as results
    from unnest(p_ids, p_targets, v_new) as given (id, target, new_id)
    cross join lateral (select * from leasehold.live_jobs where id = given.id offset 0) l
    group by 1
  loop
    v_related := (leasehold.finish_jobs(fate.ids, fate.state, 'move', v_at, fate.results, p_silent => true)).related or v_related;
  end loop;
  return v_related;
end $$;

-- No row if there is no such task. It waits for a step that is under way, so nothing moves after it.
create function leasehold.cancel_move(p_id bigint, p_queue text) returns table (was_running boolean, moved bigint)
language plpgsql volatile set lock_timeout = '250ms' as $$
begin
  return query
  select t.status = 'RUNNING', t.moved from leasehold.sqs_tasks t where id = p_id and queue = p_queue and kind = 'move' for update;
  update leasehold.sqs_tasks set status = 'CANCELLED', due_at = leasehold.now() + leasehold.moves_are_kept()
  where id = p_id and queue = p_queue and kind = 'move' and status = 'RUNNING';
end $$;
