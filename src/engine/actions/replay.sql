-- Readies a locked job that is not running to start again: with a new payload, from one of its steps, or both. What was
-- worked out from the old payload goes with it, but for the steps before `p_from_step`.
create function leasehold.rewind_job(p_id bigint, p_payload text, p_from_step text) returns void
language plpgsql volatile as $$
declare
  v_number integer := (select number from leasehold.steps where job_id = p_id and name = p_from_step);
begin
  if exists (select from leasehold.splits where job_id = p_id) then
    raise exception using errcode = 'LH409', message = format(
      'The handler of job %s has completed, and never runs again, so %s would have no effect.',
      p_id, case when p_payload is null then 'fromStep' else 'a new payload' end
    );
  elsif p_from_step is not null and v_number is null then
    raise exception using errcode = 'LH400', message = format(
      'fromStep is %s, and job %s has recorded no step of that name.', to_json(p_from_step), p_id
    );
  end if;
  perform leasehold.forget_steps(p_id, coalesce(v_number, 1));
  if p_payload is null then return; end if;
  update leasehold.jobs set payload = p_payload, revision = leasehold.next_revision(queue, revision) where id = p_id;
  update leasehold.progress set checkpoint = null where job_id = p_id;
end $$;

-- The same for an unfinished job. One that was suspended has lost its wait with its steps, and goes back in line.
create function leasehold.rewind_live_job(job leasehold.live_jobs, p_payload text, p_from_step text) returns void
language plpgsql volatile as $$
declare
  v_at timestamptz := leasehold.now();
begin
  perform leasehold.rewind_job(job.id, p_payload, p_from_step);
  update leasehold.live_jobs set
    (step_count, step_bytes, input_bytes) = (
      select step.count, step.bytes,
        leasehold.input_bytes(j.payload, j.metadata, j.tags) + leasehold.bytes_in_claim(step.count, step.bytes)
      from leasehold.jobs j, leasehold.step_totals(job.id) step where j.id = job.id
    ),
    checkpoint_bytes = case when p_payload is null then checkpoint_bytes end,
    run_at = case when waiting_on = 'step' then greatest(run_at, v_at) else run_at end
  where id = job.id;
  if job.waiting_on = 'step' then perform leasehold.line_up(array[job.id], 'waiting', v_at); end if;
end $$;
