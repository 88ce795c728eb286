-- Completions with children, each with its own specs and payloads. A repeat has no `seconds`, and a refused
-- call has no row. A heavy call runs alone, and would lose much work by giving up on a lock so soon.
create function leasehold.split_jobs(
  p_ids bigint[], p_tokens uuid[], p_specs text[], p_payloads text[],
  p_reaches text[] default null, p_results text[] default null, p_heavy boolean default null
) returns table (id bigint, state text, queue text, seconds float8, related boolean, children json)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '25ms'
as $$
#variable_conflict use_column
declare
  v_at timestamptz := leasehold.now();
  v_parents leasehold.live_jobs[];
  parent leasehold.live_jobs;
  v_children bigint[];
begin
  if p_heavy then set local lock_timeout = '1s'; end if;
  for n in 1 .. cardinality(p_ids) loop
    id := p_ids[n];
    select * into parent from leasehold.live_jobs l
    where l.id = p_ids[n] and leasehold.holds_lease(l.state, l.lease_token, l.queue, p_tokens[n], p_reaches[n])
    for update;
    if not found then
      return query
      select p_ids[n], earlier.state, null::text, null::float8, false, earlier.children
      from leasehold.earlier_completion(p_ids[n], p_tokens[n], p_reaches[n]) earlier;
      continue;
    end if;

    select json_agg(json_build_object('id', added.id::text, 'duplicate', added.duplicate)) into children
    from leasehold.add_jobs(p_specs[n]::json, p_payloads[n], p_parent_id => parent.id) added;
    v_children := array(select c.id from leasehold.live_jobs c where c.parent_id = parent.id);
    insert into leasehold.splits (job_id, lease_token, child_count, answer, result)
    values (parent.id, parent.lease_token, cardinality(v_children), children, p_results[n]);

    queue := parent.queue;
    seconds := date_part('epoch', v_at - parent.started_at);
    related := parent.cancel_requested or cardinality(v_children) = 0;
    if cardinality(v_children) = 0 then
      state := 'completed';
      perform leasehold.finish_jobs(array[parent.id], state, 'complete', v_at);
    elsif parent.cancel_requested then
      state := 'cancelled';
      perform leasehold.cancel_jobs(v_children, 'parent');
      perform leasehold.finish_jobs(array[parent.id], state, 'complete', v_at);
    else
      state := 'waiting';
      v_parents := v_parents || parent;
    end if;
    return next;
  end loop;
  if v_parents is null then return; end if;

  update leasehold.live_jobs set
    state = 'waiting', waiting_on = 'children', in_line = false, position = abs(position), slot = null,
    lease_token = null, lease_expires_at = null, lease_seconds = null, worker_id = null, claim_key = null
  where id = any(array(select p.id from unnest(v_parents) p));
  insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds, ending)
  select p.queue, 'running', 'waiting', count(*), sum(date_part('epoch', v_at - p.started_at)), 'complete'
  from unnest(v_parents) p group by p.queue;
  perform leasehold.announce_room(v_parents);
  perform leasehold.record_successes(v_parents, v_at);
end $$;
