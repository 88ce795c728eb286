-- Transactions that NOTIFY commit one at a time across the cluster, and here they are the application's.
-- So only four at once do. The jobs of the rest are found at those four's wake-ups, or by the poll.
create function leasehold.wake_at_commit() returns void
language plpgsql volatile as $$
begin
  if not coalesce(nullif(current_setting('leasehold.notify', true), ''), 'on')::boolean then return; end if;
  for turn in 1 .. 4 loop
    continue when not pg_try_advisory_xact_lock(1279787100, turn);
    perform pg_notify('leasehold', '');
    return;
  end loop;
end $$;
