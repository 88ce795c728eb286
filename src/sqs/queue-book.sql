-- What SQS calls need to know of a queue. No row if it does not exist.
create function leasehold.sqs_queue(p_queue text) returns table (sqs jsonb, defaults jsonb, installation uuid)
language sql stable as $$
  select q.sqs, q.defaults, s.installation
  from leasehold.service s left join leasehold.queues q on q.name = p_queue
  where leasehold.queue_exists(p_queue) and not leasehold.sqs_queue_is_deleted(p_queue)
$$;

-- A deleted queue is absent at once, while its jobs are still going. New settings make it a new queue.
create function leasehold.sqs_queue_is_deleted(p_queue text) returns boolean
language sql stable as $$
  select exists (
    select from leasehold.sqs_tasks
    where queue = p_queue
      and (kind = 'delete' or kind = 'forget' and not exists (select from leasehold.queues where name = p_queue))
  )
$$;
