-- Makes locked jobs, all now in state `p_from`, ready or scheduled as their `run_at` says. They go to the
-- back of their lanes in the order given. A job keeps its place if it stays in its state, if it heads an
-- ordered group, or with `p_keep_place`.
create function leasehold.line_up(
  p_ids bigint[], p_from text, p_at timestamptz, p_ending text default null, p_keep_place boolean default false
) returns void language plpgsql volatile as $$
declare
  v_ids bigint[];
  v_positions bigint[];
begin
  select array_agg(id order by id), array_agg(position order by id) into v_ids, v_positions
  from (select id, nextval('leasehold.numbers') as position from unnest(p_ids) as id offset 0) numbered;

  with moved as (
    update leasehold.live_jobs l set
      state = case when run_at > p_at then 'scheduled' else 'ready' end,
      position = case
        when p_keep_place or position < 0 or p_from = case when run_at > p_at then 'scheduled' else 'ready' end
        then position
        else v_positions[width_bucket(id, (select v_ids))]
      end,
      scheduled_position = case
        when group_name = '' or run_at > p_at then null
        when p_from = 'scheduled' then position
        when p_from = 'ready' or p_keep_place then scheduled_position
      end,
      in_line = position < 0 or (
        run_at <= p_at and group_name <> ''
        and exists (select from leasehold.queues q where q.name = l.queue and q.group_ordered offset 0)
      ),
      waiting_on = null, passed_over_at = null,
      lease_expires_at = null, lease_seconds = null, worker_id = null, claim_key = null, claim_repeated = null, slot = null
    where id = any(v_ids)
    returning queue, state, priority, group_name, position, started_at
  ), lanes as (
    select queue, state, priority, group_name, min(position) as floor, count(*) as jobs,
      sum(case when p_ending is not null then date_part('epoch', p_at - started_at) end) as seconds
    from moved group by queue, state, priority, group_name
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds, ending)
    select queue, p_from, state, sum(jobs), sum(seconds), p_ending from lanes
    where state <> p_from group by queue, state
  )
  insert into leasehold.news (queue, kind, items)
  select queue, 'arrivals', json_agg(leasehold.arrival(priority, group_name, floor, jobs))
  from lanes where state = 'ready' group by queue;
end $$;

-- Puts a locked job that is not running where it belongs, after a change of its time, priority or cost.
create function leasehold.move_job(p_id bigint, p_run_at timestamptz)
returns void language plpgsql volatile as $$
declare
  -- Read after the lock: the job may be younger than the statement that waited for it.
  v_at timestamptz := leasehold.now();
  job leasehold.live_jobs;
begin
  select * into job from leasehold.live_jobs where id = p_id;
  -- A job in an ordered group's line stays there, although the clock may have stepped back since it came.
  if job.in_line and job.state = 'ready' and (p_run_at <= v_at or p_run_at = job.run_at) then
    v_at := greatest(v_at, job.run_at);
  end if;
  -- One that is due and is not put off keeps its time, which gives its place in an ordered group.
  if job.state = 'waiting' or greatest(job.run_at, p_run_at) > v_at then
    update leasehold.live_jobs set run_at = greatest(p_run_at, v_at) where id = p_id;
  end if;
  if job.state = 'waiting' then return; end if;
  perform leasehold.line_up(array[p_id], job.state, v_at);
  perform leasehold.announce_room(array[job]);
end $$;
