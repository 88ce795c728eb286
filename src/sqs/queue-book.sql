-- What SQS calls need to know of a queue. No row if it does not exist.
create function leasehold.sqs_queue(p_queue text) returns table (sqs jsonb, defaults jsonb, installation uuid)
language sql stable as $$
  select q.sqs, q.defaults, s.installation
  from leasehold.service s left join leasehold.queues q on q.name = p_queue
  where leasehold.queue_exists(p_queue)
$$;
