-- Each change of settings is one statement, so that an instance which freezes holds no lock. They throw on
-- contention, and soon: the queue's claims stand still while they wait, and the row that they wait for may belong
-- to an application's open transaction. `p_columns` has the new values by column name.

-- Claims that arrive meanwhile line up behind this wait, so it too is limited.
create function leasehold.lock_settings_within(p_queue text, p_wait_ms integer) returns void
language plpgsql volatile set lock_timeout = 0 as $$
begin
  -- The clause above makes this end with the function.
  perform set_config('lock_timeout', p_wait_ms::text, true);
  perform leasehold.lock_settings(p_queue);
end $$;

create function leasehold.check_order(p_ordered boolean, p_field text, p_concurrency integer) returns void
language plpgsql as $$
begin
  if p_ordered and p_concurrency <> 1 then
    raise exception using errcode = 'LH400', message = format(
      '`groupOrdered` runs one job of a group at a time, which contradicts a `%s` of %s. Reset one of them.',
      p_field, p_concurrency
    );
  end if;
end $$;

create function leasehold.patch_queue(p_queue text, p_columns jsonb, p_wait_ms integer) returns void
language plpgsql volatile set lock_timeout = '25ms' as $$
declare
  merged record;
begin
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  insert into leasehold.queues (name) values (p_queue) on conflict do nothing;
  update leasehold.queues q set (
    paused, concurrency, rate_limit, group_concurrency, group_rate_limit, group_ordered, group_backoff,
    max_pass_over_seconds, defaults, retention, max_unfinished, on_finish, push
  ) = (
    select paused, concurrency, rate_limit, group_concurrency, group_rate_limit, group_ordered, group_backoff,
      max_pass_over_seconds, defaults, retention, max_unfinished, on_finish, push
    from jsonb_populate_record(q, p_columns)
  )
  where name = p_queue returning group_ordered, group_concurrency into merged;
  perform leasehold.check_order(merged.group_ordered, 'groupConcurrency', merged.group_concurrency);
  if p_columns ? 'limits' then
    perform leasehold.share_limits(p_queue, array(select jsonb_array_elements_text(nullif(p_columns->'limits', 'null'))), p_wait_ms);
  end if;
  if p_columns->'push' <> 'null' then perform leasehold.push_salt(p_queue); end if;
  perform leasehold.settings_changed(p_queue);
end $$;

create function leasehold.patch_group(p_queue text, p_group text, p_columns jsonb, p_wait_ms integer) returns void
language plpgsql volatile set lock_timeout = '25ms' as $$
begin
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  perform leasehold.check_order(
    (leasehold.queue_settings(p_queue)).group_ordered, 'concurrency', (p_columns->>'concurrency')::integer
  );
  insert into leasehold.groups (queue, name, changed_at) values (p_queue, p_group, leasehold.now())
  on conflict (queue, name) do update set changed_at = excluded.changed_at;
  update leasehold.groups g set (weight, concurrency, rate_limit, backoff, paused, blocked_until, held_until) = (
    select weight, concurrency, rate_limit, backoff, paused, blocked_until, held_until
    from jsonb_populate_record(g, p_columns)
  )
  where queue = p_queue and name = p_group;
  perform leasehold.settings_changed(p_queue, p_group);
end $$;

create function leasehold.reset_group(p_queue text, p_group text, p_wait_ms integer) returns void
language plpgsql volatile set lock_timeout = '25ms' as $$
begin
  perform leasehold.lock_settings_within(p_queue, p_wait_ms);
  update leasehold.groups set
    changed_at = leasehold.now(), failures = 0, recent = '', blocked_until = null, held_until = null,
    probing = false, suspended = false
  where queue = p_queue and name = p_group;
  perform leasehold.settings_changed(p_queue, p_group);
end $$;
