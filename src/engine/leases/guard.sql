-- The test that every lease call must pass, on a locked row or in the statement that changes it.
-- Each argument is used once, or the planner would not inline it.
create function leasehold.holds_lease(state text, lease_token uuid, queue text, token uuid, reach text)
returns boolean language sql immutable as $$
  select lease_token = token and state = 'running' and coalesce(queue ~ reach, true)
$$;

-- Keeps what is given of the progress and checkpoint of locked jobs.
create function leasehold.save_progress(p_ids bigint[], p_progress text[], p_checkpoints text[])
returns void language plpgsql volatile as $$
begin
  insert into leasehold.progress as old (job_id, progress, checkpoint)
  select * from unnest(p_ids, p_progress, p_checkpoints) as given (id, progress, checkpoint)
  where id is not null and (progress is not null or checkpoint is not null)
  on conflict (job_id) do update set
    progress = coalesce(excluded.progress, old.progress), checkpoint = coalesce(excluded.checkpoint, old.checkpoint);
end $$;
