-- Keys are taken before the jobs are stored, so that a duplicate leaves nothing behind, and in key order,
-- so that overlapping batches cannot deadlock. `p_same` holds, by item, the job that it duplicates.
create function leasehold.take_idempotency_keys(p_specs json, p_ids bigint[], p_same bigint[])
returns bigint[] language plpgsql volatile as $$
declare
  item record;
  v_holder bigint;
begin
  for item in
    with wanted as materialized (
      select n, queue collate "C", idempotency_key collate "C" as key
      from leasehold.new_jobs(p_specs) where idempotency_key is not null
    ), won as (
      insert into leasehold.idempotency_keys (job_id, queue, key)
      select p_ids[n], queue, key from wanted order by queue, key, n
      on conflict do nothing returning job_id
    )
    select * from wanted where p_ids[n] not in (select job_id from won)
  loop
    -- Retention may collect the holder between the two statements.
    loop
      select job_id into v_holder from leasehold.idempotency_keys where queue = item.queue and key = item.key;
      exit when found;
      insert into leasehold.idempotency_keys (job_id, queue, key) values (p_ids[item.n], item.queue, item.key)
      on conflict do nothing;
      exit when found;
    end loop;
    p_same[item.n] := v_holder;
  end loop;
  return p_same;
end $$;

-- Also gives, by item, the started job that it takes the key from, and the items that replace a holder.
create function leasehold.take_unique_keys(
  p_specs json, p_ids bigint[], inout p_same bigint[], out follows bigint[], out replacing integer[]
) language plpgsql volatile as $$
declare
  item record;
  holder leasehold.live_jobs;
  v_holder bigint;
  v_aliased boolean := false;
  v_item integer;
begin
  for item in
    with wanted as materialized (
      select n, queue collate "C", unique_key collate "C" as key, on_duplicate, idempotency_key
      from leasehold.new_jobs(p_specs) where unique_key is not null and p_same[n] is null
    ), won as (
      insert into leasehold.unique_keys (job_id, queue, key)
      select p_ids[n], queue, key from wanted order by queue, key, n
      on conflict do nothing returning job_id
    )
    select * from wanted where p_ids[n] not in (select job_id from won) order by queue, key, n
  loop
    -- The holder may give the key up at any moment until its row is locked.
    loop
      select job_id into v_holder from leasehold.unique_keys where queue = item.queue and key = item.key;
      if not found then
        insert into leasehold.unique_keys (job_id, queue, key) values (p_ids[item.n], item.queue, item.key)
        on conflict do nothing;
        exit when found;
        continue;
      end if;
      exit when item.on_duplicate is distinct from 'replace';

      if p_ids[width_bucket(v_holder, p_ids)] is distinct from v_holder then
        select * into holder from leasehold.live_jobs where id = v_holder for update;
        if holder.unique_key is null then
          -- It has let go, and its key's row with it.
          delete from leasehold.unique_keys where queue = item.queue and key = item.key and job_id = v_holder;
          continue;
        end if;
        if holder.state = 'running' or holder.waiting_on in ('children', 'retries') then
          update leasehold.live_jobs set unique_key = null where id = v_holder;
          update leasehold.unique_keys set job_id = p_ids[item.n] where queue = item.queue and key = item.key;
          follows := coalesce(follows, array_fill(null::bigint, array[cardinality(p_ids)]));
          follows[item.n] := v_holder;
          v_holder := null;
          exit;
        end if;
      end if;
      replacing := replacing || item.n;
      exit;
    end loop;

    p_same[item.n] := v_holder;
    if v_holder is not null and item.idempotency_key is not null then
      update leasehold.idempotency_keys set job_id = v_holder where queue = item.queue and key = item.idempotency_key;
      v_aliased := true;
    end if;
  end loop;

  -- An item that repeats another's idempotency key stands for whatever that one turned out to be.
  if v_aliased then
    for n in 1 .. cardinality(p_same) loop
      v_item := width_bucket(p_same[n], p_ids);
      if p_ids[v_item] = p_same[n] then p_same[n] := coalesce(p_same[v_item], p_same[n]); end if;
    end loop;
  end if;
end $$;

-- Gives each holder the payload, priority and time of the last item that replaces it.
create function leasehold.replace_jobs(
  p_specs json, p_payloads text[], p_same bigint[], p_replacing integer[], p_at timestamptz
) returns void language plpgsql volatile as $$
declare
  item record;
begin
  for item in
    select distinct on (p_same[n]) p_same[n] as id, p_payloads[n] as payload, priority,
      greatest(p_at, run_at, p_at + make_interval(secs => delay_seconds)) as due
    from leasehold.new_jobs_with_defaults(p_specs) where n in (select unnest(p_replacing) offset 0)
    order by p_same[n], n desc
  loop
    with stored as (
      update leasehold.jobs set payload = item.payload, priority = item.priority where id = item.id
      returning coalesce(octet_length(payload), 0) + coalesce(octet_length(metadata), 0) as bytes
    ), forgotten as (
      -- A checkpoint belongs to the old payload.
      delete from leasehold.progress where job_id = item.id
    )
    update leasehold.live_jobs
    set input_bytes = (select bytes from stored), checkpoint_bytes = null, priority = item.priority
    where id = item.id;
    perform leasehold.move_job(item.id, item.due);
  end loop;
end $$;

create function leasehold.free_unique_keys(p_jobs leasehold.live_jobs[])
returns void language plpgsql volatile as $$
declare
  holder record;
begin
  for holder in select id, queue, unique_key from unnest(p_jobs) where unique_key is not null order by 2, 3 loop
    delete from leasehold.unique_keys where queue = holder.queue and key = holder.unique_key and job_id = holder.id;
  end loop;
end $$;
