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

-- A job's `revision` after it is retried by hand or gets a new payload. Only queues that have had `push` count them.
create function leasehold.next_revision(p_queue text, p_revision integer) returns integer
language sql stable as $$
  select case when p_revision is not null or exists (select from leasehold.push_salts where queue = p_queue)
    then coalesce(p_revision, 0) + 1 end
$$;
