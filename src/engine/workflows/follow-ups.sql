-- Notes what the settler must do about the relatives of jobs that have finished. False if nothing.
create function leasehold.leave_follow_ups(p_jobs leasehold.live_jobs[], p_state text)
returns boolean language plpgsql volatile as $$
begin
  insert into leasehold.follow_ups (job_id, step)
  select id, 'release_dependants' from unnest(p_jobs) where watched
  union all select distinct parent_id, 'finish_parent' from unnest(p_jobs) where parent_id is not null
  union all select id, 'cancel_children' from unnest(p_jobs)
    where p_state = 'cancelled' and waiting_on in ('children', 'retries');
  return found;
end $$;

-- A step takes 500 relatives at a time. If it got that many, the rest go to the back of the list.
create function leasehold.resume_later(p_id bigint, p_step text, p_relatives bigint[])
returns boolean language plpgsql volatile as $$
begin
  insert into leasehold.follow_ups (job_id, step, after)
  select p_id, p_step, p_relatives[500] where cardinality(p_relatives) = 500;
  return found;
end $$;

-- Records, as their latest error, which relative brought these locked jobs down.
create function leasehold.blame_relatives(
  p_ids bigint[], p_causes bigint[], p_code text, p_relation text, p_at timestamptz
) returns void language plpgsql volatile as $$
begin
  with blamed as (
    update leasehold.live_jobs set error_code = p_code where id = any(p_ids)
    returning id, attempt, p_causes[width_bucket(id, (select p_ids))] as cause
  )
  insert into leasehold.errors (job_id, number, at, attempt, message, code)
  select id, nextval('leasehold.numbers'), p_at, attempt, format('%s %s did not complete.', p_relation, cause), p_code
  from blamed;
end $$;
