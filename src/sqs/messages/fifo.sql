-- An idempotency key lasts as long as its job, and a deduplication id only for `p_seconds`. Frees those that are older,
-- and those that a deleted queue of this name has left.
--
-- After a queue's delay has been shortened to `p_delay`, a group may have a message that falls due later than a new one
-- would. Gives those groups, each with that time. What is due after `p_most_delay` is no message, and is not waited for.
create function leasehold.prepare_fifo_send(
  p_queue text, p_keys text[], p_seconds integer, p_groups text[], p_delay integer, p_most_delay integer
) returns table (group_name text, run_at text)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
declare
  v_at timestamptz := leasehold.now();
  v_before timestamptz := v_at - make_interval(secs => p_seconds);
begin
  delete from leasehold.idempotency_keys k
  where queue = p_queue and key = any(p_keys) and (
    (select created_at from leasehold.jobs where id = k.job_id) <= v_before
    or k.job_id < (select (sqs->>'firstId')::bigint from leasehold.queues where name = p_queue)
  );
  return query
  select given.name, leasehold.rfc3339(last.run_at) from unnest(p_groups) as given (name) cross join lateral (
    select l.run_at from leasehold.live_jobs l
    where l.queue = p_queue and l.group_name = given.name and l.group_name <> '' and l.position > 0
      and (l.state = 'scheduled' or (l.state = 'ready' and l.scheduled_position is not null))
      and l.run_at > v_at + make_interval(secs => p_delay) and l.run_at <= v_at + make_interval(secs => p_most_delay)
    order by l.run_at desc limit 1
  ) last;
end $$;

-- Locks the jobs that come next in an ordered group whose head is running, up to the first that cannot start.
-- The order is that of `group_head`: those that have started before, then the rest as they could first run.
create function leasehold.next_in_line(p_queue text, p_group text, p_most integer, p_at timestamptz)
returns tid[] language plpgsql volatile as $$
declare
  job record;
  v_rows tid[] := '{}'::tid[];
  v_ids bigint[] := '{}'::bigint[];
  v_row tid;
begin
  for job in
    (select id, position, run_at, scheduled_position from leasehold.live_jobs
     where in_line and queue = p_queue and group_name = p_group and position < 0 and state || '' <> 'running'
     order by position desc limit p_most)
    union all
    (select id, position, run_at, scheduled_position from leasehold.live_jobs
     where in_line and queue = p_queue and group_name = p_group and position >= 0 order by position limit p_most)
    limit p_most
  loop
    exit when job.position > 0 and exists (
      select from leasehold.live_jobs l
      where l.queue = p_queue and l.group_name = p_group and l.group_name <> '' and l.position > 0
        and (l.state = 'scheduled' or (l.state = 'ready' and l.scheduled_position is not null))
        and l.run_at <= job.run_at and l.id <> all(v_ids)
        and (l.run_at, coalesce(l.scheduled_position, l.position)) < (job.run_at, coalesce(job.scheduled_position, job.position))
    );
    select ctid into v_row from leasehold.live_jobs
    where id = job.id and state || '' = 'ready' and (expires_at <= p_at) is not true for update skip locked;
    exit when not found;
    v_rows := v_rows || v_row;
    v_ids := v_ids || job.id;
  end loop;
  return v_rows;
end $$;

-- Leases the jobs that follow these heads in their groups, to the heads' claim. This is the one place where an ordered
-- group has several jobs running. All other limits hold: a group with a rate, a shared limit or a failure gets no more
-- than its head. Nor does a repeated claim, which must get what it got before. `groups` has each job's group, by rank.
create function leasehold.lease_followers(
  p_queue text, p_heads bigint[], p_tokens uuid[], p_most integer, p_most_bytes integer, p_token_bytes bytea,
  out groups text[], out jobs leasehold.leased_jobs
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_hashjoin = off set enable_mergejoin = off set lock_timeout = '250ms'
as $$
declare
  q leasehold.queues := leasehold.lock_for_claim(p_queue);
  v_at timestamptz := leasehold.now();
  v_room integer;
  v_rows tid[] := '{}'::tid[];
  v_next tid[];
  head record;
begin
  if not q.group_ordered or num_nonnulls(q.group_rate_limit, q.limits) > 0 then return; end if;
  select least(p_most, gate.room) into v_room from leasehold.queue_gate(q, v_at) gate;
  for head in
    select l.group_name, l.worker_id, l.lease_seconds, l.claim_key from unnest(p_heads, p_tokens) as given (id, token)
    cross join lateral (select * from leasehold.live_jobs where id = given.id offset 0) l
    where l.lease_token = given.token and l.state = 'running' and l.group_name <> '' and l.claim_repeated is null
      and not exists (
        select from leasehold.groups g
        where g.queue = q.name and g.name = l.group_name and (
          g.paused or g.suspended or g.probing or g.rate_limit is not null or greatest(g.held_until, g.blocked_until) > v_at
        )
      )
  loop
    v_next := leasehold.next_in_line(q.name, head.group_name, v_room - cardinality(v_rows), v_at);
    v_rows := v_rows || v_next;
    groups := groups || array_fill(head.group_name::text, array[cardinality(v_next)]);
    exit when cardinality(v_rows) = v_room;
  end loop;
  v_rows := leasehold.jobs_that_fit(v_rows, 1, p_most_bytes);
  if cardinality(v_rows) = 0 then return; end if;

  groups := groups[:cardinality(v_rows)];
  jobs := leasehold.start_jobs(
    q, p_rows => v_rows, p_owners => array_fill(1, array[cardinality(v_rows)]), p_groups => groups, p_frees_keys => true,
    p_slot => nextval('leasehold.numbers'), p_token_bytes => p_token_bytes,
    p_workers => array[head.worker_id], p_lease_seconds => array[head.lease_seconds], p_claim_keys => array[head.claim_key]
  );
end $$;
