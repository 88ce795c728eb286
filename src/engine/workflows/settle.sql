-- One transaction at a time changes jobs on their relatives' account, which is what rules out the races
-- between siblings that finish together, and between a retry and a release.
create function leasehold.lock_settler() returns void
language sql volatile as $$ select pg_advisory_xact_lock(1279787011, 0) $$;

-- Works through the follow-ups, oldest first, for a short while. None is left from before transaction
-- `p_from`; the `next_from` returned says the same for the next call, which then skips the dead rows.
create function leasehold.settle(p_from xid8, out worked boolean, out more boolean, out next_from xid8)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '500ms'
as $$
declare
  v_until timestamptz;
  v_at timestamptz;
  v_horizon xid8 := pg_snapshot_xmin(pg_current_snapshot());
  v_xid xid8 := case when p_from <= v_horizon then p_from else '0' end;
  v_id bigint := 0;
  v_rows tid[];
  v_taken leasehold.follow_ups[];
  batch record;
  step leasehold.follow_ups;
begin
  worked := exists (select from leasehold.follow_ups where xid >= v_xid);
  more := false;
  next_from := v_horizon;
  if not worked then return; end if;
  perform leasehold.lock_settler();
  v_until := clock_timestamp() + interval '25 milliseconds';

  loop
    -- Steps that go through a job's relatives are taken one at a time, and the others in batches.
    v_taken := array(
      select f from leasehold.follow_ups f where (xid, id) > (v_xid, v_id) order by xid, id limit 200
    );
    exit when cardinality(v_taken) = 0;
    more := clock_timestamp() > v_until;
    exit when more;
    v_at := leasehold.now();

    for n in 1 .. cardinality(v_taken) loop
      step := v_taken[n];
      case step.step
        when 'cancel_children' then perform leasehold.cancel_children(step.job_id, step.after);
        when 'retry_children' then perform leasehold.retry_children(step.job_id, step.after, v_at);
        when 'revive_dependants' then perform leasehold.revive_dependants(step.job_id, step.after, v_at);
        else continue;
      end case;
      if clock_timestamp() > v_until then
        v_taken := v_taken[1:n];
        exit;
      end if;
    end loop;

    for batch in select f.step, array_agg(distinct f.job_id) as ids from unnest(v_taken) f group by f.step loop
      case batch.step
        when 'attach' then perform leasehold.attach_dependants(batch.ids, v_at);
        when 'release_dependants' then perform leasehold.release_dependants(batch.ids, v_at);
        when 'finish_parent' then perform leasehold.finish_parents(batch.ids, v_at);
        when 'revive_parent' then perform leasehold.revive_parents(batch.ids, v_at);
        else null;
      end case;
    end loop;

    v_rows := array(
      select (select f.ctid from leasehold.follow_ups f where f.xid = taken.xid and f.id = taken.id)
      from unnest(v_taken) taken
    );
    delete from leasehold.follow_ups where ctid = any(v_rows);
    step := v_taken[cardinality(v_taken)];
    -- What these steps left is ours, and may sort before a follow-up that was committed meanwhile.
    if step.xid > pg_current_xact_id() then
      v_xid := pg_current_xact_id();
      v_id := 0;
    else
      v_xid := step.xid;
      v_id := step.id;
    end if;
  end loop;

  if more then next_from := least(v_horizon::text::bigint, v_xid::text::bigint)::text::xid8; end if;
end $$;
