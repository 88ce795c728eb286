-- What a sweep's step finds. Each function that gives one takes the same arguments. It looks at what has become
-- due since the mark `p_since`, from the place `p_after` on, for up to `p_limit` items within a scope.
--
-- It reads only a window of its index. If it stops at the window's end and the item there is out of scope, that item
-- comes last, with a null owner, to give the place to go on from.
create type leasehold.sweep_page as (mark text, ids text[], owners text[], places text[], unfinished boolean);

-- A place in an index by time. Items that are due at the same time go by their numbers.
create type leasehold.due_place as (at timestamptz, number bigint);

-- Whose an item is within a scope: of all queues, its queue's; of one queue, its group's. Null if it is outside the
-- scope, or if that owner is among those left out.
create function leasehold.owner_in_scope(queue text, group_name text, p_queue text, p_group text, p_except text[])
returns text language sql immutable as $$
  select case
    when p_queue is null then case when queue <> all(p_except) then queue end
    when queue = p_queue and group_name = coalesce(p_group, group_name) and group_name <> all(p_except) then group_name
  end
$$;

-- Where a search by time starts. A lap goes back a second from the last mark, since a row can commit late.
create function leasehold.search_from(p_since text, p_now timestamptz) returns timestamptz
language sql stable as $$
  select least(coalesce(p_since::timestamptz, '-infinity'), p_now) - interval '1 second'
$$;
