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

-- How many of a queue's jobs may start now (null for any number) and, if none, why and until when.
-- Running jobs are counted, never tallied. No live slot is below `p_slot_floor`, which spares the dead ones.
create function leasehold.queue_gate(q leasehold.queues, p_at timestamptz, p_slot_floor bigint default 0)
returns table (room integer, reason text, until timestamptz)
language sql stable as $$
  select
    case when reason is null then least(slots, starts) else 0 end,
    reason,
    case reason when 'held' then q.held_until when 'rate_limit' then refill end
  from (
    select free.slots, rate.room as starts, rate.until as refill,
      case
        when q.paused then 'paused'
        when q.held_until > p_at then 'held'
        when rate.room = 0 then 'rate_limit'
        when free.slots = 0 then 'concurrency'
      end as reason
    from (
      select q.concurrency - count(*)::integer as slots from (
        select from leasehold.live_jobs l
        where q.concurrency is not null and l.slot > 0 and l.queue = q.name and l.slot >= p_slot_floor
        limit q.concurrency
      ) running
    ) free
    left join lateral leasehold.rate_gate(q.name, '', q.rate_limit, p_at) rate on true
  ) facts
$$;

-- The same for one group. In an ordered queue, `head` is the only position that may start.
create function leasehold.group_gate(
  q leasehold.queues, p_group text, p_at timestamptz, p_slot_floor bigint default 0
) returns table (room integer, reason text, until timestamptz, head bigint)
language sql stable as $$
  select
    case when reason is null then least(slots, starts) else 0 end,
    reason,
    case reason when 'held' then held_until when 'backoff' then blocked_until when 'rate_limit' then refill end,
    case when q.group_ordered and p_group <> '' and reason is null then (
      select l.position from leasehold.live_jobs l
      where l.in_line and l.queue = q.name and l.group_name = p_group
      order by l.position limit 1
    ) end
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
      select * from leasehold.groups g where g.queue = q.name and g.name = p_group offset 0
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
$$;

-- The gates of a claim's lanes, as arrays in their order. All null when nothing can hold a group back.
create function leasehold.lane_gates(
  q leasehold.queues, p_groups text[], p_at timestamptz, p_slot_floor bigint,
  out rooms integer[], out untils float8[], out heads bigint[]
) language plpgsql stable as $$
begin
  if not q.limited and not exists (select from leasehold.groups where queue = q.name) then return; end if;
  select array_agg(gate.room), array_agg(extract(epoch from gate.until)::float8 * 1000), array_agg(gate.head)
  into rooms, untils, heads
  from unnest(p_groups) as lane (group_name)
  cross join lateral leasehold.group_gate(q, lane.group_name, p_at, p_slot_floor) gate;
end $$;
