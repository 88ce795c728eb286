-- Until when nothing of the group is handed out. The index `groups_blocked` is on this expression.
create or replace function leasehold.group_closed_until(g leasehold.groups) returns timestamptz
language sql immutable as $$
  select case when g.paused or g.suspended then 'infinity' else greatest(g.blocked_until, g.held_until) end
$$;

-- Up to `most` of the queue's paused, suspended, held or backing-off groups, in no useful order.
create or replace function leasehold.blocked_groups(of_queue text, moment timestamptz, most int) returns setof text
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
begin
  return query
  select g.name from leasehold.groups g
  where g.queue = of_queue and leasehold.group_closed_until(g) > moment
  order by leasehold.group_closed_until(g) limit most;
end $$;
