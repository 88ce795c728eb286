-- Counts failed attempts against their groups, and blocks or suspends those that have had too many.
create function leasehold.record_failures(p_jobs leasehold.live_jobs[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  failed record;
  g leasehold.groups;
  v_rule jsonb;
  verdict record;
begin
  for failed in
    -- A job without a slot would not have had its success counted either.
    select queue, group_name, count(*)::integer as jobs from unnest(p_jobs)
    where group_name <> '' and slot is not null group by queue, group_name order by queue, group_name
  loop
    v_rule := coalesce(
      (select backoff from leasehold.groups where queue = failed.queue and name = failed.group_name),
      (leasehold.queue_settings(failed.queue)).group_backoff
    );
    continue when v_rule is null;

    insert into leasehold.groups as old (queue, name, changed_at, failures, recent)
    values (
      failed.queue, failed.group_name, p_at, failed.jobs,
      leasehold.recent_outcomes(v_rule, '', repeat('x', failed.jobs))
    )
    on conflict (queue, name) do update set
      changed_at = p_at,
      failures = least(old.failures, 2000000000) + failed.jobs,
      recent = leasehold.recent_outcomes(v_rule, old.recent, repeat('x', failed.jobs))
    returning * into g;

    select * into verdict from leasehold.group_backoff(v_rule, g.failures, g.recent);
    continue when verdict.wait_seconds is null and not verdict.suspend;
    update leasehold.groups set
      blocked_until = greatest(blocked_until, p_at + make_interval(secs => verdict.wait_seconds)),
      suspended = suspended or verdict.suspend,
      probing = true
    where queue = g.queue and name = g.name;
  end loop;
end $$;

-- A success ends a group's run of failures and its probing. A wait that is already set runs its course.
create function leasehold.record_successes(p_jobs leasehold.live_jobs[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  mended record;
begin
  for mended in
    select succeeded.*
    from (
      select queue, group_name, count(*)::integer as jobs from unnest(p_jobs)
      where group_name <> '' group by queue, group_name
    ) succeeded
    cross join lateral (
      select from leasehold.groups g
      where g.queue = succeeded.queue and g.name = succeeded.group_name
        and (g.failures > 0 or g.probing or g.recent <> '')
      offset 0
    ) troubled
    order by queue, group_name
  loop
    update leasehold.groups set
      changed_at = p_at, failures = 0, probing = false,
      recent = leasehold.recent_outcomes(
        coalesce(backoff, (leasehold.queue_settings(mended.queue)).group_backoff), recent, repeat('.', mended.jobs)
      )
    where queue = mended.queue and name = mended.group_name;
  end loop;
end $$;

-- A new `groupVersion` ends a wait or a suspension and keeps the count, so the next job goes as a probe.
create function leasehold.record_versions(p_specs json, p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  changed record;
begin
  for changed in
    select latest.*
    from (
      select distinct on (queue, group_name) queue, group_name, group_version
      from leasehold.new_jobs(p_specs)
      where group_version is not null and group_name <> ''
      order by queue, group_name, n desc
    ) latest
    where latest.group_version is distinct from (
      select g.version from leasehold.groups g where g.queue = latest.queue and g.name = latest.group_name
    )
  loop
    insert into leasehold.groups (queue, name, changed_at, version)
    values (changed.queue, changed.group_name, p_at, changed.group_version)
    on conflict do nothing;
    continue when found;

    update leasehold.groups
    set changed_at = p_at, version = changed.group_version, blocked_until = null, suspended = false
    where queue = changed.queue and name = changed.group_name and version is distinct from changed.group_version;
    insert into leasehold.news (queue, kind, items)
    values (changed.queue, 'unblocked', json_build_array(changed.group_name));
  end loop;
end $$;
