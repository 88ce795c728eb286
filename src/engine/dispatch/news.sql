-- An item of `arrivals` news. The floor is text, because JSON numbers lose digits past 2^53.
create or replace function leasehold.arrival(priority smallint, group_name text, floor bigint, jobs bigint)
returns json language sql stable as $$ select json_build_array(priority, group_name, floor::text, jobs) $$;

-- The news that was not visible in an earlier snapshot: that of later transactions, and of those that
-- were open in it. Being stable, it reads under the same snapshot that it returns for the next call.
create or replace function leasehold.read_news(p_since pg_snapshot) returns json
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_snapshot pg_snapshot := pg_current_snapshot();
begin
  return json_build_object(
    'snapshot', v_snapshot::text,
    'now', date_part('epoch', leasehold.now()) * 1000,
    'readAt', date_part('epoch', clock_timestamp()) * 1000,
    'server', date_part('epoch', pg_postmaster_start_time()),
    'wentBack', pg_snapshot_xmax(v_snapshot) < pg_snapshot_xmax(p_since),
    'news', (
      select json_agg(json_build_array(queue, kind, items)) from (
        -- The upper bound leaves out rows that were restored from another cluster.
        select * from leasehold.news where xid >= pg_snapshot_xmax(p_since) and xid < pg_snapshot_xmax(v_snapshot)
        union all
        select n.* from pg_snapshot_xip(p_since) as open (xid)
        cross join lateral (select * from leasehold.news where xid = open.xid offset 0) n
      ) unseen
    )
  );
end $$;

-- Deletes a batch of news from `p_from` up to `p_upto`, and any that was restored from another cluster.
create or replace function leasehold.trim_news(p_from xid8, p_upto xid8, p_limit integer, out more boolean, out upto xid8)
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
  select count(*) = p_limit, max(xid::text::bigint)::text::xid8 into more, upto from trimmed;
  if not more then upto := p_upto; end if;
end $$;
