-- An item of `arrivals` news. The floor is text, because JSON numbers lose digits past 2^53.
create function leasehold.arrival(priority smallint, group_name text, floor bigint, jobs bigint)
returns json language sql stable as $$ select json_build_array(priority, group_name, floor::text, jobs) $$;

-- How far a reader has come. Its snapshot means something only on the same, uninterrupted server, and is trusted
-- for half of the minute for which trim-news.ts keeps news. `good_until` is in milliseconds, by the server's own clock.
create type leasehold.bookmark as (snapshot pg_snapshot, server_started_at timestamptz, good_until float8);

-- `now` is in milliseconds, by the service's clock. With `missed`, the earlier bookmark was no good.
create type leasehold.news_read as (bookmark leasehold.bookmark, now float8, missed boolean, news json);

-- The news that `p_upto` can see and `p_since` could not: that of later transactions, and of those that were open.
create function leasehold.news_between(p_since pg_snapshot, p_upto pg_snapshot) returns setof leasehold.news
language sql stable as $$
  -- The upper bound leaves out rows that were restored from another cluster.
  select * from leasehold.news where xid >= pg_snapshot_xmax(p_since) and xid < pg_snapshot_xmax(p_upto)
  union all
  select n.* from pg_snapshot_xip(p_since) as open (xid)
  cross join lateral (select * from leasehold.news where xid = open.xid offset 0) n
$$;

-- Being stable, it reads under the same snapshot that it gives as the next bookmark. Call it before the transaction
-- writes: a snapshot does not list its own transaction as open, so that one's later news would never be read.
create function leasehold.read_news(p_since leasehold.bookmark default null) returns leasehold.news_read
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_snapshot pg_snapshot := pg_current_snapshot();
  v_read_at float8 := date_part('epoch', clock_timestamp()) * 1000;
  read leasehold.news_read;
begin
  read.bookmark := (v_snapshot, pg_postmaster_start_time(), v_read_at + 30000)::leasehold.bookmark;
  read.now := date_part('epoch', leasehold.now()) * 1000;
  read.missed := (
    p_since.server_started_at = pg_postmaster_start_time() and v_read_at < p_since.good_until
    and pg_snapshot_xmax(p_since.snapshot) <= pg_snapshot_xmax(v_snapshot)
  ) is not true;
  if read.missed then return read; end if;
  select json_agg(json_build_array(queue, kind, items)) into read.news
  from leasehold.news_between(p_since.snapshot, v_snapshot);
  return read;
end $$;

-- Every transaction before this one has ended, so no more news can come from them.
create function leasehold.news_horizon() returns xid8
language sql stable as $$ select pg_snapshot_xmin(pg_current_snapshot()) $$;

-- Deletes a batch of news from `p_from` up to `p_upto`, and any that was restored from another cluster.
create function leasehold.trim_news(p_from xid8, p_upto xid8, p_limit integer, out more boolean, out reached xid8)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  delete from leasehold.news where xid > pg_snapshot_xmax(pg_current_snapshot());
  with trimmed as (
    delete from leasehold.news where ctid = any(array(
      select ctid from leasehold.news where xid >= p_from and xid < p_upto order by xid limit p_limit for update skip locked
    )) returning xid
  )
  select count(*) = p_limit, max(xid::text::bigint)::text::xid8 into more, reached from trimmed;
  if not more then reached := p_upto; end if;
end $$;
