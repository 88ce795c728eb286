-- How many starts a rate limit still allows, and when it next allows more. No row without a limit.
create function leasehold.rate_gate(p_queue text, p_group text, rate jsonb, p_at timestamptz)
returns table (room integer, until timestamptz)
language sql stable as $$
  select
    greatest(0, (rate->>'jobs')::integer - coalesce(latest.total - oldest.before, 0))::integer,
    oldest.at + make_interval(secs => (rate->>'perSeconds')::float8)
  from (select where rate is not null) limited
  left join lateral (
    select s.at, s.before from leasehold.starts s
    where rate is not null and s.queue = p_queue and s.group_name = p_group
      and s.at > p_at - make_interval(secs => (rate->>'perSeconds')::float8)
    order by s.at limit 1
  ) oldest on true
  left join lateral (
    select s.before + s.count as total from leasehold.starts s
    where oldest.at is not null and s.queue = p_queue and s.group_name = p_group
    order by s.at desc limit 1
  ) latest on true
$$;

-- The slot of the queue's longest-running job, given one that no running job is below.
create function leasehold.lowest_slot(p_queue text, p_slot_floor bigint) returns bigint
language plpgsql stable as $$
begin
  return (
    select slot from leasehold.live_jobs where slot > 0 and queue = p_queue and slot >= p_slot_floor order by slot limit 1
  );
end $$;

-- How many of a queue's jobs may run at once. Null for any number.
create function leasehold.most_running(q leasehold.queues) returns integer
language sql immutable as $$ select least(q.concurrency, leasehold.push_concurrency(q.push)) $$;

-- How many of a queue's jobs may start now (null for any number) and, if none, why and until when.
-- Running jobs are counted, never tallied. No live slot is below `p_slot_floor`, which spares the dead ones.
-- The reasons of shared limits begin with `limit_`, and their `until` is when to ask again.
create function leasehold.queue_gate(q leasehold.queues, p_at timestamptz, p_slot_floor bigint default 0)
returns table (room integer, reason text, until timestamptz)
language sql stable as $$
  select
    case when facts.reason is null then least(slots, starts, shared.room) else 0 end,
    coalesce(facts.reason, shared.reason),
    case facts.reason when 'held' then q.held_until when 'rate_limit' then refill else shared.ask_at end
  from (
    select free.slots, rate.room as starts, rate.until as refill,
      case
        when q.paused then 'paused'
        when q.held_until > p_at then 'held'
        when rate.room = 0 then 'rate_limit'
        when free.slots = 0 then 'concurrency'
      end as reason
    from (
      select leasehold.most_running(q) - count(*)::integer as slots from (
        select from leasehold.live_jobs l
        where leasehold.most_running(q) is not null and l.slot > 0 and l.queue = q.name and l.slot >= p_slot_floor
        limit leasehold.most_running(q)
      ) running
    ) free
    left join lateral leasehold.rate_gate(q.name, '', q.rate_limit, p_at) rate on true
  ) facts
  left join lateral (
    select * from leasehold.shared_gate(q, '', p_at) where q.limits is not null and facts.reason is null offset 0
  ) shared on true
$$;

-- The one job of an ordered group that may start next, or no row if its line is empty. That is the job that has
-- started, if one has, and else the one that could run first. Jobs without a delay go by position, so no clock
-- orders them. A delayed job gets its position only when it is promoted, late and in no set order, so it goes by
-- the time at which it fell due, even while it is still scheduled.
--
-- A job whose enqueue overlapped the turning on of `groupOrdered` is not in the line. It may go if it is before
-- `line_start`.
create function leasehold.group_head(p_queue text, p_group text, p_at timestamptz)
returns table (head bigint, priority smallint, is_ready boolean, line_start bigint)
language sql stable as $$
  select
    coalesce(delayed.position, first.position), coalesce(delayed.priority, first.priority),
    coalesce(delayed.state, first.state) = 'ready',
    case when first.position < 0 then -9223372036854775807 else first.position end
  from (
    -- Several have started only if they ran before the setting was on.
    (select l.position, l.priority, l.state, l.run_at from leasehold.live_jobs l
     where l.in_line and l.queue = p_queue and l.group_name = p_group and l.position < 0
     order by l.position desc limit 1)
    union all
    (select l.position, l.priority, l.state, l.run_at from leasehold.live_jobs l
     where l.in_line and l.queue = p_queue and l.group_name = p_group and l.position >= 0
     order by l.position limit 1)
    limit 1
  ) first
  left join lateral (
    select l.position, l.priority, l.state from leasehold.live_jobs l
    where first.position > 0 and l.queue = p_queue and l.group_name = p_group and l.group_name <> '' and l.position > 0
      and (l.state = 'scheduled' or (l.state = 'ready' and l.scheduled_position is not null))
      and l.run_at <= first.run_at and (l.state || '' = 'ready' or l.run_at + interval '0' <= p_at)
    order by l.run_at, coalesce(l.scheduled_position, l.position) limit 1
  ) delayed on true
$$;

