-- A queue's settings as SQS calls see them. `version` changes whenever one of the others does, but for the times.
create function leasehold.stored_sqs_queue(
  p_queue text, out present boolean, out sqs jsonb, out defaults jsonb, out group_ordered boolean, out limits text[],
  out deletion bigint, out created_at float8, out moment float8, out version text
) language plpgsql stable as $$
declare
  q leasehold.queues := leasehold.queue_settings(p_queue);
begin
  present := leasehold.queue_exists(p_queue) and not leasehold.sqs_queue_is_deleted(p_queue);
  select q.sqs, coalesce(q.defaults, '{}'), q.group_ordered, coalesce(q.limits, '{}') into sqs, defaults, group_ordered, limits;
  deletion := (select max(id) from leasehold.sqs_tasks where queue = p_queue and kind = 'delete');
  created_at := floor(date_part('epoch', q.created_at));
  moment := floor(date_part('epoch', leasehold.now()));
  version := encode(sha256(convert_to(row(present, sqs, defaults, group_ordered, limits, deletion)::text, 'UTF8')), 'hex');
end $$;

-- Writes settings that were worked out from `p_version`, unless somebody else has changed them since. `p_columns` is
-- as for `patch_queue`. With `p_retention`, it begins the `task` that gives the queue's jobs their new retention.
create function leasehold.write_sqs_queue(
  p_queue text, p_version text, p_sqs jsonb, p_columns jsonb, p_wait_ms integer, p_retention jsonb default null,
  out written boolean, out task bigint
) language plpgsql volatile set lock_timeout = '25ms' as $$
declare
  stored record;
begin
  if p_retention is not null then perform leasehold.hold_sqs_tasks(p_queue); end if;
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  stored := leasehold.stored_sqs_queue(p_queue);
  written := stored.version = p_version;
  if not written then return; end if;
  if not stored.present then p_sqs := p_sqs || jsonb_build_object('firstId', (leasehold.new_ids(1))[1]::text); end if;
  perform leasehold.patch_queue(p_queue, p_columns, p_wait_ms);
  update leasehold.queues set sqs = p_sqs where name = p_queue;
  if p_retention is not null then task := leasehold.begin_retaining(p_queue, p_retention); end if;
end $$;

create function leasehold.message_counts(p_queue text, out visible float8, out in_flight float8, out delayed float8)
language sql stable as $$
  select coalesce(sum(jobs) filter (where state = 'ready'), 0), coalesce(sum(jobs) filter (where state = 'running'), 0),
    coalesce(sum(jobs) filter (where state in ('scheduled', 'waiting')), 0)
  from leasehold.job_counts(p_queue)
$$;
