-- Whether a `groupBackoff` rule can ever hold a group back.
create function leasehold.backs_off(rule jsonb) returns boolean
language sql immutable as $$
  select coalesce(rule->>'strategy', 'none') <> 'none' or rule->>'suspendAfterFailures' is not null
$$;

-- How many failures in its window start a rule's backoff. Null if it has no `failureRate`.
create function leasehold.failures_in_rate(rule jsonb) returns integer
language sql immutable as $$
  select ceil((rule->'failureRate'->>'threshold')::numeric * (rule->'failureRate'->>'window')::integer)::integer
$$;

-- A group's latest outcomes with more added: `x` is a failure and `.` a success. Failures that leave the window
-- stay in front of it, a thousand at most, so that a steady share of failures makes the wait grow. They are forgotten
-- when a failure finds the share under the threshold, or the window has only successes.
-- Successes before the first failure are dropped, so that a healthy group has nothing to remember.
create function leasehold.recent_outcomes(rule jsonb, recent text, added text) returns text
language plpgsql immutable as $$
declare
  v_window integer := coalesce((rule->'failureRate'->>'window')::integer, 0);
  v_needed integer := leasehold.failures_in_rate(rule);
  v_outcome text;
  v_latest text;
begin
  foreach v_outcome in array string_to_array(added, null) loop
    recent := recent || v_outcome;
    v_latest := right(recent, v_window);
    recent := case when length(replace(v_latest, '.', '')) >= case v_outcome when 'x' then v_needed else 1 end
      then left(replace(left(recent, -v_window), '.', ''), 1000) else ''
    end || v_latest;
    recent := ltrim(recent, '.');
  end loop;
  return recent;
end $$;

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
      length(replace(recent, '.', '')) - leasehold.failures_in_rate(rule)
    ) as excess
  ) counted
$$;
