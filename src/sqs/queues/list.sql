-- As `queue_names`, for those that begin with the prefix and have not been deleted.
create function leasehold.sqs_queue_names(p_prefix text, p_after text, p_most integer, p_reach text default null)
returns text[] language plpgsql stable as $$
declare
  v_deleted text[] := array(
    select queue from leasehold.sqs_tasks where kind in ('delete', 'forget') and leasehold.sqs_queue_is_deleted(queue)
  );
  -- Just before the prefix itself, since no name has a character after the tilde.
  v_before text := case when p_prefix <> '' then left(p_prefix, -1) || chr(ascii(right(p_prefix, 1)) - 1) || '~' end;
begin
  return array(
    select name
    from unnest(leasehold.queue_names(greatest(p_after collate "C", v_before), p_most + cardinality(v_deleted), p_reach)) name
    where starts_with(name, p_prefix) and name <> all(v_deleted) order by name collate "C" limit p_most
  );
end $$;

-- The first queues after `p_after` whose redrive policy names this one.
create function leasehold.dead_letter_sources(p_queue text, p_after text, p_most integer, p_reach text default null)
returns text[] language sql stable as $$
  select array(
    select name from leasehold.queues
    where name > p_after and sqs->'redrive'->>'queue' = p_queue and (p_reach is null or name ~ p_reach)
      and not leasehold.sqs_queue_is_deleted(name)
    order by name limit p_most
  )
$$;
