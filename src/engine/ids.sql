-- Ids for jobs and API keys. A restore or a failover can take `numbers` back to values that it has issued already,
-- and nothing in the database remembers those. So when the database may have gone back, `numbers` skips ahead.
create function leasehold.new_ids(p_count integer) returns bigint[]
language plpgsql volatile as $$
begin
  if not leasehold.numbers_are_safe() then perform leasehold.skip_numbers(); end if;
  if p_count = 1 then return array[nextval('leasehold.numbers')]; end if;
  return array(select nextval('leasehold.numbers') from generate_series(1, p_count));
end $$;

-- Changes whenever the database may have gone back. A failover or a restore of files brings a server that started
-- at another time, and a restored dump or a copied database keeps its jobs in another file. An ordinary restart
-- looks the same, and only costs some numbers. All builds must work this out alike, as the migration `row_keys` does.
create function leasehold.incarnation() returns bigint
language sql stable as $$
  select hashtextextended(
    extract(epoch from pg_postmaster_start_time())::text || ' ' || pg_relation_filepath('leasehold.jobs'), 0
  )
$$;

-- The stamp is kept in a sequence because, like `numbers`, that is outside transactions: everyone sees it at
-- once, no rollback undoes it, and nobody has to wait for its writer to commit.
create function leasehold.numbers_are_safe() returns boolean
language sql volatile as $$
  select coalesce(pg_sequence_last_value('leasehold.numbers_stamp') = leasehold.incarnation(), false)
$$;

-- Moves `numbers` on to the microseconds since 2020. That grows faster than numbers are used, so it is beyond
-- all that any earlier incarnation issued, and it stays below 2^53 until the year 2305.
create function leasehold.skip_numbers() returns void
language plpgsql volatile as $$
begin
  -- One at a time, or a slower caller would set the sequence back.
  perform pg_advisory_xact_lock(hashtextextended('leasehold.numbers_stamp', 0));
  if not leasehold.numbers_are_safe() then
    perform setval('leasehold.numbers', greatest(
      (extract(epoch from clock_timestamp() - '2020-01-01Z') * 1000000)::bigint,
      -- If the clock is behind. The margin is for the numbers that others take between these two calls.
      nextval('leasehold.numbers') + 100000
    ));
    perform setval('leasehold.numbers_stamp', leasehold.incarnation());
  end if;
  -- Rolling this block back frees the lock, which an application's transaction would otherwise keep until it ends.
  raise sqlstate 'LH000';
exception when sqlstate 'LH000' then
  return;
end $$;
