-- Moves the jobs that are ready among these locked ones, each to its queue in `p_targets`, if it has one there. They keep
-- their ids and their order, and get that queue's attempts and expiry. As in SQS, the expiry counts from the enqueue,
-- but in an ordered queue from now.
create function leasehold.move_to_queues(p_ids bigint[], p_targets text[], p_at timestamptz) returns void
language plpgsql volatile as $$
declare
  batch record;
  q leasehold.queues;
  v_seconds float8;
begin
  for batch in
    select item.target, array_agg(l.job) as jobs, array_agg(item.id) as ids
    from unnest(p_ids, p_targets) as item (id, target)
    cross join lateral (select job from leasehold.live_jobs job where id = item.id and state || '' = 'ready' offset 0) l
    where item.target is not null group by item.target
  loop
    q := leasehold.queue_settings(batch.target);
    v_seconds := (q.defaults->>'expiresInSeconds')::float8;
    with moved as (
      update leasehold.jobs j set
        queue = q.name, moved_from = j.queue, revision = leasehold.next_revision(q.name, j.revision),
        attempts_replaced = (select attempt from leasehold.live_jobs where id = j.id),
        -- A time that the producer gave stays.
        expires_in_seconds = case when expires_at is null or expires_in_seconds is not null then v_seconds end,
        expires_at = case
          when expires_at is not null and expires_in_seconds is null then expires_at
          else case when q.group_ordered then p_at else created_at end + make_interval(secs => v_seconds)
        end
      where id = any(batch.ids) returning id, expires_at
    )
    update leasehold.live_jobs l set
      queue = q.name, position = abs(position), expired_before = null,
      max_attempts = attempt + coalesce((q.defaults->>'maxAttempts')::integer, {{DEFAULTS.job.maxAttempts}}),
      expires_at = leasehold.live_expiry((select expires_at from moved where id = l.id), p_at)
    where id = any(batch.ids);

    insert into leasehold.count_changes (queue, from_state, to_state, jobs)
    select queue, 'ready', null, count(*) from unnest(batch.jobs) group by queue
    union all select q.name, null, 'ready', cardinality(batch.ids);
    perform leasehold.line_up(batch.ids, 'ready', p_at);
    perform leasehold.announce_room(batch.jobs);
  end loop;
end $$;
