-- Deletes starts that have left their rate limit's window since `p_from`. `upto` is how far it has looked.
create or replace function leasehold.trim_starts(p_from timestamptz, p_limit integer, out upto timestamptz, out more boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_at timestamptz := leasehold.now();
begin
  with trimmed as (
    delete from leasehold.starts where ctid = any(array(
      select ctid from leasehold.starts where expires_at >= p_from and expires_at < v_at - interval '1 minute'
      order by expires_at limit p_limit for update skip locked
    )) returning expires_at
  )
  select count(*) = p_limit, max(expires_at) into more, upto from trimmed;
  if not more then upto := v_at - interval '1 minute'; end if;
end $$;
