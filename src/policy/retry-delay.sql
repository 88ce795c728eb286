-- The n-th wait of a strategy. The exponent is capped, far beyond any ceiling, so that it cannot overflow.
create function leasehold.nth_wait(strategy text, base float8, n integer) returns float8
language sql immutable as $$
  select base * case strategy when 'fixed' then 1 when 'linear' then n else power(2::float8, least(n - 1, 100)) end
$$;

-- Seconds to wait after a failed attempt. `chance` is a random number from 0 to 1. The policy's
-- numbers are rounded, because a product too small for a float is an error.
create function leasehold.retry_delay(policy jsonb, attempt integer, chance float8) returns float8
language sql immutable as $$
  select least(
    coalesce((policy->>'maxSeconds')::float8, {{DEFAULTS.job.retry.maxSeconds}}),
    leasehold.nth_wait(
      coalesce(policy->>'strategy', {{DEFAULTS.job.retry.strategy}}),
      coalesce(round((policy->>'baseSeconds')::numeric, 9)::float8, {{DEFAULTS.job.retry.baseSeconds}}), attempt
    ) * (1 + coalesce(round((policy->>'jitter')::numeric, 9)::float8, {{DEFAULTS.job.retry.jitter}}) * (2 * chance - 1))
  )
$$;
