-- For the service's statements. A shared one must not stand behind one caller's open transaction. A heavy one runs
-- alone, and would lose much work by giving up so soon. request.ts makes the arguments, and answers.ts reads the result.
--
-- By job, `ids` has its id if this call stored it, and `same` the job that it duplicates. A job of a repeated request
-- has neither, and nor has one in `refused`. All but `ids` are null when they have nothing to say.
create function leasehold.enqueue_jobs(
  p_specs json, p_payloads text, p_count integer, p_heavy boolean, p_receipts json default null,
  p_separately boolean default null, p_refuse_locked boolean default null,
  out ids bigint[], out same bigint[], out refused json, out repeats json
) language plpgsql volatile set lock_timeout = '25ms'
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_payloads text[] := string_to_array(p_payloads, chr(1), '');
  v_repeated integer[];
begin
  ids := leasehold.new_ids(p_count);
  if p_receipts is not null then v_repeated := leasehold.take_receipts(p_receipts, ids); end if;
  -- From here on, 0 in `same` marks a job that is left out.
  if v_repeated is not null then
    if json_array_length(p_specs) < p_count then p_specs := to_json(array_fill(p_specs->0, array[p_count])); end if;
    select * into p_specs, same from leasehold.without_repeats(p_specs, p_receipts, v_repeated);
  end if;

  if p_heavy then set local lock_timeout = '1s'; end if;
  if p_separately and v_repeated is null then
    select * into same, refused from leasehold.store_separately(p_specs, v_payloads, ids, p_refuse_locked);
  elsif p_count > 0 then
    same := leasehold.store_jobs(p_specs, v_payloads, ids, same);
  end if;

  if cardinality(array_remove(same, null)) > 0 then
    if p_receipts is not null then perform leasehold.amend_receipts(p_receipts, ids, same, refused); end if;
    select array_agg(case when job.same is null then job.id end), array_agg(nullif(job.same, 0)) into ids, same
    from unnest(ids, same) as job (id, same);
  else
    same := null;
  end if;
  -- Last, because a request may repeat another of this very call.
  if v_repeated is not null then repeats := leasehold.read_receipts(p_receipts, v_repeated); end if;
end $$;
