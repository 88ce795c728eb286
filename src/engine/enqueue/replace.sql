-- What the items that replace a holder come to, if they are applied one after another: for each option the
-- last value given, and the priority and time of the `last` item even if it gives none.
create function leasehold.replacements(p_specs json, p_same bigint[], p_replacing integer[])
returns table (id bigint, last integer, given jsonb)
language sql stable as $$
  select holder, last, jsonb_object_agg(field.key, field.value order by n)
  from (
    select p_same[n] as holder, n, spec, (max(n) over (partition by p_same[n]))::integer as last,
      max(n) filter (where spec::jsonb ?| array['expiresAt', 'expiresInSeconds']) over (partition by p_same[n]) as last_expiry
    from json_array_elements(p_specs) with ordinality as item (spec, n)
    where n in (select unnest(p_replacing) offset 0)
  ) item
  cross join lateral json_each(spec) field
  where json_typeof(field.value) <> 'null' and field.key not in ('dependsOn', 'after')
    and (n = last or field.key not in ('priority', 'runAt', 'delaySeconds'))
    and (n = last_expiry or field.key not in ('expiresAt', 'expiresInSeconds'))
  group by holder, last
$$;

-- Gives locked holders their new payload, priority and time, every other option that is given, and a full set of
-- attempts. They keep their relatives, and the `ref` and `idempotencyKey` by which they are known.
create function leasehold.replace_jobs(
  p_specs json, p_payloads text[], p_same bigint[], p_replacing integer[], p_at timestamptz
) returns void language plpgsql volatile as $$
declare
  item record;
  was leasehold.live_jobs;
  v_policy text;
  timing record;
begin
  for item in
    select r.id, r.given, p_payloads[r.last] as payload, options.*
    from leasehold.replacements(p_specs, p_same, p_replacing) r
    cross join lateral leasehold.new_jobs_with_defaults(json_build_array(r.given)) options
    order by r.last
  loop
    select * into was from leasehold.live_jobs where id = item.id;
    timing := leasehold.replaced_timing(item.id, item.given, p_at);
    if item.given ? 'onDependencyFailure' then
      v_policy := (select coalesce(on_dependency_failure, 'cancel') from leasehold.jobs where id = item.id);
      if v_policy <> item.on_dependency_failure then
        perform leasehold.require_dependencies(was, item.on_dependency_failure = 'cancel');
      end if;
    end if;

    if item.given ? 'tags' then perform leasehold.unindex_tags(array[item.id]); end if;
    with stored as (
      update leasehold.jobs j set payload = item.payload, priority = item.priority,
        attempts_replaced = nullif(was.attempt, 0), revision = leasehold.next_revision(j.queue, j.revision),
        expires_at = timing.expires_at, expires_in_seconds = timing.expires_in_seconds,
        {{replacedOptions except priority, idempotency_key, ref, expires_at, expires_in_seconds}}
      where id = item.id returning *
    ), forgotten as (
      -- A checkpoint belongs to the old payload.
      delete from leasehold.progress where job_id = item.id
    )
    update leasehold.live_jobs set
      (input_bytes, max_attempts, expires_at, {{liveOptions except max_attempts, expires_at}}) = (
        select leasehold.input_bytes(payload, metadata, tags), was.attempt + max_attempts,
          leasehold.live_expiry(expires_at, p_at), {{liveOptions except max_attempts, expires_at}}
        from stored
      ),
      checkpoint_bytes = null, expired_before = null
    where id = item.id;
    if item.given ? 'tags' then perform leasehold.index_tags(array[item.id]); end if;

    if item.given ? 'group' and item.group_name <> was.group_name then
      -- It is a newcomer there, even if it headed its old group's line, which now moves on.
      update leasehold.live_jobs
      set position = nextval('leasehold.numbers'), scheduled_position = null, in_line = false,
        run_at = greatest(timing.due, leasehold.now())
      where id = item.id;
      perform leasehold.announce_room(array[was]);
    end if;
    perform leasehold.move_job(item.id, timing.due);
  end loop;

  -- A version that comes without a group is that of the holder's group.
  if strpos(p_specs::text, '"groupVersion"') = 0 then return; end if;
  perform leasehold.record_versions((
    select json_agg(json_build_object(
      'queue', queue, 'groupVersion', group_version,
      'group', (select l.group_name from leasehold.live_jobs l where l.id = p_same[n])
    ) order by n)
    from leasehold.new_jobs(p_specs)
    where group_version is not null and group_name is null and n in (select unnest(p_replacing) offset 0)
  ), p_at);
end $$;

-- When a replaced job is due, and when it expires. An expiry in seconds counts afresh, or a debounce would outlast
-- it. One that has passed is dropped, since the new payload would otherwise be lost with a job that is as good as gone.
create function leasehold.replaced_timing(
  p_id bigint, p_given jsonb, p_at timestamptz, out due timestamptz, out expires_at timestamptz, out expires_in_seconds float8
) language plpgsql stable as $$
declare
  job record;
begin
  select j.created_at, j.max_delay_seconds, j.expires_at, j.expires_in_seconds into job from leasehold.jobs j where id = p_id;
  due := leasehold.due_at(
    (p_given->>'runAt')::timestamptz, (p_given->>'delaySeconds')::float8,
    coalesce((p_given->>'maxDelaySeconds')::float8, job.max_delay_seconds), job.created_at, p_at
  );
  expires_at := (p_given->>'expiresAt')::timestamptz;
  if expires_at is not null then return; end if;
  expires_in_seconds := coalesce((p_given->>'expiresInSeconds')::float8, job.expires_in_seconds);
  expires_at := coalesce(due + make_interval(secs => expires_in_seconds), case when job.expires_at > p_at then job.expires_at end);
end $$;

-- Applies a new `onDependencyFailure` to the dependencies that a job has. It runs after an earlier job of its
-- own key however that one ends.
create function leasehold.require_dependencies(p_job leasehold.live_jobs, p_required boolean)
returns void language plpgsql volatile as $$
begin
  update leasehold.dependencies d set required = p_required
  where job_id = p_job.id and required <> p_required and not (p_required and exists (
    select from leasehold.jobs j
    where j.id = d.dependency_id and j.queue = p_job.queue and j.unique_key = p_job.unique_key offset 0
  ));
  -- One of them may have failed already.
  if found and p_required and p_job.state = 'waiting' then
    insert into leasehold.follow_ups (job_id, step) values (p_job.id, 'attach');
  end if;
end $$;
