-- For the service's statements. A shared one must not stand behind one caller's open transaction. A heavy one runs
-- alone, and would lose much work by giving up so soon.
create function leasehold.enqueue_jobs(p_specs json, p_payloads text, p_heavy boolean)
returns table (id bigint, duplicate boolean)
language plpgsql volatile set lock_timeout = '25ms' as $$
begin
  if p_heavy then set local lock_timeout = '1s'; end if;
  return query select * from leasehold.add_jobs(p_specs, p_payloads);
end $$;