-- Whether a group runs one job at a time after failures. Only a rule that is still set makes it.
create function leasehold.is_probing(p_probing boolean, p_own_rule jsonb, p_queue_rule jsonb) returns boolean
language sql immutable as $$
  select coalesce(p_probing, false) and leasehold.backs_off(coalesce(p_own_rule, p_queue_rule))
$$;

-- Like `queue_gate`, for one group. The last three columns are from `group_head`. `head_priority` is null while
-- the head is due but not yet promoted.
create function leasehold.group_gate(
  q leasehold.queues, p_group text, p_at timestamptz, p_slot_floor bigint default 0
) returns table (room integer, reason text, until timestamptz, head bigint, head_priority smallint, line_start bigint)
language sql stable as $$
  select
    case when facts.reason is null and awaits_retry is not true then least(slots, starts, shared.room) else 0 end,
    case when awaits_retry then 'ordered' else coalesce(facts.reason, shared.reason) end,
    case facts.reason
      when 'held' then held_until when 'backoff' then blocked_until when 'rate_limit' then refill else shared.ask_at
    end,
    line.head, case when line.is_ready then line.priority end, line.line_start
  from (
    select g.held_until, g.blocked_until, free.slots, rate.room as starts, rate.until as refill,
      case
        when g.paused then 'paused'
        when g.suspended then 'suspended'
        when g.blocked_until > p_at then 'backoff'
        when g.held_until > p_at then 'held'
        when rate.room = 0 then 'rate_limit'
        when free.slots = 0 then
          case when g.probing then 'probing' when q.group_ordered then 'ordered' else 'concurrency' end
      end as reason
    from (select) one
    left join lateral (
      select g.paused, g.suspended, g.blocked_until, g.held_until, g.concurrency, g.rate_limit,
        leasehold.is_probing(g.probing, g.backoff, q.group_backoff) as probing
      from leasehold.groups g where g.queue = q.name and g.name = p_group offset 0
    ) g on true
    cross join lateral (
      select case
        when p_group = '' or not q.limited then null
        when q.group_ordered or g.probing then 1
        else coalesce(g.concurrency, q.group_concurrency)
      end as most
    ) allowed
    cross join lateral (
      select allowed.most - count(*)::integer as slots from (
        select from leasehold.live_jobs l
        where allowed.most is not null
          and l.group_name = p_group and l.group_name <> '' and l.queue = q.name and l.slot >= p_slot_floor
        limit allowed.most
      ) running
    ) free
    left join lateral leasehold.rate_gate(
      q.name, p_group, case when p_group <> '' then coalesce(g.rate_limit, q.group_rate_limit) end, p_at
    ) rate on true
    offset 0
  ) facts
  left join lateral (
    select *, head < 0 and not is_ready as awaits_retry from leasehold.group_head(q.name, p_group, p_at)
    where q.group_ordered and p_group <> '' and facts.reason is null offset 0
  ) line on true
  left join lateral (
    select * from leasehold.shared_gate(q, p_group, p_at)
    where q.limits is not null and p_group <> '' and facts.reason is null and awaits_retry is not true offset 0
  ) shared on true
$$;

-- Whether a job has to let another of its ordered group go first, given the last columns of `group_gate`.
create function leasehold.is_behind(p_position bigint, p_head bigint, p_line_start bigint) returns boolean
language sql immutable as $$ select coalesce(p_position <> p_head and p_position >= p_line_start, false) $$;

-- The gates of some lanes, as arrays in their order. In an ordered group, `heads` has the only position that may
-- start in the lane. The job there may be in another lane, or not yet ready, and 0 is no job's position.
create type leasehold.gates as (
  rooms integer[], untils float8[], heads bigint[], head_priorities smallint[], line_starts bigint[]
);

-- Null when nothing can hold a group back.
create function leasehold.lane_gates(
  q leasehold.queues, p_priorities smallint[], p_groups text[], p_floors bigint[], p_at timestamptz, p_slot_floor bigint
) returns leasehold.gates language plpgsql stable as $$
declare
  gates leasehold.gates;
begin
  if not q.limited and not exists (select from leasehold.groups where queue = q.name) then return null; end if;
  select array_agg(room), array_agg(extract(epoch from until)::float8 * 1000),
    array_agg(case when q.group_ordered and group_name <> '' and room > 0 then coalesce((
      select l.position from leasehold.lane(q.name, step.group_name, p_priorities[n], p_floors[n]) l
      where l.position < coalesce(line_start, 9223372036854775807) order by l.position limit 1
    ), head, 0) end),
    array_agg(head_priority), array_agg(line_start)
  into gates
  from (
    -- A group's running jobs are counted once, however many of the lanes are its own.
    select unnest(own.steps) as n, own.group_name, gate.* from (
      select group_name, array_agg(n::integer) as steps
      from unnest(p_groups) with ordinality as lane (group_name, n) group by group_name
    ) own
    cross join lateral leasehold.group_gate(q, own.group_name, p_at, p_slot_floor) gate
    order by n
  ) step;
  return gates;
end $$;
