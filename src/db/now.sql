-- The one clock. It moves within a transaction, so a time read after a lock is later than the lock.
create or replace function leasehold.now() returns timestamptz
language sql volatile as $$ select clock_timestamp() $$;
