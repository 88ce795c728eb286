-- Enqueues what the queues' `onFinish` asks for, in the commit that finishes these jobs, and so exactly once.
create function leasehold.enqueue_on_finish(p_ids bigint[]) returns void
language plpgsql volatile as $$
declare
  new record;
begin
  select array_agg(o.job_id) as causes, json_agg(json_build_object('queue', q.on_finish->>'queue')) as specs,
    string_agg(to_json(payload)::text, chr(1)) as payloads
  into new
  from leasehold.outcomes o
  cross join lateral (select on_finish from leasehold.queues where name = o.queue offset 0) q
  cross join lateral (
    select o.job_id::text as id, o.queue, o.type, nullif(o.group_name, '') as "group", o.state, leasehold.last_error(o) as error
  ) payload
  where o.job_id = any(p_ids) and q.on_finish->'states' ? o.state
    and (select on_finish_of from leasehold.jobs where id = o.job_id) is null
    and not exists (select from leasehold.erasures where job_id = o.job_id offset 0)
    -- An SQS purge is silent, also where the cancel of a relative gets to a job first.
    and not (o.state = 'cancelled' and exists (
      select from leasehold.sqs_tasks t where t.queue = o.queue and t.id > o.job_id and t.kind in ('purge', 'delete') offset 0
    ));
  if new.causes is null then return; end if;
  perform leasehold.add_jobs(new.specs, new.payloads, p_on_finish_of => new.causes);
end $$;
