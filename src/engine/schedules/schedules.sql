-- For each of these schedules that has one, an unfinished job of an earlier run.
create function leasehold.unfinished_runs(p_names text[]) returns table (name text, id bigint)
language sql stable set enable_seqscan = off as $$
  select name, live.id from unnest(p_names) as name,
    lateral (select id from leasehold.live_jobs where schedule = name limit 1) live
$$;

-- Notes what became of each tick, and when the next is due. See `Tick` in tick.ts.
create function leasehold.record_ticks(p_ticks json) returns void
language sql volatile as $$
  update leasehold.schedules s set
    next_run_at = t.next,
    last_job_id = coalesce(t."jobId", s.last_job_id),
    skipped_runs = s.skipped_runs + (t.skipped is true)::int,
    last_error = case when t."jobId" is null then coalesce(t.error, s.last_error) end,
    last_error_at = case when t.error is not null then leasehold.now() when t."jobId" is null then s.last_error_at end
  from json_to_recordset(p_ticks) as t (name text, next timestamptz, "jobId" bigint, skipped boolean, error text)
  where s.name = t.name
$$;
