-- A queue's settings. One without a row has the defaults. Assign its result, and never select from it: that
-- fixes the columns before the table is locked, and fails if a migration adds one meanwhile.
create function leasehold.queue_settings(p_queue text) returns leasehold.queues
language plpgsql stable set enable_seqscan = off as $$
declare
  q leasehold.queues;
begin
  select * into q from leasehold.queues where name = p_queue;
  if not found then
    q.name := p_queue;
    q.paused := false;
    q.limited := false;
    q.group_ordered := false;
  end if;
  return q;
end $$;

-- Waits for the queue's claims in flight and keeps new ones out, so that a change binds from its commit on.
create function leasehold.lock_settings(p_queue text) returns void
language sql volatile as $$ select pg_advisory_xact_lock(1279787009, hashtext(p_queue)) $$;

-- What a claim does first. Only the claims of a queue with limits wait for each other. Counting must come
-- in a later statement, whose snapshot then holds everything that the lock's last holder started.
-- With `p_at_once` it waits for nobody, and gives null if it would have to.
create function leasehold.lock_for_claim(p_queue text, p_at_once boolean default false) returns leasehold.queues
language plpgsql volatile as $$
declare
  q leasehold.queues;
begin
  if not pg_try_advisory_xact_lock_shared(1279787009, hashtext(p_queue)) then
    if p_at_once then return null; end if;
    perform pg_advisory_xact_lock_shared(1279787009, hashtext(p_queue));
  end if;
  q := leasehold.queue_settings(p_queue);
  if not q.limited then return q; end if;
  if not pg_try_advisory_xact_lock(1279787010, hashtext(p_queue)) then
    if p_at_once then return null; end if;
    perform pg_advisory_xact_lock(1279787010, hashtext(p_queue));
  end if;
  if q.limits is not null and not leasehold.lock_limits(q.limits, p_at_once) then return null; end if;
  -- Again, for a hold that was placed meanwhile.
  return leasehold.queue_settings(p_queue);
end $$;

create function leasehold.has_group_limits(p_queue text) returns boolean
language plpgsql stable as $$
begin
  return exists (
    select from leasehold.groups
    where queue = p_queue and (concurrency is not null or rate_limit is not null or backoff is not null)
  );
end $$;

-- Call it under `lock_settings`, after changing the queue's row or one group's. It gives slots to jobs that
-- were running before a limit was set, and forms or dissolves the lines of an ordered queue.
create function leasehold.settings_changed(p_queue text, p_group text default null) returns void
language plpgsql volatile set enable_seqscan = off set jit = off as $$
declare
  q leasehold.queues;
  v_limited boolean;
  v_slot bigint;
begin
  insert into leasehold.queues (name) values (p_queue) on conflict do nothing;
  select * into q from leasehold.queues where name = p_queue;
  v_limited := q.group_ordered or leasehold.backs_off(q.group_backoff)
    or num_nonnulls(q.concurrency, q.rate_limit, q.group_concurrency, q.group_rate_limit, q.limits, q.push) > 0
    or leasehold.has_group_limits(p_queue);

  if v_limited and not q.limited then
    v_slot := nextval('leasehold.numbers');
    update leasehold.live_jobs set slot = v_slot where lease_expires_at is not null and queue = p_queue;
  end if;

  if q.group_ordered and not q.lined_up then
    update leasehold.live_jobs set in_line = true where state = 'ready' and queue = p_queue and group_name > '';
    update leasehold.live_jobs set in_line = true, position = -abs(position)
    where lease_expires_at is not null and queue = p_queue and group_name > '';
  elsif q.lined_up and not q.group_ordered then
    update leasehold.live_jobs set in_line = false, position = abs(position) where in_line and queue = p_queue;
  end if;

  update leasehold.queues set limited = v_limited, lined_up = group_ordered
  where name = p_queue and (limited <> v_limited or lined_up <> group_ordered);

  insert into leasehold.news (queue, kind, items)
  values (p_queue, 'settings', case when p_group is not null then json_build_array(p_group) end);
  -- Room that was kept for it is now free for the others.
  if q.paused and p_group is null then perform leasehold.limit_changed(leasehold.sharing_queues(q.limits)); end if;
end $$;
