-- Everything about the given jobs, in their order, until the answer would pass `most_bytes`. Unknown ids
-- are left out. A `brief` job has no payload, result, checkpoint or stack traces.
create or replace function leasehold.job_details(ids bigint[], brief boolean, most_bytes int)
returns table (
  id bigint, fields json, payload text, result text, progress text, checkpoint text, metadata text,
  "runAt" timestamptz, "createdAt" timestamptz, "startedAt" timestamptz, "finishedAt" timestamptz,
  "leaseExpiresAt" timestamptz
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
#variable_conflict use_column
declare
  wanted bigint;
  bytes bigint := 0;
begin
  foreach wanted in array ids loop
    select j.id,
      json_build_object(
        'queue', j.queue, 'state', coalesce(l.state, o.state), 'type', j.type,
        'group', nullif(j.group_name, ''), 'groupVersion', j.group_version,
        'priority', coalesce(l.priority, j.priority), 'cost', coalesce(l.cost, j.cost),
        'attempt', coalesce(l.attempt, o.attempt), 'maxAttempts', coalesce(l.max_attempts, o.max_attempts),
        'retry', '{"strategy": "exponential", "baseSeconds": 2, "maxSeconds": 3600, "jitter": 0.2}' || coalesce(j.retry, '{}'),
        'timeoutSeconds', j.timeout_seconds, 'idempotencyKey', j.idempotency_key,
        'uniqueKey', j.unique_key, 'uniqueUntil', j.unique_until, 'onDuplicate', j.on_duplicate,
        'ref', j.ref, 'onDependencyFailure', j.on_dependency_failure,
        'cancelRequested', coalesce(l.cancel_requested, o.cancel_requested),
        'parentId', j.parent_id::text, 'schedule', j.schedule,
        'workerId', case when l.state = 'running' then l.worker_id end,
        'dependsOn', array(
          select d.dependency_id::text from leasehold.dependencies d where d.job_id = wanted order by d.dependency_id
        ),
        'errors', array(
          select json_build_object(
            'attempt', e.attempt, 'message', e.message, 'code', e.code, 'stack', case when not brief then e.stack end,
            'at', to_char(e.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), 'workerId', e.worker_id
          )
          from (select * from leasehold.errors where job_id = wanted order by number desc limit 100) e
          order by e.number
        ),
        'children', case when s.job_id is not null then leasehold.children_by_state(wanted, s.child_count) end
      ),
      case when not brief then j.payload end,
      case when not brief then coalesce(o.result, s.result) end,
      p.progress,
      case when not brief then p.checkpoint end,
      j.metadata,
      coalesce(l.run_at, o.run_at), j.created_at, coalesce(l.started_at, o.started_at), o.finished_at, l.lease_expires_at
    into id, fields, payload, result, progress, checkpoint, metadata,
      "runAt", "createdAt", "startedAt", "finishedAt", "leaseExpiresAt"
    from leasehold.jobs j
    left join leasehold.live_jobs l on l.id = wanted
    left join leasehold.outcomes o on o.job_id = wanted
    left join leasehold.splits s on s.job_id = wanted
    left join leasehold.progress p on p.job_id = wanted
    where j.id = wanted;
    continue when not found;

    -- The 600 stands for the names, the times and the defaults that are filled in later.
    select bytes + 600 + sum(octet_length(part)) into bytes
    from unnest(array[fields::text, payload, result, progress, checkpoint, metadata]) part;
    exit when bytes > most_bytes and wanted <> ids[1];
    return next;
  end loop;
end $$;

-- Completed children have no index by parent, since most children complete: they are what is left over.
create or replace function leasehold.children_by_state(parent bigint, total int) returns jsonb
language sql stable as $$
  select coalesce(jsonb_object_agg(state, jobs), '{}') || jsonb_build_object('completed', total - coalesce(sum(jobs), 0))
  from (
    select state, count(*) as jobs from leasehold.live_jobs where parent_id = parent group by 1
    union all
    select state, count(*) from leasehold.outcomes where parent_id = parent and state <> 'completed' group by 1
  ) counted
$$;
