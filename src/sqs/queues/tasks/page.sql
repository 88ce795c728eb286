-- The ids of a queue's next unfinished jobs, above `p_after` and below `p_before`. All states are read at once, so a
-- job cannot slip from one to another unseen. `reached` is where to go on from, and null at the end.
--
-- No index has a queue's jobs in order of id. So a few are gathered and sorted, and many are picked out of all jobs,
-- `p_window` at a time.
create function leasehold.next_unfinished(
  p_queue text, p_after bigint, p_before bigint, p_most integer, p_window integer default 20000,
  out ids bigint[], out reached bigint
) language plpgsql stable as $$
declare
  counts record := leasehold.message_counts(p_queue);
begin
  if counts.visible + counts.in_flight + counts.delayed <= p_window then
    ids := array(
      select id from (
        select id from leasehold.live_jobs where state = 'ready' and queue = p_queue
        union all
        select id from leasehold.live_jobs where state in ('scheduled', 'waiting') and queue = p_queue
        union all
        select id from leasehold.live_jobs where lease_expires_at is not null and queue || '' = p_queue and counts.in_flight > 0
        offset 0
      ) unfinished
      where id > p_after and id < p_before order by id limit p_most
    );
    reached := ids[p_most];
    return;
  end if;

  select coalesce(array_agg(id order by id) filter (where queue = p_queue), '{}'),
    case when count(*) = p_most or max(n) = p_window then max(id) end
  into ids, reached
  from (
    select * from (
      select id, queue, row_number() over () as n
      from (select id, queue from leasehold.live_jobs where id > p_after and id < p_before order by id limit p_window) stretch
    ) seen
    where queue = p_queue or n = p_window limit p_most
  ) page;
end $$;

-- Whether a redrive policy brought the job into its queue after this time. Its id cannot tell, since it kept that.
create function leasehold.redriven_since(p_id bigint, p_at timestamptz) returns boolean
language sql stable as $$
  select exists (
    select from leasehold.jobs j
    where j.id = p_id and j.moved_from is not null
      and exists (select from leasehold.errors e where e.job_id = j.id and e.attempt = j.attempts_replaced and e.at > p_at offset 0)
  )
$$;
