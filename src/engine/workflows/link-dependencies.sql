-- Records what new jobs wait for. They are born waiting, and the settler works out the rest, so that an
-- enqueue never locks a job that a worker may be finishing. The arrays are those of `store_jobs`.
create function leasehold.link_dependencies(
  p_specs json, p_ids bigint[], p_same bigint[], p_follows bigint[], p_parent_id bigint
) returns void language plpgsql volatile as $$
declare
  fault record;
begin
  with new as materialized (
    select n, p_ids[n] as id, depends_on, after, reach, on_dependency_failure is distinct from 'run' as required
    from leasehold.new_jobs(p_specs)
    where p_same[n] is null and (depends_on is not null or after is not null or p_follows[n] is not null)
  ), named as materialized (
    select new.n, new.id, new.required, target.id as dependency_id, dependency.id is not null as known,
      dependency.parent_id
    from new
    cross join lateral (
      select unnest(depends_on::bigint[]) as id union select coalesce(p_same[item], p_ids[item]) from unnest(after) as item
    ) target
    -- The lock keeps retention from collecting the dependency before it can see this edge.
    left join lateral (
      select j.id, j.parent_id from leasehold.jobs j
      where j.id = target.id and (new.reach is null or j.queue ~ new.reach) for key share
    ) dependency on true
  ), linked as (
    insert into leasehold.dependencies (job_id, dependency_id, required, open)
    select id, dependency_id, bool_or(required), true from (
      select id, dependency_id, required from named
      union all select id, p_follows[n], false from new where p_follows[n] is not null
    ) edges group by id, dependency_id
  ), left_to_do as (
    insert into leasehold.follow_ups (job_id, step) select id, 'attach' from new
  )
  select n, dependency_id, known into fault from named
  where not known or (
    p_parent_id is not null and p_follows[n] is null and parent_id is distinct from p_parent_id
    and exists (select from leasehold.live_jobs l where l.id = dependency_id offset 0)
  )
  order by n limit 1;

  -- `#n` stands for the item's name, which only the caller knows.
  if not fault.known then
    raise exception using errcode = 'LH400', message = format(
      '#%s.dependsOn names job %s, which does not exist or is no longer kept.', fault.n, fault.dependency_id
    );
  elsif fault.known then
    raise exception using errcode = 'LH400', message = format(
      '#%s.dependsOn or dependsOnRefs leads to job %s, which is unfinished and not a sibling. '
      'A child may depend only on its siblings and on finished jobs.', fault.n, fault.dependency_id
    );
  end if;
end $$;
