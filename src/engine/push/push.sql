-- The queue's salt, which is made when it is first needed.
create function leasehold.push_salt(p_queue text) returns uuid
language plpgsql volatile set lock_timeout = '25ms' as $$
declare
  v_salt uuid := (select salt from leasehold.push_salts where queue = p_queue);
begin
  if v_salt is not null then return v_salt; end if;
  -- The update changes nothing, but gives the row that a concurrent call has made.
  insert into leasehold.push_salts as old (queue) values (p_queue)
  on conflict (queue) do update set salt = old.salt returning salt into v_salt;
  return v_salt;
end $$;

create function leasehold.rotate_push_salt(p_queue text) returns uuid
language plpgsql volatile set lock_timeout = '25ms' as $$
declare
  v_salt uuid;
begin
  insert into leasehold.push_salts as old (queue) values (p_queue)
  on conflict (queue) do update set salt = excluded.salt, former_salt = old.salt,
    former_until = leasehold.now() + make_interval(secs => {{LIMITS.formerSecretSeconds}})
  returning salt into v_salt;
  insert into leasehold.news (queue, kind) values (p_queue, 'settings');
  return v_salt;
end $$;

-- Null for a queue without `push`.
create function leasehold.push_concurrency(p_push jsonb) returns integer
language sql immutable as $$
  select case when p_push is not null then coalesce((p_push->>'concurrency')::integer, {{DEFAULTS.push.concurrency}}) end
$$;

-- A job's `revision` after a retry by hand, a new payload or a move. Only queues that have had `push` count them.
create function leasehold.next_revision(p_queue text, p_revision integer) returns integer
language sql stable as $$
  select case when p_revision is not null or exists (select from leasehold.push_salts where queue = p_queue)
    then coalesce(p_revision, 0) + 1 end
$$;

-- The queues that have `push`, among those named or else all. `former_until` is in milliseconds.
create function leasehold.push_queues(p_names text[] default null)
returns table (queue text, push jsonb, limited boolean, installation uuid, salt uuid, former_salt uuid, former_until float8)
language plpgsql stable set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
  return query
  select q.name::text collate "default", q.push, q.limited, (select i.installation from leasehold.service i),
    s.salt, s.former_salt, date_part('epoch', s.former_until) * 1000
  from (
    select l.name, l.push, l.limited from leasehold.queues l where p_names is null and l.push is not null
    union all
    select l.name, l.push, l.limited from leasehold.queues l where l.name = any(p_names) and num_nonnulls(l.push) = 1
  ) q
  cross join lateral (select * from leasehold.push_salts p where p.queue = q.name offset 0) s;
end $$;

-- An instance of a release that knows no `push` takes such a queue for one without limits, when it changes a setting.
create function leasehold.limit_push_queue(p_queue text, p_wait_ms integer) returns void
language plpgsql volatile set lock_timeout = '25ms' as $$
begin
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  if (leasehold.queue_settings(p_queue)).push is not null then perform leasehold.settings_changed(p_queue); end if;
end $$;
