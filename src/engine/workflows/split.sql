-- Completions with children, each with its own specs and payloads, and those of jobs whose steps have children. A repeat
-- has no `seconds`, and a refused call has no row.
-- A heavy call runs alone, and would lose much work by giving up on a lock so soon.
create function leasehold.split_jobs(
  p_ids bigint[], p_tokens uuid[], p_specs text[] default null, p_payloads text[] default null,
  p_inherits boolean[] default null, p_reaches text[] default null, p_results text[] default null, p_heavy boolean default null,
  p_logs text[] default null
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
  if p_logs is not null then perform leasehold.append_logs(p_ids, p_tokens, p_reaches, p_logs); end if;
  for n in 1 .. cardinality(p_ids) loop
    id := p_ids[n];
    select * into parent from leasehold.live_jobs l
    where l.id = p_ids[n] and leasehold.holds_lease(l.state, l.lease_token, l.queue, p_tokens[n], p_reaches[n])
    for update;
    if not found then
      return query
      select p_ids[n], earlier.state, null::text, null::float8, false, earlier.children
      from leasehold.earlier_completion(p_ids[n], p_tokens[n], p_reaches[n]) earlier;
      if found then perform leasehold.await_standby(); end if;
      continue;
    end if;

    children := null;
    v_children := '{}'::bigint[];
    if p_specs[n] is not null then
      select json_agg(json_build_object('id', added.id::text, 'duplicate', added.duplicate)),
        array_agg(added.id) filter (where not added.duplicate)
      into children, v_children
      from leasehold.add_jobs(
        leasehold.child_specs(p_specs[n]::json, parent.id, p_inherits[n]), p_payloads[n], p_parent_id => parent.id
      ) added;
      -- A successor to another job's key is no child.
      v_children := array(select c.id from leasehold.live_jobs c where c.id = any(v_children) and c.parent_id + 0 = parent.id);
    end if;
    insert into leasehold.splits (job_id, lease_token, child_count, answer, result)
    values (parent.id, parent.lease_token, cardinality(v_children), coalesce(children, 'null'), p_results[n]);

    queue := parent.queue;
    seconds := date_part('epoch', v_at - parent.started_at);
    if not exists (select from leasehold.live_jobs c where c.parent_id = parent.id) then
      state := 'completed';
      -- The clock is read again, since a child may have finished after `v_at`.
      related := (leasehold.finish_jobs(array[parent.id], state, 'complete', leasehold.now())).related;
    elsif parent.cancel_requested then
      state := 'cancelled';
      related := true;
      perform leasehold.cancel_jobs(v_children, 'parent');
      perform leasehold.finish_jobs(array[parent.id], state, 'complete', v_at);
    else
      state := 'waiting';
      v_parents := v_parents || parent;
      -- The settler may have looked at the finish of a step's child already, while this job was still running.
      related := parent.has_step_children is true;
      if related then insert into leasehold.follow_ups (job_id, step) values (parent.id, 'finish_parent'); end if;
    end if;
    return next;
  end loop;
  if v_parents is null then return; end if;

  perform leasehold.park_jobs(v_parents, 'children', 'complete', v_at);
  perform leasehold.record_successes(v_parents, v_at);
end $$;

-- The children's specs, each with what it takes from the parent if it is to inherit.
create function leasehold.child_specs(p_specs json, p_parent_id bigint, p_inherit boolean) returns json
language plpgsql stable as $$
declare
  v_inherited jsonb;
begin
  if p_inherit is not true then return p_specs; end if;
  select jsonb_strip_nulls(jsonb_build_object(
    'group', nullif(group_name, ''), 'priority', priority, 'tags', tags,
    -- An SQS message's may be far over the limit, and each of thousands of children would get a copy.
    'metadata', case
      when octet_length(metadata) <= {{LIMITS.metadataBytes}} or strpos(metadata, '"AWS.SenderId":') = 0 then metadata
    end
  ))
  into v_inherited from leasehold.jobs where id = p_parent_id;
  return (select json_agg(v_inherited || spec) from jsonb_array_elements(p_specs::jsonb) as spec);
end $$;
