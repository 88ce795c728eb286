-- One transaction at a time changes jobs on their relatives' account, which is what rules out the races
-- between siblings that finish together, and between a retry and a release.
create function leasehold.lock_settler() returns void
language sql volatile set lock_timeout = '1s' as $$ select pg_advisory_xact_lock(1279787011, 0) $$;

create type leasehold.follow_up_key as (xid xid8, id bigint);

-- The follow-ups, oldest first. See sweeps/page.sql. They commit out of order, so the mark is a snapshot, as it is for
-- the news. An application's open transaction therefore does not make each lap walk all that was done since it began.
create function leasehold.pending_follow_ups(
  p_limit integer, p_except text[], p_queue text default null, p_group text default null,
  p_since text default null, p_after text default null
) returns leasehold.sweep_page language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_window constant integer := 10000;
  v_since pg_snapshot := p_since::pg_snapshot;
  v_after leasehold.follow_up_key := coalesce(p_after, '(0,0)')::leasehold.follow_up_key;
  v_from leasehold.follow_up_key := v_after;
  page leasehold.sweep_page;
begin
  if pg_snapshot_xmax(v_since) > v_after.xid then v_from := (pg_snapshot_xmax(v_since), 0); end if;
  select pg_current_snapshot(), array_agg(key), array_agg(owner), array_agg(key),
    count(*) = p_limit or max(n) is not distinct from v_window
  into page
  from (
    select * from (
      select (f.xid, f.id)::text as key, row_number() over () as n,
        leasehold.owner_in_scope(coalesce(j.queue, ''), coalesce(j.group_name, ''), p_queue, p_group, p_except) as owner
      from (
        -- The transactions that were open at the mark come in order, and before all the later ones.
        select late.* from pg_snapshot_xip(v_since) as open (xid)
        cross join lateral (
          select xid, id, job_id from leasehold.follow_ups
          where xid = open.xid and id > case when open.xid = v_after.xid then v_after.id else 0 end
          order by id limit v_window
        ) late
        where open.xid >= v_after.xid
        union all
        (select xid, id, job_id from leasehold.follow_ups where (xid, id) > (v_from.xid, v_from.id) order by xid, id limit v_window)
        limit v_window
      ) f
      left join lateral (select queue, group_name from leasehold.jobs where id = f.job_id offset 0) j on true
    ) seen
    where owner is not null or n = v_window limit p_limit
  ) found;
  return page;
end $$;

-- Carries out the first of these follow-ups, for a short while, and says how many. With time to spare it goes on
-- to those that they leave, so that a chain does not take a commit for each link. `more` says that some are left.
create function leasehold.settle(p_keys text[], out handled integer, out more boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
declare
  v_until timestamptz;
  v_steps leasehold.follow_ups[];
  v_ranks integer[];
  v_done integer;
  v_last bigint := 0;
begin
  perform leasehold.lock_settler();
  v_until := clock_timestamp() + interval '25 milliseconds';
  -- Another instance may have done some of them meanwhile.
  select array_agg(found.step), array_agg(key.rank) into v_steps, v_ranks
  from unnest(p_keys::leasehold.follow_up_key[]) with ordinality as key (xid, id, rank)
  cross join lateral (select f as step from leasehold.follow_ups f where f.xid = key.xid and f.id = key.id offset 0) found;
  handled := cardinality(p_keys);
  more := false;
  if v_steps is null then return; end if;

  v_done := leasehold.take_steps(v_steps, v_until);
  if v_done < cardinality(v_steps) then handled := v_ranks[v_done]; end if;
  begin
    loop
      v_steps := array(
        select f from leasehold.follow_ups f where xid = pg_current_xact_id() and id > v_last order by id limit 200
      );
      more := cardinality(v_steps) > 0;
      exit when not more or handled < cardinality(p_keys) or clock_timestamp() > v_until;
      v_done := leasehold.take_steps(v_steps, v_until);
      v_last := v_steps[v_done].id;
    end loop;
  exception when others then
    -- They stay for a later call, which fails with them alone and does not undo the rest.
    more := true;
  end;
end $$;

-- Carries out and deletes the first of these follow-ups, at least one, and gives how many.
create function leasehold.take_steps(p_steps leasehold.follow_ups[], p_until timestamptz) returns integer
language plpgsql volatile as $$
declare
  v_at timestamptz := leasehold.now();
  v_count integer;
  step leasehold.follow_ups;
  batch record;
begin
  -- As many as have few enough dependencies and dependants between them.
  select greatest(1, f.ordinality - 1) into v_count
  from unnest(p_steps) with ordinality as f
  cross join lateral (
    select from leasehold.dependencies d where f.step = 'attach' and d.job_id = f.job_id
    union all
    select from leasehold.dependencies d
    where f.step = 'release_dependants' and d.dependency_id = f.job_id and d.open = (select true)
    offset 0
  ) edge
  offset leasehold.edges_per_step() limit 1;
  v_count := coalesce(v_count, cardinality(p_steps));

  -- Steps that go through a job's relatives are taken one at a time, and the others in batches.
  for n in 1 .. v_count loop
    step := p_steps[n];
    case step.step
      when 'cancel_children' then perform leasehold.cancel_children(step.job_id, step.after);
      when 'retry_children' then perform leasehold.retry_children(step.job_id, step.after, v_at);
      when 'revive_dependants' then perform leasehold.revive_dependants(step.job_id, step.after, v_at);
      else continue;
    end case;
    if clock_timestamp() > p_until then
      v_count := n;
      exit;
    end if;
  end loop;

  for batch in select f.step, array_agg(distinct f.job_id) as ids from unnest(p_steps[:v_count]) f group by f.step loop
    case batch.step
      when 'attach' then perform leasehold.attach_dependants(batch.ids, v_at);
      when 'release_dependants' then perform leasehold.release_dependants(batch.ids, v_at);
      when 'finish_parent' then perform leasehold.finish_parents(batch.ids, v_at);
      when 'revive_parent' then perform leasehold.revive_parents(batch.ids, v_at);
      else null;
    end case;
  end loop;

  delete from leasehold.follow_ups where ctid = any(array(
    select (select f.ctid from leasehold.follow_ups f where f.xid = taken.xid and f.id = taken.id)
    from unnest(p_steps[:v_count]) taken
  ));
  return v_count;
end $$;
