-- Whether a `groupBackoff` rule can ever hold a group back.
create function leasehold.backs_off(rule jsonb) returns boolean
language sql immutable as $$
  select coalesce(rule->>'strategy', 'none') <> 'none' or rule->>'suspendAfterFailures' is not null
$$;

-- A group's latest outcomes with more added: `x` is a failure and `.` a success. Successes before the
-- first failure are dropped, so that a healthy group has nothing to remember.
create function leasehold.recent_outcomes(rule jsonb, recent text, added text) returns text
language sql immutable as $$
  select ltrim(right(recent || added, coalesce((rule->'failureRate'->>'window')::integer, 0)), '.')
$$;

-- What a failure brings a group: a wait, if any, and whether it is suspended. The wait grows with each
-- failure past whichever threshold is the further exceeded, that of the run or that of the window.
create function leasehold.group_backoff(rule jsonb, failures integer, recent text)
returns table (wait_seconds float8, suspend boolean)
language sql immutable as $$
  select
    case when excess > 0 and coalesce(rule->>'strategy', 'none') <> 'none' then least(
      coalesce((rule->>'maxSeconds')::float8, {{DEFAULTS.groupBackoff.maxSeconds}}),
      leasehold.nth_wait(
        rule->>'strategy', coalesce((rule->>'baseSeconds')::float8, {{DEFAULTS.groupBackoff.baseSeconds}}), excess
      )
    ) end,
    coalesce(failures >= (rule->>'suspendAfterFailures')::integer, false)
  from (
    select 1 + greatest(
      failures - coalesce((rule->>'afterFailures')::integer, {{DEFAULTS.groupBackoff.afterFailures}}),
      length(replace(recent, '.', ''))
        - ceil((rule->'failureRate'->>'threshold')::numeric * (rule->'failureRate'->>'window')::integer)::integer
    ) as excess
  ) counted
$$;
