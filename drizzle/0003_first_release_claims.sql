-- The first release selects from queue_settings, so a claim fails if `queues` gains a column while it is under way.
-- Safe: the arguments, the result and the locks are the same. Only the way of reading the row differs.
create or replace function leasehold.lock_for_claim(p_queue text) returns leasehold.queues
language plpgsql volatile as $$
declare
  q leasehold.queues;
begin
  perform pg_advisory_xact_lock_shared(1279787009, hashtext(p_queue));
  q := leasehold.queue_settings(p_queue);
  if q.limited then
    perform pg_advisory_xact_lock(1279787010, hashtext(p_queue));
    q := leasehold.queue_settings(p_queue);
  end if;
  return q;
end $$;
