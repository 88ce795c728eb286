-- An item of `arrivals` news. The floor is text, because JSON numbers lose digits past 2^53.
create function leasehold.arrival(priority smallint, group_name text, floor bigint, jobs bigint)
returns json language sql stable as $$ select json_build_array(priority, group_name, floor::text, jobs) $$;

-- The news that was not visible in an earlier snapshot: that of later transactions, and of those that
-- were open in it. Being stable, it reads under the same snapshot that it returns for the next call.
-- `now` and `read_at` are in milliseconds, by the service's clock and by the server's own.
create function leasehold.read_news(
  p_since pg_snapshot default null,
  out snapshot pg_snapshot, out now float8, out read_at float8, out server_started_at float8, out went_back boolean,
  out news json
) language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  snapshot := pg_current_snapshot();
  now := date_part('epoch', leasehold.now()) * 1000;
  read_at := date_part('epoch', clock_timestamp()) * 1000;
  server_started_at := date_part('epoch', pg_postmaster_start_time());
  went_back := pg_snapshot_xmax(snapshot) < pg_snapshot_xmax(p_since);
  select json_agg(json_build_array(queue, kind, items)) into news from (
    -- The upper bound leaves out rows that were restored from another cluster.
    select * from leasehold.news where xid >= pg_snapshot_xmax(p_since) and xid < pg_snapshot_xmax(snapshot)
    union all
    select n.* from pg_snapshot_xip(p_since) as open (xid)
    cross join lateral (select * from leasehold.news where xid = open.xid offset 0) n
  ) unseen;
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
