-- When the queue's longest-waiting ready job became ready. The head of a lane is its oldest job, so this
-- is exact up to 100 lanes. Beyond that it is the oldest of 100 heads and of the first 2,000 unfinished jobs.
create or replace function leasehold.oldest_ready_at(of_queue text) returns timestamptz
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  most_lanes constant int := 100;
  lanes int;
  oldest timestamptz;
begin
  with recursive head as (
    (select group_name, priority, run_at from leasehold.live_jobs
     where state = 'ready' and queue = of_queue
     order by group_name, priority, position limit 1)
    union all
    select next.* from head, lateral (
      select l.group_name, l.priority, l.run_at from leasehold.live_jobs l
      where l.state = 'ready' and l.queue = of_queue and (l.group_name, l.priority) > (head.group_name, head.priority)
      order by l.group_name, l.priority, l.position limit 1
    ) next
  )
  select count(*), min(run_at) into lanes, oldest from (select run_at from head limit most_lanes + 1) heads;
  if lanes <= most_lanes then return oldest; end if;

  return least(oldest, (
    select min(run_at) from (select queue, state, run_at from leasehold.live_jobs order by id limit 2000) first
    where state = 'ready' and queue = of_queue
  ));
end $$;
