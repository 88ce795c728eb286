-- Made by `npm run db:generate` from the files named below.
set local check_function_bodies = off;
--> statement-breakpoint
-- src/engine/jobs/list-sources.sql
drop type if exists leasehold.listed_job cascade;
create type leasehold.listed_job as (
  id bigint, queue text, state text, type text, group_name text, error_code text, parent_id bigint, finished_at timestamptz
);

-- The jobs of one source with ids up to `top`, newest first. It is inlined into its caller, which stops
-- reading when its page is full. A range where an equality would do is there to make the order one that
-- only the intended index has; otherwise the planner may walk the primary key past millions of other jobs.
create or replace function leasehold.scan_jobs(source text, f jsonb, of_queue text, of_state text, top bigint, most int)
returns setof leasehold.listed_job
language sql stable as $$
  with live as not materialized (
    select id, queue, state, type, group_name, error_code, parent_id, null::timestamptz from leasehold.live_jobs
  ), finished as not materialized (
    select job_id, queue, state, type, group_name, error_code, parent_id, finished_at from leasehold.outcomes
  )
  (select * from live l
   where source = 'all_live' and l.id <= top order by l.id desc limit most)
  union all
  (select * from finished o
   where source = 'all_finished' and o.job_id <= top order by o.job_id desc limit most)
  union all
  (select * from finished o
   where source = 'finished' and o.queue = of_queue and o.state >= of_state and (o.state, o.job_id) <= (of_state, top)
   order by o.state desc, o.job_id desc limit most)
  union all
  (select * from finished o
   where source = 'failed_in_group' and o.state = 'failed' and o.group_name <> '' and o.queue = of_queue
     and o.group_name >= f ->> 'group' and (o.group_name, o.job_id) <= (f ->> 'group', top)
   order by o.group_name desc, o.job_id desc limit most)
  union all
  (select * from live l
   where source = 'not_ready' and l.state in ('scheduled', 'waiting')
     and l.queue = of_queue and l.state >= of_state and (l.state, l.id) <= (of_state, top)
   order by l.state desc, l.id desc limit most)
  union all
  -- Sets that their index does not hold in order of id.
  (select job.* from unnest(array(
     select id from leasehold.unordered_jobs(source, f, of_queue, of_state, null) id where id <= top
     union all
     select edge.job_id from unnest(array[true, false]) is_open, lateral (
       select d.job_id from leasehold.dependencies d
       where source = 'dependants' and d.dependency_id = (f ->> 'dependsOn')::bigint
         and d.open >= is_open and (d.open, d.job_id) <= (is_open, top)
       order by d.open desc, d.job_id desc limit most
     ) edge
     order by 1 desc limit most
   )) wanted
   cross join lateral (
     select * from live l where l.id = wanted
     union all
     select * from finished o where o.job_id = wanted
     limit 1
   ) job
   where source in ('running', 'ready', 'finished_lately', 'children', 'dependencies', 'dependants'))
$$;

-- The ids of a set that is small enough to sort, or with `most`, enough of them to tell whether it is.
create or replace function leasehold.unordered_jobs(source text, f jsonb, of_queue text, of_state text, most int)
returns setof bigint
language plpgsql stable as $$
begin
  case source
  when 'running' then
    return query select id from leasehold.live_jobs
    where lease_expires_at is not null and (of_queue is null or queue = of_queue) order by lease_expires_at limit most;
  when 'ready' then
    return query select id from leasehold.live_jobs
    where state = 'ready' and queue = of_queue
      and group_name between coalesce(f ->> 'group', '') and coalesce(f ->> 'group', repeat(chr(1114111), 255))
    order by group_name, priority limit most;
  when 'finished_lately' then
    -- retained_from is never before the finish.
    return query select job_id from leasehold.outcomes
    where queue = of_queue and state = of_state and retained_from > (f ->> 'finishedAfter')::timestamptz
    order by retained_from limit most;
  when 'children' then
    return query select id from leasehold.jobs where parent_id = (f ->> 'parentId')::bigint;
  when 'dependencies' then
    return query select dependency_id from leasehold.dependencies where job_id = (f ->> 'dependencyOf')::bigint;
  else return;
  end case;
end $$;
--> statement-breakpoint
-- src/db/now.sql
-- The one clock. It moves within a transaction, so a time read after a lock is later than the lock.
create or replace function leasehold.now() returns timestamptz
language sql volatile as $$ select clock_timestamp() $$;
--> statement-breakpoint
-- src/db/storage.sql
insert into leasehold.service default values on conflict do nothing;

-- Rows pass through these tables quickly, so they are vacuumed by a fixed count of dead rows, not by a
-- share of their size, and without pauses. Truncating their empty tail would take an exclusive lock.
do $$
declare
  churning text;
begin
  foreach churning in array array[
    'live_jobs', 'news', 'count_changes', 'starts', 'follow_ups', 'unique_keys', 'progress'
  ] loop
    execute format(
      'alter table leasehold.%I set (
        autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_scale_factor = 0.01,
        autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false, vacuum_index_cleanup = on,
        toast.autovacuum_vacuum_threshold = 2000, toast.autovacuum_vacuum_scale_factor = 0.01,
        toast.autovacuum_vacuum_cost_delay = 0, toast.vacuum_truncate = false)', churning);
  end loop;
end $$;

-- History is large and is deleted steadily, by retention. The default would let a fifth of it die first.
do $$
declare
  history text;
begin
  foreach history in array array['jobs', 'outcomes', 'errors', 'idempotency_keys', 'dependencies', 'splits'] loop
    execute format(
      'alter table leasehold.%I set (
        autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false,
        toast.autovacuum_vacuum_scale_factor = 0.05, toast.vacuum_truncate = false)', history);
  end loop;
end $$;

-- Updated in place: room on the page lets the new version stay there, with no new index entries.
alter table leasehold.progress set (fillfactor = 70);
alter table leasehold.groups set (fillfactor = 70);
alter table leasehold.queue_counts set (fillfactor = 50, vacuum_truncate = false);
alter table leasehold.activity set (fillfactor = 70, vacuum_truncate = false);
alter table leasehold.count_horizon set (vacuum_truncate = false);
alter table leasehold.collection_marks set (fillfactor = 50, vacuum_truncate = false);
alter table leasehold.queues set (fillfactor = 70);
alter table leasehold.service set (vacuum_truncate = false);
--> statement-breakpoint
-- src/engine/counts/counts.sql
-- Where the changes that are not yet rolled up begin. After a dump and restore the stored xids belong to
-- another cluster, which shows in the row's own xmin; then everything is read once.
create or replace function leasehold.unrolled_xids(out from_xid xid8, out open_xids xid8[])
language sql stable as $$
  select coalesce(h.from_xid, '0'), coalesce(h.open_xids, '{}')
  from (select) always
  left join leasehold.count_horizon h on h.xmin = h.written_by::xid
$$;

-- Exact counts of one queue, or of all: what is rolled up plus what is not yet, seen in one snapshot.
create or replace function leasehold.job_counts(only_queue text)
returns table (queue text, state text, jobs bigint)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_custom_plan
as $$
declare
  unrolled record := leasehold.unrolled_xids();
begin
  return query
  with changes as (
    select c.queue, c.from_state, c.to_state, sum(c.jobs) as jobs
    from (
      select * from leasehold.count_changes where xid >= unrolled.from_xid
      union all
      select * from leasehold.count_changes where xid = any(unrolled.open_xids)
    ) c
    where only_queue is null or c.queue = only_queue
    group by 1, 2, 3
  )
  select part.queue, part.state, sum(part.jobs)::bigint
  from (
    select k.queue, k.state, k.jobs from leasehold.queue_counts k where only_queue is null or k.queue = only_queue
    union all
    select c.queue, c.to_state, c.jobs from changes c where c.to_state is not null
    union all
    select c.queue, c.from_state, -c.jobs from changes c where c.from_state is not null
  ) part
  group by 1, 2;
end $$;
--> statement-breakpoint
-- src/engine/counts/roll-up.sql
-- Held by whoever writes queue_counts, activity or count_horizon.
create or replace function leasehold.counts_lock() returns bigint
language sql immutable as $$ select hashtextextended('leasehold.counts', 0) $$;

-- Moves about `batch` rows of count_changes into queue_counts and activity. Returns whether more are waiting.
create or replace function leasehold.roll_up_counts(batch int) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  unrolled record;
  seen pg_snapshot;
  last_xid xid8;
  next_xid xid8;
  rolled bigint;
begin
  if not pg_try_advisory_xact_lock(leasehold.counts_lock()) then return false; end if;
  unrolled := leasehold.unrolled_xids();
  -- Taken first: whatever had committed by now is visible to the delete below.
  seen := pg_current_snapshot();
  select xid into last_xid from leasehold.count_changes where xid >= unrolled.from_xid
  order by xid offset batch limit 1;

  with recent as (
    delete from leasehold.count_changes
    where xid between unrolled.from_xid and coalesce(last_xid, '9223372036854775807') returning *
  ), late as (
    delete from leasehold.count_changes where xid = any(unrolled.open_xids) returning *
  ), moves as (
    select queue, from_state, to_state, ending, sum(jobs) as jobs, sum(seconds) as seconds
    from (select * from recent union all select * from late) change
    group by 1, 2, 3, 4
  ), counted as (
    insert into leasehold.queue_counts as k (queue, state, jobs, changed_at)
    select m.queue, side.state, sum(side.jobs), moment
    from moves m, lateral (values (m.to_state, m.jobs), (m.from_state, -m.jobs)) side (state, jobs)
    where side.state is not null
    group by 1, 2
    on conflict (queue, state) do update set jobs = k.jobs + excluded.jobs, changed_at = moment
  ), charted as (
    insert into leasehold.activity as a
      (queue, step_seconds, at, enqueued, started, ended, retried, completed, failed, cancelled, waited_seconds, ran_seconds)
    select queue, step, date_bin(make_interval(secs => step), moment, 'epoch'),
      coalesce(sum(jobs) filter (where from_state is null), 0),
      coalesce(sum(jobs) filter (where to_state = 'running'), 0),
      coalesce(sum(jobs) filter (where from_state = 'running'), 0),
      coalesce(sum(jobs) filter (where ending in ('fail', 'expire') and to_state in ('scheduled', 'ready')), 0),
      coalesce(sum(jobs) filter (where to_state = 'completed'), 0),
      coalesce(sum(jobs) filter (where to_state = 'failed'), 0),
      coalesce(sum(jobs) filter (where to_state = 'cancelled'), 0),
      coalesce(sum(seconds) filter (where to_state = 'running'), 0),
      coalesce(sum(seconds) filter (where from_state = 'running'), 0)
    from moves, unnest(array[60, 900]) step
    where to_state is not null
    group by queue, step
    on conflict (queue, step_seconds, at) do update set
      enqueued = a.enqueued + excluded.enqueued,
      started = a.started + excluded.started,
      ended = a.ended + excluded.ended,
      retried = a.retried + excluded.retried,
      completed = a.completed + excluded.completed,
      failed = a.failed + excluded.failed,
      cancelled = a.cancelled + excluded.cancelled,
      waited_seconds = a.waited_seconds + excluded.waited_seconds,
      ran_seconds = a.ran_seconds + excluded.ran_seconds
  )
  select count(*) into rolled from moves;
  -- An idle service writes nothing.
  if rolled = 0 then return false; end if;

  next_xid := least(last_xid, pg_snapshot_xmax(seen));
  insert into leasehold.count_horizon (from_xid, open_xids, written_by)
  values (next_xid, array(select x from pg_snapshot_xip(seen) x where x < next_xid), pg_current_xact_id())
  on conflict (only_row) do update
  set from_xid = excluded.from_xid, open_xids = excluded.open_xids, written_by = excluded.written_by;
  return last_xid is not null;
end $$;
--> statement-breakpoint
-- src/engine/dispatch/lease.sql
-- A lane's ready jobs from a position on. Callers order by position and set a limit.
create or replace function leasehold.lane(p_queue text, p_group text, p_priority smallint, p_from bigint)
returns setof leasehold.live_jobs language sql stable as $$
  select * from leasehold.live_jobs l
  where l.state = 'ready' and l.queue = p_queue and l.group_name = p_group and l.priority = p_priority
    and l.position >= p_from
$$;

-- Leases jobs of one queue to several claims, following a plan of steps that an instance made from its
-- lanes. The plan is only a hint: limits and readiness are checked here. The jobs come as one text, because a
-- row for each took a sixth of the service's time. See lease.ts for the arguments and the fields.
create or replace function leasehold.lease_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer, p_whole boolean,
  p_total integer, p_bytes_held integer, p_bytes_allowed integer,
  p_claim_starts integer[], p_workers text[], p_lease_seconds float8[], p_claim_keys uuid[],
  p_chosen bigint[], p_chosen_costs bigint[], p_chosen_for integer[], p_ceilings bigint[], p_random bytea,
  out report json, out jobs text
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_hashjoin = off set enable_mergejoin = off set lock_timeout = '2s'
as $$
#variable_conflict use_column
declare
  q leasehold.queues := leasehold.lock_for_claim(p_queue);
  v_at timestamptz := leasehold.now();
  v_default_seconds float8 := coalesce((q.defaults->>'leaseSeconds')::float8, 30);
  v_room integer;
  v_until timestamptz;
  v_rooms integer[];
  v_untils float8[];
  v_heads bigint[];
  v_slot bigint;
  v_slot_floor bigint := p_slot_floor;
  v_rows tid[];
  v_steps integer[];
  v_bytes bigint;
  v_fitting integer;
  v_frees_keys boolean;
begin
  if q.limited then
    v_slot := nextval('leasehold.numbers');
    v_slot_floor := coalesce((
      select slot from leasehold.live_jobs
      where slot > 0 and queue = p_queue and slot >= p_slot_floor order by slot limit 1
    ), v_slot);
  end if;
  if q.limited or q.paused or q.held_until > v_at then
    select room, until into v_room, v_until from leasehold.queue_gate(q, v_at, v_slot_floor);
    if v_room = 0 or (p_whole and v_room < p_total) then
      report := json_build_object('room', v_room, 'until', date_part('epoch', v_until) * 1000);
      return;
    end if;
  end if;
  -- Jobs without a group have no group limits, but they can be held.
  if p_groups <> array[''] or exists (select from leasehold.groups where queue = p_queue and name = '') then
    select * into v_rooms, v_untils, v_heads from leasehold.lane_gates(q, p_groups, v_at, v_slot_floor);
  end if;

  select array_agg(row), array_agg(step), sum(bytes), bool_or(frees_key) into v_rows, v_steps, v_bytes, v_frees_keys
  from (
    select step, job.* from generate_subscripts(p_wants, 1) as step
    cross join lateral (
      select l.ctid as row, l.input_bytes + coalesce(l.checkpoint_bytes, 0) as bytes,
        l.unique_until = 'started' as frees_key
      from leasehold.live_jobs l
      where l.state = 'ready' and l.queue = p_queue and l.group_name = p_groups[step]
        and l.priority = p_priorities[step] and l.position >= p_floors[step]
        and l.position <= least(v_heads[step], p_ceilings[step], 9223372036854775807)
        and (not (l.in_line and q.group_ordered) or v_heads[step] is not null)
        and (p_chosen is null or (
          l.id = p_chosen[width_bucket(l.id, (select p_chosen))]
          and l.cost = p_chosen_costs[width_bucket(l.id, (select p_chosen))]
        ))
      order by l.position limit least(p_wants[step], v_rooms[step]) for update skip locked
    ) job
    where v_rooms is null or step <= p_distinct
    limit least(p_total, v_room)
  ) picked;

  if p_bytes_held + v_bytes > p_bytes_allowed then
    select count(*) into v_fitting from (
      select rank, sum(l.input_bytes + coalesce(l.checkpoint_bytes, 0)) over (order by rank) as bytes
      from unnest(v_rows) with ordinality as picked (row, rank) join leasehold.live_jobs l on l.ctid = picked.row
    ) summed
    where p_bytes_held + bytes <= p_bytes_allowed or (p_bytes_held = 0 and rank = 1);
    v_rows := v_rows[:v_fitting];
    v_steps := v_steps[:v_fitting];
  end if;

  if v_frees_keys then
    perform leasehold.free_unique_keys(array(
      select l from leasehold.live_jobs l where ctid = any(v_rows) and unique_until = 'started' and unique_key is not null
    ));
  end if;

  -- The rows are locked, so they stay where they were found.
  if cardinality(v_rows) > 0 then
    with started as (
      update leasehold.live_jobs l set
        state = 'running', attempt = l.attempt + 1, started_at = v_at, slot = v_slot, passed_over_at = null,
        lease_token = encode(substring(p_random from 16 * picked.rank - 15 for 16), 'hex')::uuid,
        (lease_seconds, lease_expires_at, worker_id, claim_key) = (
          select seconds, v_at + make_interval(secs => least(seconds, l.timeout_seconds)),
            p_workers[claim], p_claim_keys[claim]
          from (
            select claim, coalesce(p_lease_seconds[claim], v_default_seconds) as seconds
            from (select coalesce(p_chosen_for[width_bucket(l.id, (select p_chosen))], picked.claim) as claim) whose
          ) lease
        ),
        in_line = q.group_ordered and l.group_name <> '',
        position = case when q.group_ordered and l.group_name <> '' then -abs(l.position) else l.position end,
        unique_key = case when l.unique_until is distinct from 'started' then l.unique_key end
      from (
        select row, rank::integer, width_bucket(rank::integer, (select p_claim_starts)) as claim
        from unnest(v_rows) with ordinality as picked (row, rank) offset 0
      ) picked
      where l.ctid = picked.row
      returning date_part('epoch', v_at - l.run_at) as waited, concat(
        picked.rank, chr(1), l.id, chr(1), l.cost, chr(1), l.attempt, chr(1), l.max_attempts, chr(1),
        l.input_bytes + coalesce(l.checkpoint_bytes, 0), chr(1), date_part('epoch', v_at - l.run_at), chr(1),
        l.lease_expires_at, chr(1), v_at + make_interval(secs => l.timeout_seconds), chr(1), to_json(l.type), chr(1),
        case when l.checkpoint_bytes is not null then (select p.checkpoint from leasehold.progress p where p.job_id = l.id) end,
        chr(1), (select concat(j.metadata, chr(1), j.payload) from leasehold.jobs j where j.id = l.id)
      ) as fields
    ), summed as (
      select string_agg(fields, chr(1)) as fields, count(*) as jobs, sum(waited) as seconds from started
    ), counted as (
      insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds)
      select p_queue, 'ready', 'running', jobs, seconds from summed
    )
    select fields into jobs from summed;

    if q.limited then perform leasehold.record_starts(q, p_groups, v_steps, v_at); end if;
  end if;

  report := json_build_object(
    'room', v_room, 'defaultSeconds', v_default_seconds,
    'slotFloor', v_slot_floor::text, 'steps', v_steps, 'cut', v_fitting is not null,
    'rooms', v_rooms, 'untils', v_untils, 'heads', v_heads::text[],
    -- A floor is the first ready job, even one that another claim has locked and may yet give back.
    'floors', array(
      select (
        select l.position::text from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
        order by l.position limit 1
      ) from generate_subscripts(p_wants, 1) as step
    )
  );
end $$;
--> statement-breakpoint
-- src/engine/dispatch/load-lanes.sql
-- The next lanes of a queue that hold a ready job, each with its floor, at one index probe a lane.
create or replace function leasehold.load_lanes(p_queue text, p_group text, p_priority smallint, p_limit integer)
returns json language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
begin
  return (
    with recursive lanes (group_name, priority, position, n) as (
      select p_group collate "C", p_priority, 0::bigint, 0
      union all
      select next.*, lanes.n + 1 from lanes
      cross join lateral (
        select l.group_name, l.priority, l.position from leasehold.live_jobs l
        where l.state = 'ready' and l.queue = p_queue and (l.group_name, l.priority) > (lanes.group_name, lanes.priority)
        order by l.group_name, l.priority, l.position limit 1
      ) next
      where lanes.n < p_limit
    )
    select coalesce(json_agg(leasehold.arrival(priority, group_name, position, 1)), '[]') from lanes where n > 0
  );
end $$;
--> statement-breakpoint
-- src/engine/dispatch/news.sql
-- An item of `arrivals` news. The floor is text, because JSON numbers lose digits past 2^53.
create or replace function leasehold.arrival(priority smallint, group_name text, floor bigint, jobs bigint)
returns json language sql stable as $$ select json_build_array(priority, group_name, floor::text, jobs) $$;

-- The news that was not visible in an earlier snapshot: that of later transactions, and of those that
-- were open in it. Being stable, it reads under the same snapshot that it returns for the next call.
create or replace function leasehold.read_news(p_since pg_snapshot) returns json
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_snapshot pg_snapshot := pg_current_snapshot();
begin
  return json_build_object(
    'snapshot', v_snapshot::text,
    'now', date_part('epoch', leasehold.now()) * 1000,
    'readAt', date_part('epoch', clock_timestamp()) * 1000,
    'server', date_part('epoch', pg_postmaster_start_time()),
    'wentBack', pg_snapshot_xmax(v_snapshot) < pg_snapshot_xmax(p_since),
    'news', (
      select json_agg(json_build_array(queue, kind, items)) from (
        -- The upper bound leaves out rows that were restored from another cluster.
        select * from leasehold.news where xid >= pg_snapshot_xmax(p_since) and xid < pg_snapshot_xmax(v_snapshot)
        union all
        select n.* from pg_snapshot_xip(p_since) as open (xid)
        cross join lateral (select * from leasehold.news where xid = open.xid offset 0) n
      ) unseen
    )
  );
end $$;

-- Deletes a batch of news from `p_from` up to `p_upto`, and any that was restored from another cluster.
create or replace function leasehold.trim_news(p_from xid8, p_upto xid8, p_limit integer, out more boolean, out upto xid8)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
  delete from leasehold.news where xid > pg_snapshot_xmax(pg_current_snapshot());
  with trimmed as (
    delete from leasehold.news where ctid = any(array(
      select ctid from leasehold.news where xid >= p_from and xid < p_upto order by xid limit p_limit for update skip locked
    )) returning xid
  )
  select count(*) = p_limit, max(xid::text::bigint)::text::xid8 into more, upto from trimmed;
  if not more then upto := p_upto; end if;
end $$;
--> statement-breakpoint
-- src/engine/dispatch/peek.sql
-- The job that a worker is being left to drain for, if any. It ends a reservation that has lapsed, and makes
-- one when a job has been passed over for too long and one of these workers could take it.
create or replace function leasehold.reserve_worker(
  q leasehold.queues, p_workers text[], p_max_costs bigint[], p_at timestamptz, p_slot_floor bigint
) returns json language plpgsql volatile as $$
declare
  held leasehold.reservations;
  job leasehold.live_jobs;
  v_worker text;
  v_most bigint := (select max(cost) from unnest(p_max_costs) as cost);
begin
  select * into held from leasehold.reservations where queue = q.name;
  if found then
    select l.* into job from leasehold.live_jobs l
    cross join lateral leasehold.group_gate(q, l.group_name, p_at, p_slot_floor) gate
    where l.id = held.job_id and num_nonnulls(l.passed_over_at) = 1
      and gate.room is distinct from 0 and coalesce(l.position <= gate.head, true);
    -- A worker that is busy has no reason to ask, so its leases speak for it.
    if found and (held.worker_id = any(p_workers) or held.until > p_at or exists (
      select from leasehold.live_jobs where lease_expires_at > p_at and coalesce(worker_id, '') = held.worker_id
    )) and not exists (
      select from unnest(p_workers, p_max_costs) as w (id, most) where w.id = held.worker_id and w.most < job.cost
    ) then
      v_worker := held.worker_id;
      update leasehold.reservations set until = p_at + interval '10 seconds'
      where queue = q.name and (until <= p_at or (until < p_at + interval '5 seconds' and v_worker = any(p_workers)));
    else
      delete from leasehold.reservations where queue = q.name and job_id = held.job_id;
    end if;
  end if;

  if v_worker is null then
    select l.* into job from (
      select * from leasehold.live_jobs
      where queue = q.name and cost <= v_most
        and passed_over_at <= p_at - make_interval(secs => coalesce(q.max_pass_over_seconds, 60))
      order by passed_over_at limit 1000
    ) l
    cross join lateral leasehold.group_gate(q, l.group_name, p_at, p_slot_floor) gate
    where gate.room is distinct from 0 and coalesce(l.position <= gate.head, true)
    limit 1;
    if not found then return null; end if;
    select w.id into v_worker from unnest(p_workers, p_max_costs) as w (id, most) where w.most >= job.cost limit 1;
    insert into leasehold.reservations (queue, job_id, worker_id, until)
    values (q.name, job.id, v_worker, p_at + interval '10 seconds') on conflict do nothing;
    if not found then return null; end if;
  end if;

  return json_build_object(
    'workerId', v_worker, 'priority', job.priority, 'group', job.group_name,
    'id', job.id::text, 'position', job.position::text, 'cost', job.cost
  );
end $$;

-- For claims with a capacity: each step's next jobs that cost at most `p_cost`, looked for from `p_starts`,
-- for the instance to choose from. It notes when the costlier jobs before them were first passed over.
create or replace function leasehold.peek_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_distinct integer,
  p_total integer, p_cost bigint, p_starts bigint[], p_workers text[], p_max_costs bigint[]
) returns json language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '2s'
as $$
declare
  q leasehold.queues := leasehold.queue_settings(p_queue);
  v_at timestamptz := leasehold.now();
  queue_gate record;
  gates record;
  seen record;
  v_left integer := p_total;
  v_floor bigint;
  v_ceiling bigint;
  v_want integer;
  v_floors text[] := '{}';
  v_jobs json[] := '{}';
begin
  select * into queue_gate from leasehold.queue_gate(q, v_at, p_slot_floor);
  if queue_gate.room = 0 then
    return json_build_object('room', 0, 'until', date_part('epoch', queue_gate.until) * 1000);
  end if;
  select * into gates from leasehold.lane_gates(q, p_groups, v_at, p_slot_floor);

  for step in 1 .. cardinality(p_wants) loop
    v_floor := (
      select l.position from leasehold.lane(p_queue, p_groups[step], p_priorities[step], p_floors[step]) l
      order by l.position limit 1
    );
    v_floors[step] := v_floor;
    v_jobs[step] := null;
    v_want := least(p_wants[step], gates.rooms[step], v_left);
    continue when v_floor is null or v_want = 0 or (gates.rooms is not null and step > p_distinct);

    v_ceiling := coalesce(gates.heads[step], 9223372036854775807);
    select count(*) as jobs, max(position) as last, coalesce(json_agg(
      json_build_object('id', id::text, 'position', position::text, 'cost', cost)
    ), '[]') as list into seen
    from (
      select * from leasehold.lane(p_queue, p_groups[step], p_priorities[step], greatest(v_floor, p_starts[step])) l
      where l.cost <= p_cost and l.position <= v_ceiling order by l.position limit v_want
    ) affordable;
    v_jobs[step] := seen.list;
    v_left := v_left - seen.jobs;

    if seen.jobs = v_want then v_ceiling := seen.last; end if;
    update leasehold.live_jobs set passed_over_at = v_at where id = any(array(
      select id from leasehold.live_jobs where id = any(array(
        select id from (
          select * from leasehold.lane(p_queue, p_groups[step], p_priorities[step], v_floor) l
          where l.position <= v_ceiling order by l.position limit 100
        ) ahead where cost > p_cost and passed_over_at is null
      )) and state || '' = 'ready' for update skip locked
    ));
  end loop;

  return json_build_object(
    'room', queue_gate.room, 'floors', v_floors, 'jobs', v_jobs,
    'rooms', gates.rooms, 'untils', gates.untils, 'heads', gates.heads::text[],
    'reserved', leasehold.reserve_worker(q, p_workers, p_max_costs, v_at, p_slot_floor)
  );
end $$;
--> statement-breakpoint
-- src/engine/dispatch/repeat.sql
-- The live leases of earlier claims. They are marked, so that they stay although the first caller hung up.
create or replace function leasehold.repeat_claims(p_keys uuid[])
returns table (
  "claimKey" text, id bigint, queue text, type text, payload text, "group" text, cost float8, attempt integer,
  "maxAttempts" integer, checkpoint text, metadata text, "leaseToken" uuid, "leaseExpiresAt" timestamptz,
  "leaseSeconds" float8, "timeoutAt" timestamptz
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '1s'
as $$
#variable_conflict use_column
declare
  v_ids bigint[] := array(select id from leasehold.live_jobs where claim_key = any(p_keys));
begin
  if cardinality(v_ids) = 0 then return; end if;
  return query
  with repeated as (
    update leasehold.live_jobs set claim_repeated = true
    where id = any(v_ids) and array_position(p_keys, claim_key) > 0 returning *
  )
  select replace(l.claim_key::text, '-', ''), l.id, l.queue::text collate "default", l.type, j.payload,
    nullif(l.group_name, '')::text collate "default", l.cost::float8, l.attempt, l.max_attempts,
    (select p.checkpoint from leasehold.progress p where p.job_id = l.id), j.metadata,
    l.lease_token, l.lease_expires_at, l.lease_seconds, l.started_at + make_interval(secs => l.timeout_seconds)
  from repeated l cross join lateral (select payload, metadata from leasehold.jobs where id = l.id offset 0) j
  order by l.started_at, l.priority desc, abs(l.position);
end $$;
--> statement-breakpoint
-- src/engine/groups/blocked-groups.sql
-- Until when nothing of the group is handed out. The index `groups_blocked` is on this expression.
create or replace function leasehold.group_closed_until(g leasehold.groups) returns timestamptz
language sql immutable as $$
  select case when g.paused or g.suspended then 'infinity' else greatest(g.blocked_until, g.held_until) end
$$;

-- Up to `most` of the queue's paused, suspended, held or backing-off groups, in no useful order.
create or replace function leasehold.blocked_groups(of_queue text, moment timestamptz, most int) returns setof text
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
begin
  return query
  select g.name from leasehold.groups g
  where g.queue = of_queue and leasehold.group_closed_until(g) > moment
  order by leasehold.group_closed_until(g) limit most;
end $$;
--> statement-breakpoint
-- src/engine/groups/group-names.sql
-- The groups that have a job running. The set is as small as the workers' capacity, so it is read whole.
create or replace function leasehold.running_by_group(of_queue text) returns table (name text, jobs bigint)
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  select group_name, count(*) from leasehold.live_jobs
  where lease_expires_at is not null and queue = of_queue and group_name <> ''
  group by 1
$$;

-- The next groups by name that have settings, a backoff, or jobs that are unfinished or failed. Each step
-- is one probe of each index, however many jobs the group has.
create or replace function leasehold.group_names(of_queue text, after text, most int) returns text[]
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  idle text[];
begin
  with recursive walk (name) as (
    select after collate "C"
    union all
    select least(
      (select g.name from leasehold.groups g where g.queue = of_queue and g.name > walk.name order by 1 limit 1),
      (select l.group_name from leasehold.live_jobs l
       where l.state = 'ready' and l.queue = of_queue and l.group_name > walk.name order by 1 limit 1),
      (select l.group_name from leasehold.live_jobs l
       where l.state in ('scheduled', 'waiting') and l.group_name <> ''
         and l.queue = of_queue and l.group_name > walk.name order by 1 limit 1),
      (select o.group_name from leasehold.outcomes o
       where o.state = 'failed' and o.group_name <> ''
         and o.queue = of_queue and o.group_name > walk.name order by 1 limit 1)
    )
    from walk where walk.name is not null
  )
  select array(select name from walk where name is not null offset 1 limit most) into idle;

  return array(
    select name collate "C" from unnest(idle) name
    union
    select name from leasehold.running_by_group(of_queue) where name collate "C" > after
    order by 1 limit most
  );
end $$;

-- A page of blocked groups by name. A small set is read from its index and sorted; a large one is
-- common enough to be found in a window of all groups, whose end is then where the next page resumes.
create or replace function leasehold.blocked_group_page(
  of_queue text, after text, most int, window_size int, out names text[], out resume_after text
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  names := array(select leasehold.blocked_groups(of_queue, moment, window_size + 1));
  if cardinality(names) > window_size then
    select array_agg(name) filter (where blocked), case when count(*) = window_size then max(name) end
    into names, resume_after
    from (
      select g.name, leasehold.group_closed_until(g) > moment as blocked from leasehold.groups g
      where g.queue = of_queue and g.name > after order by g.name limit window_size
    ) scanned;
  end if;
  names := array(select name from unnest(names) name where name collate "C" > after order by name collate "C" limit most);
end $$;
--> statement-breakpoint
-- src/engine/groups/group-summaries.sql
-- The named groups with their rows (null when they have none) and counts. There are no counters by group,
-- which would cost every job a write: jobs are counted in the indexes, each state up to `most_jobs`.
create or replace function leasehold.group_summaries(of_queue text, names text[], most_jobs int)
returns table (name text, settings leasehold.groups, blocked_until timestamptz, counts json)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  running jsonb := (
    select jsonb_object_agg(r.name, r.jobs) from leasehold.running_by_group(of_queue) r where r.name = any(names)
  );
begin
  return query
  select wanted.name, own.settings, greatest((own.settings).blocked_until, (own.settings).held_until),
    json_build_object(
      'scheduled', not_ready.jobs[1],
      'waiting', not_ready.jobs[2],
      'ready', (
        select count(*) from (
          select from leasehold.live_jobs l
          where l.state = 'ready' and l.queue = of_queue and l.group_name = wanted.name
          order by l.priority limit most_jobs
        ) jobs
      ),
      'running', coalesce(running -> wanted.name, '0'),
      'failed', (
        -- A range and an order on the group leave the planner no index but the one that has the group.
        select count(*) from (
          select from leasehold.outcomes o
          where o.state = 'failed' and o.group_name <> ''
            and o.queue = of_queue and o.group_name between wanted.name and wanted.name
          order by o.group_name limit most_jobs
        ) jobs
      )
    )
  from unnest(names) with ordinality wanted (name, place)
  left join lateral (
    select g as settings from leasehold.groups g where g.queue = of_queue and g.name = wanted.name limit 1
  ) own on true
  cross join lateral (
    select array(
      select (
        select count(*) from (
          select from leasehold.live_jobs l
          where l.state in ('scheduled', 'waiting') and l.group_name <> ''
            and l.queue = of_queue and l.group_name between wanted.name and wanted.name and l.state = each_state
          order by l.group_name limit most_jobs
        ) jobs
      )
      from unnest(array['scheduled', 'waiting']) each_state
    ) as jobs
    offset 0
  ) not_ready
  order by wanted.place;
end $$;
--> statement-breakpoint
-- src/engine/health/bloat.sql
-- Indexes of at least `least_bytes` that are over four times as large as their entries need, the most
-- wasteful first. Size and entries are those of the last vacuum or analyze, and every row written since counts
-- as an entry too, so that an index which is filling up again is not taken for a bloated one.
create or replace function leasehold.bloated_indexes(least_bytes bigint)
returns table (name text, bytes float8, "neededBytes" float8)
language sql stable as $$
  with large as materialized (
    select x.indexrelid, x.indrelid, i.relname, i.reltuples,
      i.relpages * current_setting('block_size')::bigint as bytes
    from pg_index x join pg_class i on i.oid = x.indexrelid
    where i.relnamespace = 'leasehold'::regnamespace and x.indisvalid and i.reltuples >= 0
      and i.relpages * current_setting('block_size')::bigint >= least_bytes
  )
  select l.relname::text, l.bytes::float8, needed.bytes
  from large l
  join pg_stat_user_tables t on t.relid = l.indrelid
  cross join lateral (
    -- 16 bytes go to each entry's header, pointer and padding, and a page in use is about 70% full.
    select (l.reltuples + t.n_mod_since_analyze) * (16 + sum(coalesce(s.avg_width, 32))) / 0.7::float8 as bytes
    from pg_attribute a
    left join pg_stats s on s.schemaname = 'leasehold' and s.tablename = t.relname and s.attname = a.attname
    where a.attrelid = l.indexrelid
  ) needed
  where l.bytes > 4 * needed.bytes
  order by l.bytes - needed.bytes desc
$$;

-- Chooses the next piece of index upkeep and takes it for the caller, who runs the returned statement
-- outside any transaction. Null when there is none, or when some is under way. A row in `rebuilds` stands
-- in for a session's lock, which a pooler would not keep.
create or replace function leasehold.take_index_work(least_bytes bigint) returns text
language plpgsql as $$
declare
  moment timestamptz := leasehold.now();
  chosen text;
  work text := 'drop index concurrently if exists leasehold.%I';
begin
  if not pg_try_advisory_xact_lock(hashtextextended('leasehold.rebuilds', 0))
    or exists (select from leasehold.rebuilds where started_at between moment - interval '30 seconds' and moment)
    or exists (select from pg_stat_progress_create_index where datname = current_database())
  then return null; end if;

  -- What an interrupted rebuild leaves behind is written to by every job and read by none.
  select i.relname into chosen from pg_index x join pg_class i on i.oid = x.indexrelid
  where i.relnamespace = 'leasehold'::regnamespace and not x.indisvalid and i.relname ~ '_cc(new|old)\d*$'
    and pg_has_role(i.relowner, 'usage')
  limit 1;
  if not found then
    work := 'reindex index concurrently leasehold.%I';
    select b.name into chosen from leasehold.bloated_indexes(least_bytes) b
    where not exists (select from leasehold.rebuilds r where r.index_name = b.name and r.started_at > moment - interval '1 hour')
      and (select pg_has_role(relowner, 'usage') from pg_class where oid = format('leasehold.%I', b.name)::regclass)
    limit 1;
    if not found then return null; end if;
  end if;

  insert into leasehold.rebuilds (index_name, started_at) values (chosen, moment)
  on conflict (index_name) do update set started_at = moment;
  return format(work, chosen);
end $$;
--> statement-breakpoint
-- src/engine/jobs/add-jobs-keys.sql
-- Keys are taken before the jobs are stored, so that a duplicate leaves nothing behind, and in key order,
-- so that overlapping batches cannot deadlock. `p_same` holds, by item, the job that it duplicates.
create or replace function leasehold.take_idempotency_keys(p_specs json, p_ids bigint[], p_same bigint[])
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
create or replace function leasehold.take_unique_keys(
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
create or replace function leasehold.replace_jobs(
  p_specs json, p_payloads text[], p_same bigint[], p_replacing integer[], p_at timestamptz
) returns void language plpgsql volatile as $$
declare
  item record;
begin
  for item in
    select distinct on (p_same[n]) p_same[n] as id, p_payloads[n] as payload,
      coalesce(priority, ((leasehold.queue_settings(queue)).defaults->>'priority')::smallint, 0::smallint) as priority,
      greatest(p_at, run_at, p_at + make_interval(secs => delay_seconds)) as due
    from leasehold.new_jobs(p_specs) where n in (select unnest(p_replacing) offset 0)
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

create or replace function leasehold.free_unique_keys(p_jobs leasehold.live_jobs[])
returns void language plpgsql volatile as $$
declare
  holder record;
begin
  for holder in select id, queue, unique_key from unnest(p_jobs) where unique_key is not null order by 2, 3 loop
    delete from leasehold.unique_keys where queue = holder.queue and key = holder.unique_key and job_id = holder.id;
  end loop;
end $$;
--> statement-breakpoint
-- src/engine/jobs/add-jobs.sql
-- The rows of a `specs` array, numbered from 1. See specs.ts for the other side.
create or replace function leasehold.new_jobs(p_specs json)
returns table (
  n integer, queue text, group_name text, type text, priority smallint, run_at timestamptz, delay_seconds float8,
  max_attempts integer, retry jsonb, timeout_seconds float8, group_version text, cost bigint, metadata text,
  idempotency_key text, unique_key text, unique_until text, on_duplicate text,
  depends_on bigint[], after integer[], ref text, on_dependency_failure text, place integer, reach text
) language sql stable as $$
  select n::integer, queue, coalesce("group", ''), type, priority, "runAt", "delaySeconds",
    "maxAttempts", retry, "timeoutSeconds", "groupVersion", coalesce(cost, 1), metadata,
    "idempotencyKey", "uniqueKey", "uniqueUntil", "onDuplicate",
    "dependsOn", after, ref, "onDependencyFailure", place, reach
  from rows from (json_to_recordset(p_specs) as (
    queue text, "group" text, type text, priority smallint, "runAt" timestamptz, "delaySeconds" float8,
    "maxAttempts" integer, retry jsonb, "timeoutSeconds" float8, "groupVersion" text, cost bigint, metadata text,
    "idempotencyKey" text, "uniqueKey" text, "uniqueUntil" text, "onDuplicate" text,
    "dependsOn" bigint[], after integer[], ref text, "onDependencyFailure" text, place integer, reach text
  )) with ordinality as spec (
    queue, "group", type, priority, "runAt", "delaySeconds",
    "maxAttempts", retry, "timeoutSeconds", "groupVersion", cost, metadata,
    "idempotencyKey", "uniqueKey", "uniqueUntil", "onDuplicate",
    "dependsOn", after, ref, "onDependencyFailure", place, reach, n
  )
$$;

-- Every job comes into being here. `p_payloads` holds the payloads joined by chr(1), which JSON cannot
-- contain. Each feature is looked for in the text first, so that a plain job costs one statement.
create or replace function leasehold.add_jobs(
  p_specs json, p_payloads text, p_parent_id bigint default null, p_schedule text default null
) returns table (id bigint, duplicate boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
  v_text text := p_specs::text;
  v_payloads text[] := string_to_array(p_payloads, chr(1), '');
  v_at timestamptz := leasehold.now();
  v_ids bigint[] := array(
    select nextval('leasehold.numbers') from generate_series(1, greatest(1, cardinality(v_payloads)))
  );
  v_keyed boolean := strpos(v_text, '"idempotencyKey"') > 0;
  v_unique boolean := strpos(v_text, '"uniqueKey"') > 0;
  -- By item: the job that it duplicates, and the started job whose key it takes over.
  v_same bigint[];
  v_follows bigint[];
  v_replacing integer[];
  v_schedule text := p_schedule;
  v_run_id bigint;
begin
  if v_keyed or v_unique then v_same := array_fill(null::bigint, array[cardinality(v_ids)]); end if;
  if v_keyed then v_same := leasehold.take_idempotency_keys(p_specs, v_ids, v_same); end if;
  if v_unique then
    select * into v_same, v_follows, v_replacing from leasehold.take_unique_keys(p_specs, v_ids, v_same);
  end if;
  if p_parent_id is not null then
    select schedule, run_id into v_schedule, v_run_id from leasehold.jobs where id = p_parent_id;
  end if;

  with given as (
    select s.*, v_ids[s.n] as id, q.defaults, coalesce(q.group_ordered, false) as ordered,
      greatest(v_at, s.run_at, v_at + make_interval(secs => s.delay_seconds)) as due,
      s.depends_on is not null or s.after is not null or v_follows[s.n] is not null as waits,
      v_follows[s.n] is null as descends
    from leasehold.new_jobs(p_specs) s
    left join lateral (select * from leasehold.queues q where q.name = s.queue offset 0) q on true
    where v_same[s.n] is null
  ), new as materialized (
    select n, id, queue, group_name, type, cost, metadata, group_version, idempotency_key, unique_key, unique_until,
      on_duplicate, on_dependency_failure, ref, due, waits,
      v_ids[coalesce(place, n)] as position,
      case when waits then 'waiting' when due > v_at then 'scheduled' else 'ready' end as state,
      ordered and group_name <> '' and not waits and due <= v_at as in_line,
      coalesce(priority, (defaults->>'priority')::smallint, 0::smallint) as priority,
      coalesce(max_attempts, (defaults->>'maxAttempts')::integer, 20) as max_attempts,
      coalesce(timeout_seconds, (defaults->>'timeoutSeconds')::float8) as timeout_seconds,
      coalesce((defaults->'retry') || retry, retry, defaults->'retry') as retry,
      case when descends then p_parent_id end as parent_id,
      case when descends or p_parent_id is null then v_schedule end as schedule
    from given
  ), stored as (
    insert into leasehold.jobs (
      id, created_at, cost, max_attempts, priority, queue, group_name, type, payload, metadata, retry,
      timeout_seconds, group_version, idempotency_key, unique_key, unique_until, on_duplicate,
      on_dependency_failure, ref, parent_id, schedule, run_id
    )
    select id, v_at, cost, max_attempts, priority, queue, group_name, type, v_payloads[n], metadata, retry,
      timeout_seconds, group_version, idempotency_key, unique_key, unique_until, on_duplicate,
      on_dependency_failure, ref, parent_id, schedule, case when schedule is not null then coalesce(v_run_id, id) end
    from new
  ), live as (
    insert into leasehold.live_jobs (
      id, position, run_at, cost, max_attempts, input_bytes, priority, in_line, state, queue, group_name, type,
      waiting_on, timeout_seconds, unique_key, unique_until, parent_id, schedule
    )
    select id, position, due, cost, max_attempts,
      coalesce(octet_length(v_payloads[n]), 0) + coalesce(octet_length(metadata), 0),
      priority, in_line, state, queue, group_name, type,
      case when waits then 'dependencies' end, timeout_seconds, unique_key, unique_until, parent_id, schedule
    from new
  ), lanes as (
    select queue, state, priority, group_name, min(position) as floor, count(*) as jobs
    from new group by queue, state, priority, group_name
  ), counted as (
    insert into leasehold.count_changes (queue, to_state, jobs)
    select queue, state, sum(jobs) from lanes group by queue, state
  )
  insert into leasehold.news (queue, kind, items)
  select queue, 'arrivals', json_agg(leasehold.arrival(priority, group_name, floor, jobs))
  from lanes where state = 'ready' group by queue;

  if v_follows is not null or strpos(v_text, '"dependsOn"') > 0 or strpos(v_text, '"after"') > 0 then
    perform leasehold.link_dependencies(p_specs, v_ids, v_same, v_follows, p_parent_id);
  end if;
  if v_replacing is not null then perform leasehold.replace_jobs(p_specs, v_payloads, v_same, v_replacing, v_at); end if;
  if strpos(v_text, '"groupVersion"') > 0 then perform leasehold.record_versions(p_specs, v_at); end if;

  return query
  select coalesce(item.same, item.id), item.same is not null from unnest(v_ids, v_same) as item (id, same);
end $$;

-- For the service's shared statements, which must not stand behind one caller's open transaction.
create or replace function leasehold.enqueue_jobs(p_specs json, p_payloads text)
returns table (id bigint, duplicate boolean)
language plpgsql volatile set lock_timeout = '250ms' as $$
begin
  return query select * from leasehold.add_jobs(p_specs, p_payloads);
end $$;
--> statement-breakpoint
-- src/engine/jobs/await-finishes.sql
-- Those of the jobs that have finished or are gone.
create or replace function leasehold.jobs_not_live(ids bigint[]) returns setof bigint
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  select wanted from unnest(ids) wanted where (select true from leasehold.live_jobs where id = wanted) is null
$$;
--> statement-breakpoint
-- src/engine/jobs/cancel.sql
-- Cancels jobs, or asks their workers to. Gives the state that each was found in; an unknown id has no row.
create or replace function leasehold.cancel_jobs(p_ids bigint[], p_ending text, p_reach text default null)
returns table (id bigint, state text, again boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
  v_running bigint[];
  v_idle bigint[];
  v_asked bigint[];
begin
  select array_agg(id) filter (where state = 'running' and not cancel_requested),
    array_agg(id order by id) filter (where state <> 'running'),
    array_agg(id) filter (where cancel_requested)
  into v_running, v_idle, v_asked
  from (
    select id, state, cancel_requested from leasehold.live_jobs
    where id = any(p_ids) and (p_reach is null or queue ~ p_reach)
    order by id for update
  ) locked;

  return query
  select job_id, state::text, true from leasehold.outcomes
  where job_id = any(p_ids) and (p_reach is null or queue ~ p_reach)
  union all select unnest(v_asked), 'running', true
  union all select unnest(v_running), 'running', false
  union all select unnest(v_idle), 'cancelled', false;

  update leasehold.live_jobs set cancel_requested = true where id = any(v_running);
  if v_idle is not null then perform leasehold.finish_jobs(v_idle, 'cancelled', p_ending, leasehold.now()); end if;
end $$;
--> statement-breakpoint
-- src/engine/jobs/finish.sql
-- Every job finishes here. `p_ids` is sorted, and the other arrays run beside it. With tokens, only jobs
-- whose lease they hold finish; without, the caller has locked the jobs and decided.
create or replace function leasehold.finish_jobs(
  p_ids bigint[], p_state text, p_ending text, p_at timestamptz,
  p_results text[] default null, p_tokens uuid[] default null, p_reaches text[] default null,
  out ids bigint[], out queues text[], out seconds float8[], out related boolean
) language plpgsql volatile as $$
declare
  v_entangled leasehold.live_jobs[];
begin
  with gone as (
    delete from leasehold.live_jobs l
    where id = any(p_ids) and (p_tokens is null or leasehold.holds_lease(
      l.state, l.lease_token, l.queue, p_tokens[width_bucket(id, (select p_ids))],
      case when p_reaches is not null then p_reaches[width_bucket(id, (select p_ids))] end
    ))
    returning id, run_at, started_at, attempt, max_attempts, lease_token, cancel_requested, state, queue,
      group_name, type, error_code, parent_id,
      case when state = 'running' then date_part('epoch', p_at - started_at) end as ran,
      case when watched or in_line or num_nonnulls(unique_key, parent_id, slot, waiting_on) > 0 then l end as entangled
  ), kept as (
    insert into leasehold.outcomes (
      job_id, run_at, finished_at, retained_from, started_at, attempt, max_attempts, lease_token, cancel_requested,
      state, ending, queue, group_name, type, error_code, parent_id, result
    )
    select id, run_at, p_at, p_at, started_at, attempt, max_attempts, lease_token, cancel_requested,
      p_state, p_ending, queue, group_name, type, error_code, parent_id,
      case when p_results is not null then p_results[width_bucket(id, (select p_ids))] end
    from gone
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds, ending)
    select queue, state, p_state, count(*), sum(ran), case when state = 'running' then p_ending end
    from gone group by queue, state
  )
  select array_agg(id), array_agg(queue), array_agg(ran), array_agg(entangled) filter (where num_nonnulls(entangled) > 0)
  into ids, queues, seconds, v_entangled
  from gone;

  related := false;
  if v_entangled is null then return; end if;
  perform leasehold.free_unique_keys(v_entangled);
  perform leasehold.announce_room(v_entangled);
  if p_ending = 'complete' then perform leasehold.record_successes(v_entangled, p_at); end if;
  related := leasehold.leave_follow_ups(v_entangled, p_state);
end $$;
--> statement-breakpoint
-- src/engine/jobs/get-details.sql
-- Everything about the given jobs, in their order, until the answer would pass `most_bytes`. Unknown ids
-- are left out. A `brief` job has no payload, result, checkpoint or stack traces.
create or replace function leasehold.job_details(ids bigint[], brief boolean, most_bytes int)
returns table (
  id bigint, fields json, payload text, result text, progress text, checkpoint text, metadata text,
  "runAt" timestamptz, "createdAt" timestamptz, "startedAt" timestamptz, "finishedAt" timestamptz,
  "leaseExpiresAt" timestamptz
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
#variable_conflict use_column
declare
  wanted bigint;
  bytes bigint := 0;
begin
  foreach wanted in array ids loop
    select j.id,
      json_build_object(
        'queue', j.queue, 'state', coalesce(l.state, o.state), 'type', j.type,
        'group', nullif(j.group_name, ''), 'groupVersion', j.group_version,
        'priority', coalesce(l.priority, j.priority), 'cost', coalesce(l.cost, j.cost),
        'attempt', coalesce(l.attempt, o.attempt), 'maxAttempts', coalesce(l.max_attempts, o.max_attempts),
        'retry', '{"strategy": "exponential", "baseSeconds": 2, "maxSeconds": 3600, "jitter": 0.2}' || coalesce(j.retry, '{}'),
        'timeoutSeconds', j.timeout_seconds, 'idempotencyKey', j.idempotency_key,
        'uniqueKey', j.unique_key, 'uniqueUntil', j.unique_until, 'onDuplicate', j.on_duplicate,
        'ref', j.ref, 'onDependencyFailure', j.on_dependency_failure,
        'cancelRequested', coalesce(l.cancel_requested, o.cancel_requested),
        'parentId', j.parent_id::text, 'schedule', j.schedule,
        'workerId', case when l.state = 'running' then l.worker_id end,
        'dependsOn', array(
          select d.dependency_id::text from leasehold.dependencies d where d.job_id = wanted order by d.dependency_id
        ),
        'errors', array(
          select json_build_object(
            'attempt', e.attempt, 'message', e.message, 'code', e.code, 'stack', case when not brief then e.stack end,
            'at', to_char(e.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), 'workerId', e.worker_id
          )
          from (select * from leasehold.errors where job_id = wanted order by number desc limit 100) e
          order by e.number
        ),
        'children', case when s.job_id is not null then leasehold.children_by_state(wanted, s.child_count) end
      ),
      case when not brief then j.payload end,
      case when not brief then coalesce(o.result, s.result) end,
      p.progress,
      case when not brief then p.checkpoint end,
      j.metadata,
      coalesce(l.run_at, o.run_at), j.created_at, coalesce(l.started_at, o.started_at), o.finished_at, l.lease_expires_at
    into id, fields, payload, result, progress, checkpoint, metadata,
      "runAt", "createdAt", "startedAt", "finishedAt", "leaseExpiresAt"
    from leasehold.jobs j
    left join leasehold.live_jobs l on l.id = wanted
    left join leasehold.outcomes o on o.job_id = wanted
    left join leasehold.splits s on s.job_id = wanted
    left join leasehold.progress p on p.job_id = wanted
    where j.id = wanted;
    continue when not found;

    -- The 600 stands for the names, the times and the defaults that are filled in later.
    select bytes + 600 + sum(octet_length(part)) into bytes
    from unnest(array[fields::text, payload, result, progress, checkpoint, metadata]) part;
    exit when bytes > most_bytes and wanted <> ids[1];
    return next;
  end loop;
end $$;

-- Completed children have no index by parent, since most children complete: they are what is left over.
create or replace function leasehold.children_by_state(parent bigint, total int) returns jsonb
language sql stable as $$
  select coalesce(jsonb_object_agg(state, jobs), '{}') || jsonb_build_object('completed', total - coalesce(sum(jobs), 0))
  from (
    select state, count(*) as jobs from leasehold.live_jobs where parent_id = parent group by 1
    union all
    select state, count(*) from leasehold.outcomes where parent_id = parent and state <> 'completed' group by 1
  ) counted
$$;
--> statement-breakpoint
-- src/engine/jobs/line-up.sql
-- Makes locked jobs, all now in state `p_from`, ready or scheduled as their `run_at` says. They go to the
-- back of their lanes in the order given. A job keeps its place if it was ready already, if it heads an
-- ordered group, or with `p_keep_place`.
create or replace function leasehold.line_up(
  p_ids bigint[], p_from text, p_at timestamptz, p_ending text default null, p_keep_place boolean default false
) returns void language plpgsql volatile as $$
declare
  v_ids bigint[];
  v_positions bigint[];
begin
  select array_agg(id order by id), array_agg(position order by id) into v_ids, v_positions
  from (select id, nextval('leasehold.numbers') as position from unnest(p_ids) as id offset 0) numbered;

  with moved as (
    update leasehold.live_jobs l set
      state = case when run_at > p_at then 'scheduled' else 'ready' end,
      position = case
        when p_keep_place or position < 0 or (p_from = 'ready' and run_at <= p_at) then position
        else v_positions[width_bucket(id, (select v_ids))]
      end,
      in_line = position < 0 or (
        run_at <= p_at and group_name <> ''
        and exists (select from leasehold.queues q where q.name = l.queue and q.group_ordered offset 0)
      ),
      waiting_on = null, passed_over_at = null,
      lease_expires_at = null, lease_seconds = null, worker_id = null, claim_key = null, claim_repeated = null, slot = null
    where id = any(v_ids)
    returning queue, state, priority, group_name, position, started_at
  ), lanes as (
    select queue, state, priority, group_name, min(position) as floor, count(*) as jobs,
      sum(case when p_ending is not null then date_part('epoch', p_at - started_at) end) as seconds
    from moved group by queue, state, priority, group_name
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds, ending)
    select queue, p_from, state, sum(jobs), sum(seconds), p_ending from lanes
    where state <> p_from group by queue, state
  )
  insert into leasehold.news (queue, kind, items)
  select queue, 'arrivals', json_agg(leasehold.arrival(priority, group_name, floor, jobs))
  from lanes where state = 'ready' group by queue;
end $$;

-- Puts a locked job that is not running where it belongs, after a change of its time, priority or cost.
create or replace function leasehold.move_job(p_id bigint, p_run_at timestamptz)
returns void language plpgsql volatile as $$
declare
  -- Read after the lock: the job may be younger than the statement that waited for it.
  v_at timestamptz := leasehold.now();
  job leasehold.live_jobs;
begin
  update leasehold.live_jobs
  set run_at = case when state = 'ready' and p_run_at <= v_at then run_at else greatest(p_run_at, v_at) end
  where id = p_id returning * into job;
  if job.state = 'waiting' then return; end if;
  perform leasehold.line_up(array[p_id], job.state, v_at);
  perform leasehold.announce_room(array[job]);
end $$;
--> statement-breakpoint
-- src/engine/jobs/list-page.sql
-- Whether a job passes a JobFilter. An empty `type`, `group` or `errorCode` stands for none.
create or replace function leasehold.job_matches(job leasehold.listed_job, f jsonb) returns boolean
language sql stable as $$
  select (not f ? 'queue' or job.queue = f ->> 'queue')
    and (not f ? 'reach' or job.queue ~ (f ->> 'reach'))
    and (not f ? 'state' or job.state = f ->> 'state')
    and (not f ? 'type' or coalesce(job.type, '') = f ->> 'type')
    and (not f ? 'group' or job.group_name = f ->> 'group')
    and (not f ? 'errorCode' or coalesce(job.error_code, '') = f ->> 'errorCode')
    and (not f ? 'parentId' or job.parent_id = (f ->> 'parentId')::bigint)
    and (not f ? 'finishedAfter' or job.finished_at > (f ->> 'finishedAfter')::timestamptz)
    and (not f ? 'finishedBefore' or job.finished_at < (f ->> 'finishedBefore')::timestamptz)
    and (not f ? 'dependsOn' or leasehold.depends(job.id, (f ->> 'dependsOn')::bigint))
    and (not f ? 'dependencyOf' or leasehold.depends((f ->> 'dependencyOf')::bigint, job.id))
$$;

create or replace function leasehold.depends(dependant bigint, dependency bigint) returns boolean
language sql stable as $$
  select exists (select from leasehold.dependencies where job_id = dependant and dependency_id = dependency)
$$;

-- Where to look for the jobs that a filter may match: in the table and index that own each state.
create or replace function leasehold.job_sources(f jsonb, window_size int)
returns table (source text, queue text, state text)
language plpgsql stable as $$
#variable_conflict use_column
begin
  if f ?| array['parentId', 'dependencyOf', 'dependsOn'] then
    -- A job beyond the caller's reach is an unknown one, and has no relatives.
    if exists (
      select from leasehold.jobs j
      where j.id = any(array[f ->> 'parentId', f ->> 'dependencyOf', f ->> 'dependsOn']::bigint[]) and j.queue !~ (f ->> 'reach')
    ) then return; end if;
    return query select
      case when f ? 'parentId' then 'children' when f ? 'dependencyOf' then 'dependencies' else 'dependants' end, null, null;
  elsif not f ?| array['queue', 'state', 'reach', 'finishedAfter'] then
    return query values ('all_live', null, null), ('all_finished', null, null);
  else
    return query
    with sets as (
      select c.*, c.state in ('completed', 'failed', 'cancelled') as finished,
        sum(c.jobs) over (partition by c.state) as in_all_queues,
        window_size / count(*) over (partition by c.state) as share
      from leasehold.job_counts(f ->> 'queue') c
      where c.jobs > 0 and (not f ? 'reach' or c.queue ~ (f ->> 'reach')) and (not f ? 'state' or c.state = f ->> 'state')
    ), chosen as (
      select s.queue, s.state, case
        when s.state = 'failed' and f ->> 'group' <> '' then 'failed_in_group'
        when s.finished and f ? 'finishedAfter'
          and leasehold.is_small_set('finished_lately', f, s.queue, s.state, s.share::int) then 'finished_lately'
        when s.finished then 'finished'
        when s.state = 'running' then 'running'
        when s.state <> 'ready' then 'not_ready'
        when s.in_all_queues <= window_size or s.jobs <= s.share then 'ready'
        when f ? 'group' and leasehold.is_small_set('ready', f, s.queue, s.state, s.share::int) then 'ready'
        else 'all_live'
      end as source
      from sets s
      where s.finished or not f ?| array['finishedAfter', 'finishedBefore']
    )
    -- Two of the sources span all queues, and are read once.
    select c.source, c.queue::text, c.state::text from chosen c where c.source not in ('running', 'all_live')
    union all
    select distinct c.source, f ->> 'queue', null from chosen c where c.source in ('running', 'all_live');
  end if;
end $$;

create or replace function leasehold.is_small_set(source text, f jsonb, of_queue text, of_state text, most int)
returns boolean
language sql stable as $$
  select count(*) <= most from leasehold.unordered_jobs(source, f, of_queue, of_state, most + 1)
$$;

-- The ids of up to `most` matching jobs before `before`, newest first. About `window_size` jobs are looked
-- at, so the page may be short; `resume_before` is null only when nothing is left.
create or replace function leasehold.job_page(
  f jsonb, before bigint, most int, window_size int, out ids bigint[], out resume_before bigint
)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set enable_incremental_sort = off
set jit = off set plan_cache_mode = force_custom_plan
as $$
begin
  with sources as (
    select *, greatest(window_size / count(*) over (), 10)::int as share from leasehold.job_sources(f, window_size)
  ), seen as (
    select found.* from sources s cross join lateral (
      select id, matches, place = s.share as is_edge
      from (
        select job.id, leasehold.job_matches(job, f) as matches, row_number() over () as place
        from leasehold.scan_jobs(s.source, f, s.queue, s.state, coalesce(before - 1, 9223372036854775807), s.share) job
      ) scanned
      where matches or place = s.share
      limit most + 1
    ) found
  ), edge as (
    -- Below the last job that some window reached, that source may hold matches that were not seen.
    select max(id) as id from seen where is_edge
  )
  select array(
    select distinct seen.id from seen where matches and seen.id >= coalesce(edge.id, 0) order by 1 desc limit most + 1
  ), edge.id
  into ids, resume_before from edge;

  if cardinality(ids) > most then
    ids := ids[:most];
    resume_before := ids[most];
  end if;
end $$;
--> statement-breakpoint
-- src/engine/jobs/patch.sql
create or replace function leasehold.patch_job(
  p_id bigint, p_reach text, p_priority smallint, p_run_at timestamptz, p_cost bigint, p_max_attempts integer
) returns boolean
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  job leasehold.live_jobs;
  v_state text;
begin
  select * into job from leasehold.live_jobs where id = p_id and (p_reach is null or queue ~ p_reach) for update;
  v_state := coalesce(job.state, (
    select state from leasehold.outcomes where job_id = p_id and (p_reach is null or queue ~ p_reach)
  ));
  if v_state is null then return false; end if;
  if job.id is null or v_state = 'running' then
    raise exception using errcode = 'LH409',
      message = format('Job %s is %s. Only a job that is scheduled, waiting or ready can be changed.', p_id, v_state);
  end if;
  if p_max_attempts <= job.attempt then
    raise exception using errcode = 'LH400', message = format(
      'maxAttempts must be more than the %s that job %s has had. To stop the job, cancel it.', job.attempt, p_id
    );
  end if;

  update leasehold.jobs set
    priority = coalesce(p_priority, priority), cost = coalesce(p_cost, cost),
    max_attempts = coalesce(p_max_attempts, max_attempts)
  where id = p_id and num_nonnulls(p_priority, p_cost, p_max_attempts) > 0;
  update leasehold.live_jobs set
    priority = coalesce(p_priority, priority), cost = coalesce(p_cost, cost),
    max_attempts = coalesce(p_max_attempts, max_attempts)
  where id = p_id;
  perform leasehold.move_job(p_id, coalesce(p_run_at, job.run_at));
  return true;
end $$;
--> statement-breakpoint
-- src/engine/jobs/promote.sql
-- Makes ready the jobs that came due since `p_from`, earliest first. `upto` is how far it has looked.
create or replace function leasehold.promote_jobs(
  p_from timestamptz, p_limit integer, out upto timestamptz, out jobs integer
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_sort = off
as $$
declare
  v_at timestamptz := leasehold.now();
  v_ids bigint[];
begin
  select count(*), max(run_at), array_agg(id order by run_at, position) into jobs, upto, v_ids
  from (
    select id, run_at, position from leasehold.live_jobs
    where state = 'scheduled' and run_at >= least(p_from, v_at) - interval '1 second' and run_at <= v_at
    order by run_at, position limit p_limit for update skip locked
  ) locked;

  if jobs < p_limit then upto := v_at; end if;
  if jobs > 0 then perform leasehold.line_up(v_ids, 'scheduled', v_at); end if;
end $$;
--> statement-breakpoint
-- src/engine/jobs/retry.sql
-- Why a failed or cancelled job cannot come back, or nulls. If it can, its unique key is now taken for it.
-- `runs` holds, by schedule, the run that the caller has cleared already and is about to bring back.
create or replace function leasehold.clear_for_revival(
  p_id bigint, p_cause text, inout runs jsonb, out code text, out detail text
) language plpgsql volatile as $$
declare
  job record;
  v_other bigint;
  v_skips boolean;
begin
  select j.queue, j.schedule, j.run_id,
    case when j.unique_until is distinct from 'started' or o.started_at is null then j.unique_key end as unique_key
  into job from leasehold.jobs j, leasehold.outcomes o where j.id = p_id and o.job_id = p_id;

  -- A child's dependency may be a sibling that comes back with it. If not, the review cancels it again.
  v_other := case when p_cause <> 'parent' then leasehold.broken_dependency(p_id) end;
  if v_other is not null then
    code := 'invalid_state';
    detail := format('Job %s depends on job %s, which did not complete. Retry that one first.', p_id, v_other);
    return;
  end if;

  perform from leasehold.schedules where name = job.schedule and overlap = 'skip' for update;
  v_skips := found;
  if v_skips then
    select (select run_id from leasehold.jobs j where j.id = l.id) into v_other
    from leasehold.live_jobs l where l.schedule = job.schedule limit 1;
    v_other := coalesce(v_other, (runs->>job.schedule)::bigint);
    if v_other <> job.run_id then
      code := 'invalid_state';
      detail := format(
        'Schedule %s does not overlap its runs, and job %s is unfinished. Retry when it has finished.',
        job.schedule, v_other
      );
      return;
    end if;
  end if;

  if job.unique_key is not null then
    insert into leasehold.unique_keys (job_id, queue, key) values (p_id, job.queue, job.unique_key) on conflict do nothing;
    if not found then
      code := 'unique_conflict';
      detail := format('Another job now holds the uniqueKey of job %s. Cancel that job, or let it finish.', p_id);
      return;
    end if;
  end if;
  if v_skips then runs := runs || jsonb_build_object(job.schedule, job.run_id); end if;
end $$;

-- Brings failed and cancelled jobs back, under the settler's lock. Gives a row for each such job, with a
-- code if it has to stay as it is. `p_cause` is `retry` by hand, or the relative that came back first:
-- `parent`, `child` or `dependency`.
create or replace function leasehold.revive_jobs(p_ids bigint[], p_cause text, p_at timestamptz)
returns table (id bigint, code text, detail text)
language plpgsql volatile as $$
#variable_conflict use_column
declare
  v_ids bigint[];
  v_dependent bigint[];
  v_plain boolean;
  v_runs jsonb := '{}';
begin
  for id, v_plain in
    select o.job_id,
      (select j.unique_key is null and j.schedule is null from leasehold.jobs j where j.id = o.job_id)
        and not exists (select from leasehold.dependencies d where d.job_id = o.job_id offset 0)
    from leasehold.outcomes o where o.job_id = any(p_ids) and o.state || '' <> 'completed'
    order by o.job_id for update
  loop
    code := null;
    detail := null;
    if not v_plain then
      select * into v_runs, code, detail from leasehold.clear_for_revival(revive_jobs.id, p_cause, v_runs);
    end if;
    if code is null then v_ids := v_ids || id; end if;
    return next;
  end loop;
  if v_ids is null then return; end if;

  with taken as (
    delete from leasehold.outcomes where job_id = any(v_ids) returning *
  ), revived as (
    insert into leasehold.live_jobs (
      id, position, run_at, cost, attempt, max_attempts, input_bytes, priority, watched, state, queue, group_name,
      type, waiting_on, timeout_seconds, started_at, checkpoint_bytes, error_code, unique_key, unique_until,
      parent_id, schedule, lease_token
    )
    select j.id, j.id, case when p_cause = 'retry' then p_at else greatest(o.run_at, p_at) end, j.cost, o.attempt,
      case when split.done then o.max_attempts else o.attempt + j.max_attempts end,
      coalesce(octet_length(j.payload), 0) + coalesce(octet_length(j.metadata), 0), j.priority,
      exists (select from leasehold.dependencies d where d.dependency_id = j.id offset 0),
      'waiting', j.queue, j.group_name, j.type,
      case when not split.done then 'dependencies' when p_cause = 'child' then 'children' else 'retries' end,
      j.timeout_seconds, o.started_at,
      (select octet_length(p.checkpoint) from leasehold.progress p where p.job_id = j.id), o.error_code,
      (select k.key from leasehold.unique_keys k where k.queue = j.queue and k.key = j.unique_key and k.job_id = j.id),
      j.unique_until, j.parent_id, j.schedule, case when o.ending <> 'complete' then o.lease_token end
    from taken o
    cross join lateral (select * from leasehold.jobs j where j.id = o.job_id offset 0) j
    cross join lateral (select exists (select from leasehold.splits s where s.job_id = j.id) as done offset 0) split
    returning id, waiting_on, watched, parent_id
  ), counted as (
    insert into leasehold.count_changes (queue, from_state, to_state, jobs)
    select queue, state, 'waiting', count(*) from taken group by queue, state
  ), left_to_do as (
    insert into leasehold.follow_ups (job_id, step)
    select id, 'revive_dependants' from revived where watched
    union all select distinct parent_id, 'revive_parent' from revived where parent_id is not null and p_cause <> 'parent'
    union all select id, 'retry_children' from revived where waiting_on = 'retries'
    union all select id, 'finish_parent' from revived where waiting_on = 'children'
  )
  select array_agg(id) filter (where waiting_on = 'dependencies') into v_dependent from revived;

  perform leasehold.review_dependants(v_dependent, p_at);
end $$;

-- A retry by hand. Gives a row for each known job, with a code if it was refused.
create or replace function leasehold.retry_jobs(p_ids bigint[], p_reach text)
returns table (id bigint, code text, detail text)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
  v_ids bigint[];
  v_state text;
  v_ancestor bigint;
begin
  perform leasehold.lock_settler();
  for id, v_state in
    select j.id, coalesce(
      (select l.state from leasehold.live_jobs l where l.id = j.id),
      (select o.state from leasehold.outcomes o where o.job_id = j.id)
    )
    from leasehold.jobs j where j.id = any(p_ids) and (p_reach is null or j.queue ~ p_reach)
  loop
    if v_state not in ('failed', 'cancelled') then
      code := 'invalid_state';
      detail := format('Job %s is %s. Only a failed or cancelled job can be retried.', id, v_state);
      return next;
      continue;
    end if;
    v_ancestor := leasehold.displaced_ancestor(id);
    if v_ancestor is null then
      v_ids := v_ids || id;
    else
      code := 'unique_conflict';
      detail := format(
        'Retrying job %s revives job %s, whose uniqueKey another job now holds. Cancel that job, or let it finish.',
        id, v_ancestor
      );
      return next;
    end if;
  end loop;
  return query select * from leasehold.revive_jobs(v_ids, 'retry', leasehold.now());
end $$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/checked-fields.sql
create or replace function leasehold.refuse(p_path text, p_fault text, p_code text default 'LH400')
returns void language plpgsql stable as $$
begin
  raise exception using errcode = p_code, message = p_path || ' ' || p_fault;
end $$;

-- An object, checked against a rule for each field, less the fields that are null or an empty list.
create or replace function leasehold.checked_fields(p_path text, p_object jsonb, p_rules jsonb) returns jsonb
language plpgsql stable as $$
declare
  v_name text;
  v_value jsonb;
  v_checked jsonb := '{}';
begin
  if jsonb_typeof(p_object) <> 'object' then perform leasehold.refuse(p_path, 'must be an object.'); end if;
  for v_name, v_value in select * from jsonb_each(p_object) loop
    if not p_rules ? v_name then
      perform leasehold.refuse(
        p_path || '.' || left(v_name, 60), 'is not a known field. ' || leasehold.field_advice(v_name, p_rules)
      );
    end if;
    continue when v_value in ('null', '[]');
    v_checked := v_checked || jsonb_build_object(
      v_name, leasehold.checked_value(p_path || '.' || v_name, v_value, p_rules->v_name)
    );
  end loop;
  return v_checked;
end $$;

-- In SQL the usual slips are `max_attempts` for `maxAttempts`, and a unit left out.
create or replace function leasehold.field_advice(p_given text, p_rules jsonb) returns text
language sql stable as $$
  select coalesce(
    'Did you mean ' || min(known collate "C") filter (
      where length(given) > 2 and starts_with(lower(known), given)
    ) || '?',
    'The known ones are ' || string_agg(known, ', ' order by known collate "C") || '.'
  )
  from jsonb_object_keys(p_rules) as known, lower(translate(p_given, '_- ', '')) as given
$$;

create or replace function leasehold.checked_value(p_path text, p_value jsonb, p_rule jsonb) returns jsonb
language plpgsql stable as $$
declare
  v_kind text := p_rule->>'kind';
  v_type text := jsonb_typeof(p_value);
  v_text text := case when v_type = 'string' then p_value #>> '{}' end;
  v_number numeric := case when v_type = 'number' then p_value::numeric end;
  v_max numeric := p_rule->'max';
  v_wanted text;
begin
  case v_kind
  when 'label' then
    if length(v_text) between 1 and 255 then return p_value; end if;
    v_wanted := 'a string of 1 to 255 characters';
  when 'choice' then
    if p_rule->'of' ? v_text then return p_value; end if;
    v_wanted := 'one of ' || translate(p_rule->>'of', '[]"', '');
  when 'whole', 'number' then
    if v_kind = 'number' and abs(v_number) < 1e-9 then v_number := 0; end if;
    if v_number between (p_rule->'min')::numeric and v_max and (v_kind = 'number' or v_number % 1 = 0) then
      return to_jsonb(trim_scale(v_number));
    end if;
    v_wanted := format('a %snumber from %s to %s', case v_kind when 'whole' then 'whole ' end, p_rule->'min', v_max);
  when 'labels' then
    if (case when v_type = 'array' then jsonb_array_length(p_value) end) <= v_max then
      perform leasehold.checked_value(format('%s[%s]', p_path, n - 1), item, '{"kind": "label"}')
      from jsonb_array_elements(p_value) with ordinality as items (item, n);
      return p_value;
    end if;
    v_wanted := format('a list of at most %s strings', v_max);
  when 'time' then
    return to_jsonb(leasehold.checked_time(p_path, v_text));
  when 'strings' then
    return to_jsonb(leasehold.checked_strings(p_path, p_value, v_max));
  when 'fields' then
    return leasehold.checked_fields(p_path, p_value, p_rule->'of');
  end case;
  perform leasehold.refuse(p_path, format('must be %s.', v_wanted));
end $$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/checked-job.sql
-- The options as `add_jobs` takes them. These are the rules of NewJob in the contract, and
-- test/sql-enqueue/options.test.ts holds the two to the same answers.
create or replace function leasehold.checked_job(p_options text) returns jsonb
language plpgsql stable as $$
declare
  c_ten_years constant numeric := 3653 * 86400;
  c_label constant jsonb := '{"kind": "label"}';
  c_seconds constant jsonb := jsonb_build_object('kind', 'number', 'min', 0, 'max', c_ten_years);
  v_job jsonb;
begin
  if p_options is null then return '{}'; end if;
  begin
    v_job := nullif(p_options::jsonb, 'null');
  exception when data_exception or statement_too_complex then
    perform leasehold.refuse('options', 'must be valid JSON, with no NUL character or lone surrogate.');
  end;

  v_job := leasehold.checked_fields('options', coalesce(v_job, '{}'), '{
    "priority": {"kind": "whole", "min": -1000, "max": 1000},
    "maxAttempts": {"kind": "whole", "min": 1, "max": 10000},
    "cost": {"kind": "whole", "min": 1, "max": 9007199254740991},
    "runAt": {"kind": "time"},
    "uniqueUntil": {"kind": "choice", "of": ["finished", "started"]},
    "onDuplicate": {"kind": "choice", "of": ["keep", "replace"]},
    "onDependencyFailure": {"kind": "choice", "of": ["cancel", "run"]},
    "dependsOn": {"kind": "labels", "max": 10000},
    "dependsOnRefs": {"kind": "labels", "max": 10000},
    "metadata": {"kind": "strings", "max": 4096}
  }'::jsonb || jsonb_build_object(
    'type', c_label, 'group', c_label, 'groupVersion', c_label,
    'idempotencyKey', c_label, 'uniqueKey', c_label, 'ref', c_label,
    'delaySeconds', c_seconds,
    'timeoutSeconds', c_seconds || '{"min": 0.001}',
    'retry', jsonb_build_object('kind', 'fields', 'of', jsonb_build_object(
      'strategy', '{"kind": "choice", "of": ["fixed", "linear", "exponential"]}'::jsonb,
      'baseSeconds', c_seconds,
      'maxSeconds', c_seconds,
      'jitter', '{"kind": "number", "min": 0, "max": 1}'::jsonb
    ))
  ));

  if v_job ?& array['runAt', 'delaySeconds'] then
    perform leasehold.refuse('options.runAt', 'cannot be given together with delaySeconds. Choose one.');
  end if;
  if v_job ? 'dependsOnRefs' then
    perform leasehold.refuse(
      'options.dependsOnRefs', 'has no other job to name. Use dependsOn, with the id that an earlier call returned.'
    );
  end if;
  if v_job ? 'dependsOn' then perform leasehold.check_job_ids('options.dependsOn', v_job->'dependsOn'); end if;
  return v_job;
end $$;

-- `add_jobs` looks the ids up, and needs them to fit a bigint.
create or replace function leasehold.check_job_ids(p_path text, p_ids jsonb) returns void
language plpgsql stable as $$
declare
  v_id text;
begin
  for v_id in select jsonb_array_elements_text(p_ids) loop
    if v_id ~ '^[1-9][0-9]{0,18}$' then
      continue when v_id::numeric <= 9223372036854775807;
    end if;
    perform leasehold.refuse(p_path, format('names job %s, which does not exist.', to_json(v_id)));
  end loop;
end $$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/checked-texts.sql
-- A cast would also take 'tomorrow', 'infinity', and a time without an offset in the session's zone.
create or replace function leasehold.checked_time(p_path text, p_text text) returns text
language plpgsql stable as $$
declare
  v_parts text[] := regexp_match(
    p_text,
    '^([0-9]{4}-[0-9]{2}-[0-9]{2})[Tt ]((?:[01][0-9]|2[0-3]):[0-5][0-9]):([0-5][0-9]|60)(\.[0-9]{1,9})?'
    '([Zz]|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?)?$'
  );
  v_utc timestamp;
begin
  if v_parts is null then
    perform leasehold.refuse(p_path, 'must be an RFC 3339 time, such as 2030-01-31T09:30:00Z, or a timestamptz.');
  elsif v_parts[5] is null then
    perform leasehold.refuse(p_path, 'has no offset from UTC. Give a timestamptz, or end it with Z or +02:00.');
  end if;
  begin
    v_utc := (v_parts[1] || 'T' || v_parts[2])::timestamp
      + concat(v_parts[3], left(v_parts[4], 7), ' seconds')::interval
      - coalesce(v_parts[6] || v_parts[7] || ':' || coalesce(v_parts[8], '00'), '0')::interval;
  exception when data_exception then
    perform leasehold.refuse(p_path, format('is not a possible date: there is no %s.', v_parts[1]));
  end;
  if v_utc < '0001-01-01' or v_utc >= '10000-01-01' then
    perform leasehold.refuse(p_path, 'must be in the years 0001 to 9999.');
  end if;
  return to_char(v_utc, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"');
end $$;

-- An object of strings, as compact JSON text.
create or replace function leasehold.checked_strings(p_path text, p_object jsonb, p_max_bytes numeric)
returns text language plpgsql stable as $$
declare
  v_json text;
  v_other text;
begin
  if jsonb_typeof(p_object) <> 'object' then perform leasehold.refuse(p_path, 'must be an object of strings.'); end if;
  select concat('{', string_agg(to_json(key)::text || ':' || value::text, ','), '}'),
    min(key) filter (where jsonb_typeof(value) <> 'string')
  into v_json, v_other from jsonb_each(p_object);
  if v_other is not null then perform leasehold.refuse(p_path || '.' || left(v_other, 60), 'must be a string.'); end if;
  perform leasehold.check_size(p_path, v_json, p_max_bytes);
  return v_json;
end $$;

create or replace function leasehold.check_size(p_path text, p_text text, p_max_bytes numeric) returns void
language plpgsql stable as $$
begin
  if octet_length(p_text) <= p_max_bytes then return; end if;
  perform leasehold.refuse(
    p_path, format('is over its limit of %s bytes. Store large data elsewhere, and send a reference.', p_max_bytes), 'LH413'
  );
end $$;

-- The payload as `add_jobs` takes it: as given, less the white space around it, and empty for none.
create or replace function leasehold.checked_payload(p_payload text) returns text
language plpgsql stable as $$
declare
  v_payload text := btrim(p_payload, E' \t\r\n');
  v_depth integer := 0;
begin
  if v_payload is null then return ''; end if;
  perform leasehold.check_size('payload', v_payload, (select max_payload_bytes from leasehold.service));

  -- Before the cast, whose parser recurses. Few payloads have enough brackets to need the count.
  if octet_length(v_payload) - octet_length(replace(replace(v_payload, '[', ''), '{', '')) > 256 then
    select max(depth) into v_depth from (
      select sum(case when bracket in ('[', '{') then 1 else -1 end) over (order by n) as depth
      from string_to_table(
        regexp_replace(replace(replace(v_payload, '\\', ''), '\"', ''), '"[^"]*"|[^][{}"]+', '', 'g'), null
      ) with ordinality as brackets (bracket, n)
    ) depths;
  end if;
  if v_depth > 256 then perform leasehold.refuse('payload', 'is nested more than 256 deep. Flatten it.'); end if;

  begin
    perform v_payload::json;
  exception when data_exception then
    perform leasehold.refuse('payload', 'is not valid JSON. Wrap a plain string or a row in to_json().');
  end;
  return v_payload;
end $$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/enqueue.sql
-- The one function that an application's role is granted. It runs with the service's rights, so its
-- arguments have plain types and its search path is fixed: no code of the caller's can run inside it.
-- Its writes are in no exception block, which would cost the caller a subtransaction for each job.
create or replace function leasehold.enqueue(queue text, payload text default null, options text default null)
returns text language plpgsql volatile security definer
set search_path = pg_catalog, pg_temp set standard_conforming_strings = on
as $$
declare
  v_id bigint;
begin
  if queue is null or queue !~ '^[A-Za-z0-9][A-Za-z0-9_.:-]{0,127}$' then
    perform leasehold.refuse(
      'queue', 'must be 1 to 128 letters, digits and _ . : -, and start with a letter or digit.'
    );
  end if;

  select id into v_id from leasehold.add_jobs(
    json_build_array(leasehold.checked_job(options) || jsonb_build_object('queue', queue)),
    leasehold.checked_payload(payload)
  );

  perform leasehold.wake_at_commit();
  return v_id;
end $$;

-- PostgreSQL does not turn json or jsonb into text by itself. These do, with only the caller's rights.
create or replace function leasehold.enqueue(queue text, payload anycompatible, options text default null)
returns text language sql volatile as $$ select leasehold.enqueue(queue, payload::text, options) $$;

create or replace function leasehold.enqueue(queue text, payload anycompatible, options json)
returns text language sql volatile as $$ select leasehold.enqueue(queue, payload::text, options::text) $$;

create or replace function leasehold.enqueue(queue text, payload anycompatible, options jsonb)
returns text language sql volatile as $$ select leasehold.enqueue(queue, payload::text, options::text) $$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/wake.sql
-- Transactions that NOTIFY commit one at a time across the cluster, and here they are the application's.
-- So only four at once do. The jobs of the rest are found at those four's wake-ups, or by the poll.
create or replace function leasehold.wake_at_commit() returns void
language plpgsql volatile as $$
begin
  if not coalesce(nullif(current_setting('leasehold.notify', true), ''), 'on')::boolean then return; end if;
  for turn in 1 .. 4 loop
    continue when not pg_try_advisory_xact_lock(1279787100, turn);
    perform pg_notify('leasehold', '');
    return;
  end loop;
end $$;
--> statement-breakpoint
-- src/engine/jobs/why.sql
-- The facts from which why.ts tells why a job is not running. No row when it is no longer live.
create or replace function leasehold.job_obstacles(job bigint, reach text, worker_seconds float8)
returns table (
  "waitingOn" text, relatives text[], "queueReason" text, "queueUntil" timestamptz,
  "groupReason" text, "groupUntil" timestamptz, "behindInLine" boolean, workers int, "largestCost" float8
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  l leasehold.live_jobs;
  q leasehold.queues;
begin
  select * into l from leasehold.live_jobs where id = job;
  if not found then return; end if;
  "waitingOn" := l.waiting_on;

  if l.waiting_on = 'dependencies' then
    relatives := array(
      select d.dependency_id::text
      from leasehold.dependencies d
      cross join lateral (select queue from leasehold.live_jobs where id = d.dependency_id limit 1) dependency
      where d.job_id = job and (reach is null or dependency.queue ~ reach)
      order by d.dependency_id limit 20
    );
  elsif l.waiting_on is not null then
    relatives := array(
      select id::text from leasehold.live_jobs child
      where parent_id = job and (reach is null or queue ~ reach) limit 20
    );
  elsif l.state = 'ready' then
    q := leasehold.queue_settings(l.queue);
    select gate.reason, gate.until into "queueReason", "queueUntil" from leasehold.queue_gate(q, moment) gate where gate.room = 0;
    if l.group_name <> '' then
      select gate.reason, gate.until into "groupReason", "groupUntil"
      from leasehold.group_gate(q, l.group_name, moment) gate where gate.room = 0;
      "behindInLine" := l.in_line and exists (
        select from leasehold.live_jobs ahead
        where ahead.in_line and ahead.queue = l.queue and ahead.group_name = l.group_name and ahead.position < l.position
      );
    end if;

    select count(*), max(leasehold.largest_cost(w)) into workers, "largestCost"
    from (
      select w from leasehold.workers w
      where w.seen_at > moment - make_interval(secs => worker_seconds) and w.queue = l.queue
      order by w.seen_at desc limit 1000
    ) lately;
    if workers = 0 or "largestCost" < l.cost then
      -- A worker that is busy does not claim, so those that hold a lease count however long ago they did.
      select workers + count(*), greatest("largestCost", max(coalesce(
        (select leasehold.largest_cost(w) from leasehold.workers w where w.worker_id = holder.name and w.queue = l.queue),
        'infinity'
      ))) into workers, "largestCost"
      from (
        select distinct coalesce(worker_id, '') collate "C" as name from leasehold.live_jobs
        where lease_expires_at > moment and queue = l.queue
      ) holder;
    end if;
  end if;
  return next;
end $$;

-- When it is idle a worker takes a job over its capacity, up to its maxCost.
create or replace function leasehold.largest_cost(w leasehold.workers) returns float8
language sql immutable as $$
  select case when w.max_cost is null then 'infinity' else greatest(w.capacity, w.max_cost)::float8 end
$$;
--> statement-breakpoint
-- src/engine/leases/complete.sql
-- The answer that an accepted `complete` got, for a repeat of it, with the job's present state.
create or replace function leasehold.earlier_completion(p_id bigint, p_token uuid, p_reach text)
returns table (state text, children json)
language sql stable as $$
  select coalesce(o.state, 'waiting'), s.answer
  from leasehold.jobs j
  left join lateral (select * from leasehold.outcomes where job_id = p_id offset 0) o on true
  left join lateral (select * from leasehold.splits where job_id = p_id offset 0) s on true
  where j.id = p_id and (p_reach is null or j.queue ~ p_reach)
    and p_token = case when o.ending = 'complete' then o.lease_token else s.lease_token end
$$;

-- Completions without children. `done` has the jobs that finished now, in one value because rows are slow
-- to read, and `repeats` those that an earlier call had completed. A refused call is in neither.
create or replace function leasehold.complete_jobs(
  p_ids bigint[], p_tokens uuid[], p_reaches text[], p_results text[], out done json, out repeats json
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '1s'
as $$
declare
  finished record := leasehold.finish_jobs(p_ids, 'completed', 'complete', leasehold.now(), p_results, p_tokens, p_reaches);
begin
  done := json_build_object(
    'ids', finished.ids::text[], 'queues', finished.queues, 'seconds', finished.seconds, 'related', finished.related
  );
  if cardinality(finished.ids) = cardinality(p_ids) then return; end if;

  select json_agg(json_build_object('id', item.id::text, 'state', earlier.state, 'children', earlier.children))
  into repeats
  from unnest(p_ids, p_tokens, p_reaches) as item (id, token, reach)
  cross join lateral (select * from leasehold.earlier_completion(item.id, item.token, item.reach) offset 0) earlier
  where item.id not in (select unnest(finished.ids));
end $$;
--> statement-breakpoint
-- src/engine/leases/end-attempts.sql
-- Ends attempts that did not complete: by `fail`, `release`, `expire`, or `return`, which is a release on
-- behalf of a caller that hung up. A null delay means the job's retry policy. A refused call has no row.
create or replace function leasehold.end_attempts(
  p_ending text, p_ids bigint[], p_tokens uuid[], p_reaches text[] default null,
  p_delays float8[] default null, p_checkpoints text[] default null, p_retryable boolean[] default null,
  p_messages text[] default null, p_codes text[] default null, p_stacks text[] default null
) returns table (id bigint, state text, run_at timestamptz, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '1s'
as $$
#variable_conflict use_column
declare
  v_at timestamptz := leasehold.now();
  v_spent boolean := p_ending in ('fail', 'expire');
  v_ending text := case when v_spent then p_ending else 'release' end;
  v_jobs leasehold.live_jobs[];
  v_states text[];
  fate record;
  v_related boolean := false;
begin
  with ended as (
    update leasehold.live_jobs l set (run_at, error_code, checkpoint_bytes) = (
      select
        case
          when p_ending = 'return' or l.cancel_requested then l.run_at
          when v_spent and (l.attempt >= l.max_attempts or p_retryable[item.n] is false) then l.run_at
          else v_at + make_interval(secs => coalesce(p_delays[item.n], (
            select leasehold.retry_delay(j.retry, l.attempt, random()) from leasehold.jobs j where j.id = l.id
          )))
        end,
        case when v_spent then p_codes[item.n] else l.error_code end,
        coalesce(octet_length(p_checkpoints[item.n]), l.checkpoint_bytes)
      from (select width_bucket(l.id, (select p_ids)) as n) item
    ),
      attempt = l.attempt - (not v_spent)::integer,
      expired_before = l.expired_before or p_ending = 'expire',
      lease_token = case when p_ending = 'release' then l.lease_token end
    where l.id = any(p_ids) and (p_ending <> 'return' or l.claim_repeated is null) and leasehold.holds_lease(
      l.state, l.lease_token, l.queue,
      p_tokens[width_bucket(l.id, (select p_ids))], p_reaches[width_bucket(l.id, (select p_ids))]
    )
    returning l as job, width_bucket(l.id, (select p_ids)) as n
  ), judged as (
    select job, n, case
      when (job).cancel_requested then 'cancelled'
      when v_spent and ((job).attempt >= (job).max_attempts or p_retryable[n] is false) then 'failed'
      when (job).run_at > v_at then 'scheduled'
      else 'ready'
    end as state
    from ended
  ), recorded as (
    insert into leasehold.errors (
      job_id, number, at, attempt, message, code, stack, worker_id, lease_token, next_state, next_run_at
    )
    select (job).id, nextval('leasehold.numbers'), v_at, (job).attempt, p_messages[n], p_codes[n], p_stacks[n],
      (job).worker_id, case when p_ending = 'fail' then p_tokens[n] end, state,
      case when state in ('scheduled', 'ready') then (job).run_at end
    from judged where v_spent
  )
  select array_agg(job order by n), array_agg(state order by n) into v_jobs, v_states from judged;
  if v_jobs is null then return; end if;

  if p_checkpoints is not null then
    perform leasehold.save_progress(array_agg(id), null, array_agg(p_checkpoints[width_bucket(id, (select p_ids))]))
    from unnest(v_jobs);
  end if;
  if v_spent then
    perform leasehold.record_failures(array(select job from unnest(v_jobs) job where not job.cancel_requested), v_at);
  end if;

  for fate in
    select nullif(nullif(v_states[n], 'ready'), 'scheduled') as final, array_agg(v_jobs[n].id order by n) as ids,
      array_agg(v_jobs[n]) as jobs
    from generate_subscripts(v_jobs, 1) as n group by 1
  loop
    if fate.final is null then
      perform leasehold.line_up(fate.ids, 'running', v_at, v_ending, p_ending = 'return');
      perform leasehold.announce_room(fate.jobs);
    else
      v_related := (leasehold.finish_jobs(fate.ids, fate.final, v_ending, v_at)).related or v_related;
    end if;
  end loop;

  return query
  select v_jobs[n].id, v_states[n], case when v_states[n] in ('scheduled', 'ready') then v_jobs[n].run_at end,
    v_jobs[n].queue::text, date_part('epoch', v_at - v_jobs[n].started_at), v_related
  from generate_subscripts(v_jobs, 1) as n;
end $$;
--> statement-breakpoint
-- src/engine/leases/fail.sql
-- A repeat gets the first call's answer, without `seconds`. A refused call has no row.
create or replace function leasehold.fail_jobs(
  p_ids bigint[], p_tokens uuid[], p_reaches text[], p_delays float8[], p_checkpoints text[],
  p_retryable boolean[], p_messages text[], p_codes text[], p_stacks text[]
) returns table (id bigint, state text, run_at timestamptz, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_ended bigint[] := '{}';
begin
  for id, state, run_at, queue, seconds, related in
    select * from leasehold.end_attempts(
      'fail', p_ids, p_tokens, p_reaches, p_delays, p_checkpoints, p_retryable, p_messages, p_codes, p_stacks
    )
  loop
    v_ended := v_ended || id;
    return next;
  end loop;
  if cardinality(v_ended) = cardinality(p_ids) then return; end if;

  return query
  select item.id, earlier.next_state, earlier.next_run_at, null::text, null::float8, false
  from unnest(p_ids, p_tokens, p_reaches) as item (id, token, reach)
  cross join lateral (
    select e.next_state, e.next_run_at from leasehold.errors e
    where e.job_id = item.id and e.lease_token = item.token
      and (item.reach is null or (select j.queue ~ item.reach from leasehold.jobs j where j.id = item.id))
    limit 1
  ) earlier
  where item.id not in (select unnest(v_ended));
end $$;
--> statement-breakpoint
-- src/engine/leases/guard.sql
-- The test that every lease call must pass, on a locked row or in the statement that changes it.
-- Each argument is used once, or the planner would not inline it.
create or replace function leasehold.holds_lease(state text, lease_token uuid, queue text, token uuid, reach text)
returns boolean language sql immutable as $$
  select lease_token = token and state = 'running' and coalesce(queue ~ reach, true)
$$;

-- Keeps what is given of the progress and checkpoint of locked jobs.
create or replace function leasehold.save_progress(p_ids bigint[], p_progress text[], p_checkpoints text[])
returns void language plpgsql volatile as $$
begin
  insert into leasehold.progress as old (job_id, progress, checkpoint)
  select * from unnest(p_ids, p_progress, p_checkpoints) as given (id, progress, checkpoint)
  where id is not null and (progress is not null or checkpoint is not null)
  on conflict (job_id) do update set
    progress = coalesce(excluded.progress, old.progress), checkpoint = coalesce(excluded.checkpoint, old.checkpoint);
end $$;
--> statement-breakpoint
-- src/engine/leases/heartbeat.sql
create or replace function leasehold.heartbeat_jobs(
  p_ids bigint[], p_tokens uuid[], p_reaches text[], p_seconds float8[], p_progress text[], p_checkpoints text[]
) returns table (id bigint, lease_expires_at timestamptz, cancel_requested boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '1s'
as $$
#variable_conflict use_column
declare
  v_at timestamptz := leasehold.now();
  v_held bigint[] := array_fill(null::bigint, array[cardinality(p_ids)]);
  n integer;
begin
  for id, lease_expires_at, cancel_requested, n in
    update leasehold.live_jobs l set (lease_expires_at, checkpoint_bytes) = (
      select
        -- Past its timeout, a lease is neither extended nor robbed of its grace.
        case when item.timeout_at <= v_at then l.lease_expires_at
          else least(item.timeout_at, v_at + make_interval(secs => coalesce(p_seconds[item.n], l.lease_seconds)))
        end,
        coalesce(octet_length(p_checkpoints[item.n]), l.checkpoint_bytes)
      from (
        select width_bucket(l.id, (select p_ids)) as n,
          l.started_at + make_interval(secs => l.timeout_seconds) as timeout_at
      ) item
    )
    where l.id = any(p_ids) and leasehold.holds_lease(
      l.state, l.lease_token, l.queue,
      p_tokens[width_bucket(l.id, (select p_ids))], p_reaches[width_bucket(l.id, (select p_ids))]
    )
    returning l.id, l.lease_expires_at, l.cancel_requested, width_bucket(l.id, (select p_ids))
  loop
    v_held[n] := id;
    return next;
  end loop;
  if p_progress is not null or p_checkpoints is not null then
    perform leasehold.save_progress(v_held, p_progress, p_checkpoints);
  end if;
end $$;
--> statement-breakpoint
-- src/engine/leases/reclaim.sql
-- Notes that the service is up. If it was not for a while, the leases that ran out meanwhile get ten more
-- seconds, since their workers could not reach it. An instance that has just started, or has just failed
-- to reach the database, takes a shorter silence for an outage.
create or replace function leasehold.grant_grace(p_at timestamptz, p_suspect boolean)
returns void language plpgsql volatile as $$
declare
  v_seen timestamptz := (select seen_at from leasehold.service);
begin
  if p_at between v_seen and v_seen + interval '400 milliseconds' then return; end if;
  select seen_at into v_seen from leasehold.service for no key update;
  if p_at - v_seen > (case when p_suspect then interval '1 second' else interval '5 seconds' end) then
    update leasehold.live_jobs set lease_expires_at = leasehold.now() + interval '10 seconds'
    where lease_expires_at > v_seen and lease_expires_at <= p_at;
  end if;
  update leasehold.service set seen_at = leasehold.now();
end $$;

-- Takes back jobs whose leases ran out since `p_from`. `upto` is how far it has looked.
create or replace function leasehold.reclaim_jobs(
  p_from timestamptz, p_limit integer, p_suspect boolean, out upto timestamptz, out ended json
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_sort = off
set lock_timeout = '1s'
as $$
declare
  v_at timestamptz := leasehold.now();
  lapsed record;
begin
  perform leasehold.grant_grace(v_at, p_suspect);
  select count(*) as jobs, max(lease_expires_at) as latest,
    array_agg(id order by id) as ids, array_agg(lease_token order by id) as tokens,
    -- Only a first expiry is retried at once, so that the neighbours of a job that kills workers drift off.
    array_agg(case when expired_before is not true then 0::float8 end order by id) as delays,
    array_agg(case when timed_out then 'timeout' else 'lease_expired' end order by id) as codes,
    array_agg(case
      when timed_out then format('The attempt ran past its timeout of %s seconds.', timeout_seconds)
      else 'The lease ran out without a heartbeat.'
    end order by id) as messages
  into lapsed
  from (
    select id, lease_token, lease_expires_at, expired_before, timeout_seconds,
      started_at + make_interval(secs => timeout_seconds) <= lease_expires_at as timed_out
    from leasehold.live_jobs
    where lease_expires_at >= least(p_from, v_at) - interval '1 second' and lease_expires_at <= v_at
    order by lease_expires_at limit p_limit for update skip locked
  ) locked;

  upto := case when lapsed.jobs = p_limit then lapsed.latest else v_at end;
  if lapsed.jobs = 0 then return; end if;
  select json_agg(e) into ended from leasehold.end_attempts(
    'expire', lapsed.ids, lapsed.tokens, p_delays => lapsed.delays, p_messages => lapsed.messages, p_codes => lapsed.codes
  ) e;
end $$;
--> statement-breakpoint
-- src/engine/leases/release.sql
-- A repeat gets the job's present state, without `seconds`. A refused call has no row.
create or replace function leasehold.release_jobs(
  p_ids bigint[], p_tokens uuid[], p_reaches text[], p_delays float8[], p_checkpoints text[], p_holds text[]
) returns table (id bigint, state text, run_at timestamptz, queue text, seconds float8, related boolean)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
  v_ended bigint[] := '{}';
  v_at timestamptz;
begin
  for id, state, run_at, queue, seconds, related in
    select * from leasehold.end_attempts('release', p_ids, p_tokens, p_reaches, p_delays, p_checkpoints)
  loop
    v_ended := v_ended || id;
    return next;
  end loop;

  if p_holds is not null then
    v_at := leasehold.now();
    perform leasehold.hold(held.queue, held.group_name, v_at + make_interval(secs => held.delay), v_at)
    from (
      select j.queue, case when item.hold = 'group' then j.group_name end as group_name, max(item.delay) as delay
      from unnest(p_ids, p_delays, p_holds) as item (id, delay, hold)
      cross join lateral (select j.queue, j.group_name from leasehold.jobs j where j.id = item.id offset 0) j
      where item.hold is not null and item.id in (select unnest(v_ended))
      group by 1, 2 order by 1, 2
    ) held;
  end if;
  if cardinality(v_ended) = cardinality(p_ids) then return; end if;

  return query
  select item.id, earlier.state::text, earlier.run_at, null::text, null::float8, false
  from unnest(p_ids, p_tokens, p_reaches) as item (id, token, reach)
  cross join lateral (
    select l.state, l.run_at, l.queue from leasehold.live_jobs l where l.id = item.id and l.lease_token = item.token
    union all
    select o.state, null, o.queue from leasehold.outcomes o
    where o.job_id = item.id and o.lease_token = item.token and o.ending <> 'complete'
    offset 0
  ) earlier
  where item.id not in (select unnest(v_ended)) and (item.reach is null or earlier.queue ~ item.reach);
end $$;
--> statement-breakpoint
-- src/engine/limits/backoff.sql
-- Counts failed attempts against their groups, and blocks or suspends those that have had too many.
create or replace function leasehold.record_failures(p_jobs leasehold.live_jobs[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  failed record;
  g leasehold.groups;
  v_rule jsonb;
  verdict record;
begin
  for failed in
    -- A job without a slot would not have had its success counted either.
    select queue, group_name, count(*)::integer as jobs from unnest(p_jobs)
    where group_name <> '' and slot is not null group by queue, group_name order by queue, group_name
  loop
    v_rule := coalesce(
      (select backoff from leasehold.groups where queue = failed.queue and name = failed.group_name),
      (leasehold.queue_settings(failed.queue)).group_backoff
    );
    continue when v_rule is null;

    insert into leasehold.groups as old (queue, name, changed_at, failures, recent)
    values (
      failed.queue, failed.group_name, p_at, failed.jobs,
      leasehold.recent_outcomes(v_rule, '', repeat('x', failed.jobs))
    )
    on conflict (queue, name) do update set
      changed_at = p_at,
      failures = least(old.failures, 2000000000) + failed.jobs,
      recent = leasehold.recent_outcomes(v_rule, old.recent, repeat('x', failed.jobs))
    returning * into g;

    select * into verdict from leasehold.group_backoff(v_rule, g.failures, g.recent);
    continue when verdict.wait_seconds is null and not verdict.suspend;
    update leasehold.groups set
      blocked_until = greatest(blocked_until, p_at + make_interval(secs => verdict.wait_seconds)),
      suspended = suspended or verdict.suspend,
      probing = true
    where queue = g.queue and name = g.name;
  end loop;
end $$;

-- A success ends a group's run of failures and its probing. A wait that is already set runs its course.
create or replace function leasehold.record_successes(p_jobs leasehold.live_jobs[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  mended record;
begin
  for mended in
    select succeeded.*
    from (
      select queue, group_name, count(*)::integer as jobs from unnest(p_jobs)
      where group_name <> '' group by queue, group_name
    ) succeeded
    cross join lateral (
      select from leasehold.groups g
      where g.queue = succeeded.queue and g.name = succeeded.group_name
        and (g.failures > 0 or g.probing or g.recent <> '')
      offset 0
    ) troubled
    order by queue, group_name
  loop
    update leasehold.groups set
      changed_at = p_at, failures = 0, probing = false,
      recent = leasehold.recent_outcomes(
        coalesce(backoff, (leasehold.queue_settings(mended.queue)).group_backoff), recent, repeat('.', mended.jobs)
      )
    where queue = mended.queue and name = mended.group_name;
  end loop;
end $$;

-- A new `groupVersion` ends a wait or a suspension and keeps the count, so the next job goes as a probe.
create or replace function leasehold.record_versions(p_specs json, p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  changed record;
begin
  for changed in
    select latest.*
    from (
      select distinct on (queue, group_name) queue, group_name, group_version
      from leasehold.new_jobs(p_specs)
      where group_version is not null and group_name <> ''
      order by queue, group_name, n desc
    ) latest
    where latest.group_version is distinct from (
      select g.version from leasehold.groups g where g.queue = latest.queue and g.name = latest.group_name
    )
  loop
    insert into leasehold.groups (queue, name, changed_at, version)
    values (changed.queue, changed.group_name, p_at, changed.group_version)
    on conflict do nothing;
    continue when found;

    update leasehold.groups
    set changed_at = p_at, version = changed.group_version, blocked_until = null, suspended = false
    where queue = changed.queue and name = changed.group_name and version is distinct from changed.group_version;
    insert into leasehold.news (queue, kind, items)
    values (changed.queue, 'unblocked', json_build_array(changed.group_name));
  end loop;
end $$;
--> statement-breakpoint
-- src/engine/limits/gates.sql
-- How many starts a rate limit still allows, and when it next allows more. No row without a limit.
create or replace function leasehold.rate_gate(p_queue text, p_group text, rate jsonb, p_at timestamptz)
returns table (room integer, until timestamptz)
language sql stable as $$
  select
    greatest(0, (rate->>'jobs')::integer - coalesce(latest.total - oldest.before, 0))::integer,
    oldest.at + make_interval(secs => (rate->>'perSeconds')::float8)
  from (select where rate is not null) limited
  left join lateral (
    select s.at, s.before from leasehold.starts s
    where rate is not null and s.queue = p_queue and s.group_name = p_group
      and s.at > p_at - make_interval(secs => (rate->>'perSeconds')::float8)
    order by s.at limit 1
  ) oldest on true
  left join lateral (
    select s.before + s.count as total from leasehold.starts s
    where oldest.at is not null and s.queue = p_queue and s.group_name = p_group
    order by s.at desc limit 1
  ) latest on true
$$;

-- How many of a queue's jobs may start now (null for any number) and, if none, why and until when.
-- Running jobs are counted, never tallied. No live slot is below `p_slot_floor`, which spares the dead ones.
create or replace function leasehold.queue_gate(q leasehold.queues, p_at timestamptz, p_slot_floor bigint default 0)
returns table (room integer, reason text, until timestamptz)
language sql stable as $$
  select
    case when reason is null then least(slots, starts) else 0 end,
    reason,
    case reason when 'held' then q.held_until when 'rate_limit' then refill end
  from (
    select free.slots, rate.room as starts, rate.until as refill,
      case
        when q.paused then 'paused'
        when q.held_until > p_at then 'held'
        when rate.room = 0 then 'rate_limit'
        when free.slots = 0 then 'concurrency'
      end as reason
    from (
      select q.concurrency - count(*)::integer as slots from (
        select from leasehold.live_jobs l
        where q.concurrency is not null and l.slot > 0 and l.queue = q.name and l.slot >= p_slot_floor
        limit q.concurrency
      ) running
    ) free
    left join lateral leasehold.rate_gate(q.name, '', q.rate_limit, p_at) rate on true
  ) facts
$$;

-- The same for one group. In an ordered queue, `head` is the only position that may start.
create or replace function leasehold.group_gate(
  q leasehold.queues, p_group text, p_at timestamptz, p_slot_floor bigint default 0
) returns table (room integer, reason text, until timestamptz, head bigint)
language sql stable as $$
  select
    case when reason is null then least(slots, starts) else 0 end,
    reason,
    case reason when 'held' then held_until when 'backoff' then blocked_until when 'rate_limit' then refill end,
    case when q.group_ordered and p_group <> '' and reason is null then (
      select l.position from leasehold.live_jobs l
      where l.in_line and l.queue = q.name and l.group_name = p_group
      order by l.position limit 1
    ) end
  from (
    select g.held_until, g.blocked_until, free.slots, rate.room as starts, rate.until as refill,
      case
        when g.paused then 'paused'
        when g.suspended then 'suspended'
        when g.blocked_until > p_at then 'backoff'
        when g.held_until > p_at then 'held'
        when rate.room = 0 then 'rate_limit'
        when free.slots = 0 then
          case when g.probing then 'probing' when q.group_ordered then 'ordered' else 'concurrency' end
      end as reason
    from (select) one
    left join lateral (
      select * from leasehold.groups g where g.queue = q.name and g.name = p_group offset 0
    ) g on true
    cross join lateral (
      select case
        when p_group = '' or not q.limited then null
        when q.group_ordered or g.probing then 1
        else coalesce(g.concurrency, q.group_concurrency)
      end as most
    ) allowed
    cross join lateral (
      select allowed.most - count(*)::integer as slots from (
        select from leasehold.live_jobs l
        where allowed.most is not null
          and l.group_name = p_group and l.group_name <> '' and l.queue = q.name and l.slot >= p_slot_floor
        limit allowed.most
      ) running
    ) free
    left join lateral leasehold.rate_gate(
      q.name, p_group, case when p_group <> '' then coalesce(g.rate_limit, q.group_rate_limit) end, p_at
    ) rate on true
    offset 0
  ) facts
$$;

-- The gates of a claim's lanes, as arrays in their order. All null when nothing can hold a group back.
create or replace function leasehold.lane_gates(
  q leasehold.queues, p_groups text[], p_at timestamptz, p_slot_floor bigint,
  out rooms integer[], out untils float8[], out heads bigint[]
) language plpgsql stable as $$
begin
  if not q.limited and not exists (select from leasehold.groups where queue = q.name) then return; end if;
  select array_agg(gate.room), array_agg(extract(epoch from gate.until)::float8 * 1000), array_agg(gate.head)
  into rooms, untils, heads
  from unnest(p_groups) as lane (group_name)
  cross join lateral leasehold.group_gate(q, lane.group_name, p_at, p_slot_floor) gate;
end $$;
--> statement-breakpoint
-- src/engine/limits/holds.sql
-- Makes the rest of a group or a queue wait. A hold is only ever extended.
create or replace function leasehold.hold(p_queue text, p_group text, p_until timestamptz, p_at timestamptz)
returns void language plpgsql volatile as $$
begin
  if p_group is null then
    insert into leasehold.queues as old (name, held_until) values (p_queue, p_until)
    on conflict (name) do update set held_until = greatest(old.held_until, p_until);
  else
    insert into leasehold.groups as old (queue, name, changed_at, held_until)
    values (p_queue, p_group, p_at, p_until)
    on conflict (queue, name) do update set changed_at = p_at, held_until = greatest(old.held_until, p_until);
  end if;
end $$;

-- Tells dispatchers that these jobs have left their slots, or their groups' lines.
create or replace function leasehold.announce_room(p_jobs leasehold.live_jobs[])
returns void language plpgsql volatile as $$
begin
  insert into leasehold.news (queue, kind, items)
  select queue, 'unblocked', json_agg(group_name) from unnest(p_jobs)
  where slot is not null or in_line
  group by queue;
end $$;
--> statement-breakpoint
-- src/engine/limits/record-starts.sql
-- Logs starts against the rate limits that apply to them. Each step is one job's index into `p_groups`.
create or replace function leasehold.record_starts(
  q leasehold.queues, p_groups text[], p_steps integer[], p_at timestamptz
) returns void language plpgsql volatile as $$
begin
  if q.rate_limit is null and q.group_rate_limit is null and not leasehold.has_group_limits(q.name) then return; end if;
  insert into leasehold.starts (queue, group_name, at, expires_at, before, count)
  select q.name, limited.group_name, stamp.at,
    stamp.at + make_interval(secs => (limited.rate->>'perSeconds')::float8),
    coalesce(latest.before + latest.count, 0), limited.jobs
  from (
    select '' as group_name, q.rate_limit as rate, cardinality(p_steps) as jobs
    union all
    select started.group_name,
      coalesce(
        (select g.rate_limit from leasehold.groups g where g.queue = q.name and g.name = started.group_name),
        q.group_rate_limit
      ),
      count(*)::integer
    from (select p_groups[step] as group_name from unnest(p_steps) as step) started
    where started.group_name <> ''
    group by started.group_name
    offset 0
  ) limited
  left join lateral (
    select s.* from leasehold.starts s
    where s.queue = q.name and s.group_name = limited.group_name
    order by s.at desc limit 1
  ) latest on true
  -- The log stays in order even if the clock stands still or steps back.
  cross join lateral (select greatest(p_at, latest.at + interval '1 microsecond') as at) stamp
  where limited.rate is not null;
end $$;
--> statement-breakpoint
-- src/engine/limits/settings.sql
-- A queue's settings. One without a row has the defaults.
create or replace function leasehold.queue_settings(p_queue text) returns leasehold.queues
language plpgsql stable set enable_seqscan = off as $$
declare
  q leasehold.queues;
begin
  select * into q from leasehold.queues where name = p_queue;
  if not found then
    q.name := p_queue;
    q.paused := false;
    q.limited := false;
    q.group_ordered := false;
  end if;
  return q;
end $$;

-- Waits for the queue's claims in flight and keeps new ones out, so that a change binds from its commit on.
create or replace function leasehold.lock_settings(p_queue text) returns void
language sql volatile as $$ select pg_advisory_xact_lock(1279787009, hashtext(p_queue)) $$;

-- What a claim does first. Only the claims of a queue with limits wait for each other. Counting must come
-- in a later statement, whose snapshot then holds everything that the lock's last holder started.
create or replace function leasehold.lock_for_claim(p_queue text) returns leasehold.queues
language plpgsql volatile as $$
declare
  q leasehold.queues;
begin
  perform pg_advisory_xact_lock_shared(1279787009, hashtext(p_queue));
  select * into q from leasehold.queue_settings(p_queue);
  if q.limited then
    perform pg_advisory_xact_lock(1279787010, hashtext(p_queue));
    -- Again, for a hold that was placed while we waited.
    select * into q from leasehold.queue_settings(p_queue);
  end if;
  return q;
end $$;

create or replace function leasehold.has_group_limits(p_queue text) returns boolean
language plpgsql stable as $$
begin
  return exists (
    select from leasehold.groups
    where queue = p_queue and (concurrency is not null or rate_limit is not null or backoff is not null)
  );
end $$;

-- Call it under `lock_settings`, after changing the queue's row or one group's. It gives slots to jobs that
-- were running before a limit was set, and forms or dissolves the lines of an ordered queue.
create or replace function leasehold.settings_changed(p_queue text, p_group text) returns void
language plpgsql volatile set enable_seqscan = off set jit = off as $$
declare
  q leasehold.queues;
  v_limited boolean;
  v_slot bigint;
begin
  insert into leasehold.queues (name) values (p_queue) on conflict do nothing;
  select * into q from leasehold.queues where name = p_queue;
  v_limited := q.group_ordered or leasehold.backs_off(q.group_backoff)
    or num_nonnulls(q.concurrency, q.rate_limit, q.group_concurrency, q.group_rate_limit) > 0
    or leasehold.has_group_limits(p_queue);

  if v_limited and not q.limited then
    v_slot := nextval('leasehold.numbers');
    update leasehold.live_jobs set slot = v_slot where lease_expires_at is not null and queue = p_queue;
  end if;

  if q.group_ordered and not q.lined_up then
    update leasehold.live_jobs set in_line = true where state = 'ready' and queue = p_queue and group_name > '';
    update leasehold.live_jobs set in_line = true, position = -abs(position)
    where lease_expires_at is not null and queue = p_queue and group_name > '';
  elsif q.lined_up and not q.group_ordered then
    update leasehold.live_jobs set in_line = false, position = abs(position) where in_line and queue = p_queue;
  end if;

  update leasehold.queues set limited = v_limited, lined_up = group_ordered
  where name = p_queue and (limited <> v_limited or lined_up <> group_ordered);

  insert into leasehold.news (queue, kind, items)
  values (p_queue, 'settings', case when p_group is not null then json_build_array(p_group) end);
end $$;
--> statement-breakpoint
-- src/engine/limits/trim-starts.sql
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
--> statement-breakpoint
-- src/engine/queues/delete.sql
-- Removes what is recorded about a queue that has no jobs. Returns false, and does nothing, if it has some.
create or replace function leasehold.forget_queue(of_queue text) returns boolean
language plpgsql as $$
begin
  perform pg_advisory_xact_lock(leasehold.counts_lock());
  while leasehold.roll_up_counts(20000) loop end loop;
  perform leasehold.lock_settings(of_queue);
  if exists (select from leasehold.job_counts(of_queue) where jobs <> 0) then return false; end if;

  delete from leasehold.queue_counts where queue = of_queue and jobs = 0;
  delete from leasehold.activity where queue = of_queue;
  delete from leasehold.collection_marks where queue = of_queue;
  delete from leasehold.groups where queue = of_queue;
  delete from leasehold.starts where queue = of_queue;
  delete from leasehold.reservations where queue = of_queue;
  delete from leasehold.queues where name = of_queue;
  -- Telling the dispatchers makes the row again.
  perform leasehold.settings_changed(of_queue, null);
  delete from leasehold.queues where name = of_queue;
  return true;
end $$;
--> statement-breakpoint
-- src/engine/queues/errors.sql
-- The newest `most_jobs` failed jobs of a queue, counted by type and error code, the most frequent first.
create or replace function leasehold.error_counts(of_queue text, most_jobs int, skip int, most int)
returns table (type text, code text, count float8, message text, "lastAt" timestamptz, groups json)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off set work_mem = '32MB'
set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_column
begin
  return query
  with by_group as materialized (
    select type, error_code, group_name, count(*) as jobs, max(id) as newest, max(finished_at) as last_at
    from leasehold.scan_jobs('finished', '{}', of_queue, 'failed', 9223372036854775807, most_jobs)
    group by 1, 2, 3
  ), page as (
    select type, error_code, sum(jobs) as jobs, max(newest) as newest, max(last_at) as last_at,
      array_agg(group_name) filter (where group_name <> '') as names,
      array_agg(jobs) filter (where group_name <> '') as shares
    from by_group group by 1, 2
    order by jobs desc, type, error_code offset skip limit most
  )
  select p.type, p.error_code, p.jobs::float8,
    (select e.message from leasehold.errors e where e.job_id = p.newest order by e.number desc limit 1),
    p.last_at,
    to_json(array(
      select json_build_object('name', name, 'count', share) from (
        select * from unnest(p.names, p.shares) g (name, share) order by share desc, name limit 5
      ) top
    ))
  from page p;
end $$;
--> statement-breakpoint
-- src/engine/queues/oldest-ready.sql
-- When the queue's longest-waiting ready job became ready. The head of a lane is its oldest job, so this
-- is exact up to 100 lanes. Beyond that it is the oldest of 100 heads and of the first 2,000 unfinished jobs.
--
-- Dead index entries pile up before a lane's head while vacuum is held back. So lanes are found by their
-- tails, and each head is looked for from the `floors` that the last call gave. A floor trails its head by
-- 10,000 places, for jobs that commit late.
create or replace function leasehold.oldest_ready(of_queue text, inout floors jsonb, out ready_at timestamptz)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  most_lanes constant int := 100;
  lanes int;
begin
  with recursive tail as (
    (select group_name, priority, run_at from leasehold.live_jobs
     where state = 'ready' and queue = of_queue
     order by group_name desc, priority desc, position desc limit 1)
    union all
    select next.* from tail, lateral (
      select l.group_name, l.priority, l.run_at from leasehold.live_jobs l
      where l.state = 'ready' and l.queue = of_queue and (l.group_name, l.priority) < (tail.group_name, tail.priority)
      order by l.group_name desc, l.priority desc, l.position desc limit 1
    ) next
  )
  select count(*), min(least(head.run_at, lane.run_at)),
    jsonb_object_agg(lane.key, (head.position - 10000)::text) filter (where head.position > 10000)
  into lanes, ready_at, floors
  from (select *, priority || ' ' || group_name as key from tail limit most_lanes + 1) lane
  left join lateral (
    select l.position, l.run_at from leasehold.live_jobs l
    where l.state = 'ready' and l.queue = of_queue and l.group_name = lane.group_name and l.priority = lane.priority
      and l.position >= coalesce((floors ->> lane.key)::bigint, -9223372036854775807)
    order by l.position limit 1
  ) head on true;
  if lanes <= most_lanes then return; end if;

  select least(ready_at, min(run_at)) into ready_at
  from (select queue, state, run_at from leasehold.live_jobs order by id limit 2000) first
  where state = 'ready' and queue = of_queue;
end $$;
--> statement-breakpoint
-- src/engine/queues/queue-summaries.sql
-- Queues in order of name, with their settings (null when there are none) and figures. A queue exists
-- when it has settings or has had jobs.
create or replace function leasehold.queue_summaries(only_queue text, reach text, after text, most int, known_floors jsonb)
returns table (
  name text, settings leasehold.queues, counts json, oldest_ready_seconds float8, floors jsonb, blocked_groups int
)
language plpgsql stable
set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  with counted as (
    select c.queue collate "C" as name, json_object_agg(c.state, c.jobs) as counts,
      bool_or(c.state = 'ready' and c.jobs > 0) as has_ready
    from leasehold.job_counts(only_queue) c group by 1
  ), configured as (
    select q.name, q as settings from leasehold.queues q where only_queue is null or q.name = only_queue
  ), page as (
    select coalesce(c.name, q.name) as name, q.settings, c.counts, c.has_ready
    from counted c full join configured q on q.name = c.name
    where coalesce(c.name, q.name) > after and (reach is null or coalesce(c.name, q.name) ~ reach)
    order by 1 limit most
  )
  select p.name, p.settings, p.counts,
    case when p.has_ready then extract(epoch from moment - least(oldest.ready_at, moment))::float8 end,
    oldest.floors,
    (select count(*)::int from leasehold.blocked_groups(p.name, moment, 100000))
  from page p
  left join lateral (
    select * from leasehold.oldest_ready(p.name, known_floors -> p.name) where p.has_ready offset 0
  ) oldest on true
  order by p.name;
end $$;
--> statement-breakpoint
-- src/engine/retention/collect-jobs.sql
create or replace function leasehold.retention_seconds(retention jsonb, state text) returns float8
language sql immutable as $$
  select case when state = 'completed' then coalesce((retention ->> 'completedSeconds')::float8, 86400)
    else coalesce((retention ->> 'failedSeconds')::float8, 604800) end
$$;

-- What was retained from before this time has passed its retention.
create or replace function leasehold.retention_cutoff(of_queue text, state text, moment timestamptz) returns timestamptz
language sql stable as $$
  select moment - make_interval(
    secs => leasehold.retention_seconds((select retention from leasehold.queues where name = of_queue), state)
  )
$$;

-- Rows that were locked when the collector passed them lie behind its mark, until it starts over.
create or replace function leasehold.sweep_is_due(swept_at timestamptz, moment timestamptz) returns boolean
language sql stable as $$ select swept_at not between moment - interval '5 minutes' and moment $$;

-- Each queue's finished jobs by state: by how long the oldest has outstayed its retention, and whether
-- the collector has anything to do there.
create or replace function leasehold.collection_backlog()
returns table (queue text, state text, lag_seconds float8, due boolean)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
begin
  return query
  select c.queue, c.state, coalesce(extract(epoch from c.cutoff - oldest.retained_from)::float8, 0),
    oldest.retained_from is not null or coalesce(leasehold.sweep_is_due(m.swept_at, moment), false)
  from (
    select k.queue, k.state, leasehold.retention_cutoff(k.queue, k.state, moment) as cutoff
    from leasehold.job_counts(null) k where k.jobs > 0 and k.state in ('completed', 'failed', 'cancelled')
    offset 0
  ) c
  left join leasehold.collection_marks m on m.queue = c.queue and m.state = c.state
  left join lateral (
    select o.retained_from from leasehold.outcomes o
    where o.queue = c.queue and o.state = c.state and o.retained_from between coalesce(m.mark, '-infinity') and c.cutoff
    order by o.retained_from limit 1
  ) oldest on true;
end $$;

-- Deals with up to `batch` of a queue's jobs in one state that have passed their retention. Returns whether
-- more may be waiting.
create or replace function leasehold.collect_jobs(of_queue text, of_state text, batch int) returns boolean
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, of_state, moment);
  m leasehold.collection_marks;
  ids bigint[];
  reached timestamptz;
  more boolean;
  outcome record;
begin
  if not pg_try_advisory_xact_lock(leasehold.collection_lock()) then return false; end if;
  select * into m from leasehold.collection_marks where queue = of_queue and state = of_state;
  if not found or leasehold.sweep_is_due(m.swept_at, moment) then
    m.mark := '-infinity';
    m.swept_at := moment;
  end if;

  -- A parent weighs as much as its children, which are looked at when it goes.
  select array_agg(job_id) filter (where weight_before < batch),
    max(retained_from) filter (where weight_before < batch),
    count(*) = batch or bool_or(weight_before >= batch)
  into ids, reached, more
  from (
    select job_id, retained_from, sum(weight) over (rows unbounded preceding) - weight as weight_before
    from (
      select o.job_id, o.retained_from,
        1 + coalesce(case when o.ending in ('children', 'cancel', 'parent') then
          (select child_count from leasehold.splits s where s.job_id = o.job_id)
        end, 0) as weight
      from leasehold.outcomes o
      where o.queue = of_queue and o.state = of_state and o.retained_from between m.mark and cutoff
      order by o.retained_from limit batch for update skip locked
    ) overdue
  ) weighed;
  more := coalesce(more, false);

  -- The mark stays behind the present, since a finish commits a little after the time that it records.
  insert into leasehold.collection_marks (queue, state, mark, swept_at)
  values (of_queue, of_state, least(case when more then reached end, cutoff, moment - interval '2 seconds'), m.swept_at)
  on conflict (queue, state) do update set mark = excluded.mark, swept_at = excluded.swept_at;
  if ids is null then return false; end if;

  outcome := leasehold.delete_jobs(ids);
  if cardinality(outcome.deleted) < cardinality(ids) then
    -- A child is set aside until its parent goes. Any other job is looked at again, less often as it ages.
    update leasehold.outcomes set retained_from = case
      when job_id in (select unnest(outcome.kept_by_parent)) then 'infinity'
      else cutoff + least(greatest(cutoff - finished_at, interval '1 second'), interval '1 hour')
    end
    where job_id = any(ids);
  end if;
  return more or outcome.freed_children;
end $$;
--> statement-breakpoint
-- src/engine/retention/collect-records.sql
-- Forgets up to `batch` groups of one queue that have no override and have not changed for `failedSeconds`.
-- One that is still blocked for a time or has jobs to run is given another term. Returns how many it dealt with.
create or replace function leasehold.collect_groups(batch int) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
as $$
declare
  moment timestamptz := leasehold.now();
  of_queue text;
  names text[];
  in_use text[];
  lifted text[];
begin
  with recursive owner (queue) as (
    select min(queue) from leasehold.groups
    union all
    select (select min(g.queue) from leasehold.groups g where g.queue > owner.queue) from owner where owner.queue is not null
  )
  select queue into of_queue from owner where exists (select from leasehold.idle_groups(queue, moment, 1)) limit 1;
  if not found then return 0; end if;

  perform leasehold.lock_settings(of_queue);
  names := array(
    select name from leasehold.groups
    where queue = of_queue and name = any(array(select leasehold.idle_groups(of_queue, moment, batch)))
      and leasehold.group_is_idle(groups, leasehold.retention_cutoff(of_queue, 'failed', moment))
    for update skip locked
  );
  in_use := array(
    select s.name from leasehold.group_summaries(of_queue, names, 1) s
    where s.blocked_until > moment or exists (select from json_each_text(s.counts) c where c.key <> 'failed' and c.value <> '0')
  );
  -- A minute ahead, or a retention of nothing would have the same rows looked at without end.
  update leasehold.groups set changed_at = moment + interval '1 minute' where queue = of_queue and name = any(in_use);
  with gone as (
    delete from leasehold.groups where queue = of_queue and name = any(names) and name <> all(in_use)
    returning name, suspended or probing as was_blocked
  )
  select array(select name from gone where was_blocked) into lifted;
  perform leasehold.settings_changed(of_queue, name) from unnest(lifted) name;
  return cardinality(names);
end $$;

-- The first part is the predicate of the index `groups_without_overrides`.
create or replace function leasehold.group_is_idle(g leasehold.groups, cutoff timestamptz) returns boolean
language sql immutable as $$
  select not g.paused and num_nonnulls(g.weight, g.concurrency, g.rate_limit, g.backoff) = 0 and g.changed_at < cutoff
$$;

create or replace function leasehold.idle_groups(of_queue text, moment timestamptz, most int) returns setof text
language plpgsql stable as $$
declare
  cutoff timestamptz := leasehold.retention_cutoff(of_queue, 'failed', moment);
begin
  return query
  select g.name from leasehold.groups g where g.queue = of_queue and leasehold.group_is_idle(g, cutoff)
  order by g.changed_at limit most;
end $$;

-- Forgets up to `batch` records of workers that have not claimed for an hour. Returns how many.
create or replace function leasehold.collect_workers(batch int) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  cutoff timestamptz := leasehold.now() - interval '1 hour';
  gone int;
begin
  delete from leasehold.workers where ctid = any(array(
    select ctid from leasehold.workers where seen_at < cutoff order by seen_at limit batch for update skip locked
  ));
  get diagnostics gone = row_count;
  return gone;
end $$;

-- Drops chart points that no period reaches, and the counts of queues that have been empty for a week, so
-- that a queue without settings ends as it began. Both tables hold at most a few hundred rows per queue.
create or replace function leasehold.collect_statistics() returns void
language plpgsql as $$
declare
  moment timestamptz := leasehold.now();
begin
  if not pg_try_advisory_xact_lock(leasehold.counts_lock()) then return; end if;
  delete from leasehold.activity where at < moment - make_interval(secs => step_seconds * 100);
  with gone as (
    delete from leasehold.queue_counts where jobs = 0 and changed_at < moment - interval '7 days' returning queue, state
  )
  delete from leasehold.collection_marks where (queue, state) in (select queue, state from gone);
end $$;
--> statement-breakpoint
-- src/engine/retention/delete-jobs.sql
-- Held by whoever deletes finished jobs, so that a child is never set aside for a parent that is just going.
create or replace function leasehold.collection_lock() returns bigint
language sql immutable as $$ select hashtextextended('leasehold.collection', 0) $$;

-- Those of the finished jobs that must stay even if all the others go: a job with an unfinished dependant
-- or child, and a child whose parent stays.
create or replace function leasehold.needed_jobs(ids bigint[]) returns table (id bigint, by_parent boolean)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_column
begin
  return query
  with recursive children as materialized (
    select job_id as id, parent_id from leasehold.outcomes where job_id = any(ids) and parent_id is not null
  ), needed (id, by_parent) as (
    select d.dependency_id, false from leasehold.dependencies d
    where d.dependency_id = any(ids) and (select true from leasehold.live_jobs where id = d.job_id)
    union
    select s.job_id, false from leasehold.splits s
    where s.job_id = any(ids) and (select true from leasehold.live_jobs where parent_id = s.job_id limit 1)
    union
    select c.id, true from children c
    where c.parent_id <> all(ids) and (select true from leasehold.jobs where id = c.parent_id)
    union
    select c.id, true from needed join children c on c.parent_id = needed.id
  )
  select id, bool_or(by_parent) from needed group by id;
end $$;

-- Deletes those of the finished jobs that nothing needs, with all that hangs on them. The caller holds the
-- collection lock and their `outcomes` rows, which keeps a retry out. It gives up a wait for a lock before
-- PostgreSQL looks for deadlocks, so that a user's request is never the victim.
create or replace function leasehold.delete_jobs(
  ids bigint[], out deleted bigint[], out kept_by_parent bigint[], out freed_children boolean
)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set lock_timeout = '500ms'
as $$
declare
  locked bigint[];
  needed bigint[];
  parents bigint[];
begin
  -- A job that is being created holds its dependencies' rows. Only a later statement sees those that have just been.
  locked := array(select id from leasehold.jobs where id = any(ids) for update skip locked);
  select array_agg(id), coalesce(array_agg(id) filter (where by_parent), '{}') into needed, kept_by_parent
  from leasehold.needed_jobs(locked);
  deleted := case when needed is null then locked else array(select unnest(locked) except select unnest(needed)) end;

  with gone as (delete from leasehold.outcomes where job_id = any(deleted) returning queue, state)
  insert into leasehold.count_changes (queue, from_state, jobs) select queue, state, count(*) from gone group by 1, 2;
  delete from leasehold.jobs where id = any(deleted);
  delete from leasehold.errors where job_id = any(deleted);
  delete from leasehold.progress where job_id = any(deleted);
  delete from leasehold.idempotency_keys where job_id = any(deleted);
  delete from leasehold.dependencies where job_id = any(deleted);
  delete from leasehold.dependencies where dependency_id = any(deleted);
  with gone as (delete from leasehold.splits where job_id = any(deleted) returning job_id)
  select array_agg(job_id) into parents from gone;
  freed_children := false;
  if parents is null then return; end if;

  -- Children that were set aside for these parents are due again, behind the collector's mark.
  with freed as (
    update leasehold.outcomes set retained_from = finished_at
    where job_id = any(array(select id from leasehold.jobs where parent_id = any(parents)))
      and not isfinite(retained_from)
    returning queue, state, finished_at
  )
  update leasehold.collection_marks m set mark = least(m.mark, earliest.finished_at)
  from (select queue, state, min(finished_at) as finished_at from freed group by 1, 2) earliest
  where m.queue = earliest.queue and m.state = earliest.state;
  freed_children := found;
end $$;

-- Deletes the jobs whatever their retention, as far as they are finished and nothing needs them.
create or replace function leasehold.purge_jobs(ids bigint[]) returns int
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  finished bigint[];
begin
  perform pg_advisory_xact_lock(leasehold.collection_lock());
  finished := array(select job_id from leasehold.outcomes where job_id = any(ids) for update skip locked);
  return cardinality((leasehold.delete_jobs(finished)).deleted);
end $$;
--> statement-breakpoint
-- src/engine/workers/list.sql
-- Workers by name: those on the register, and those that hold a lease, however long ago they claimed.
create or replace function leasehold.worker_page(reach text, after text, most int)
returns table (
  "workerId" text, queues text[], "lastSeenAt" timestamptz, capacity float8, running int, "jobIds" text[]
)
language sql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
  with leases as (
    select worker_id collate "C" as name, array_agg(distinct queue) as queues, max(started_at) as seen_at,
      count(*)::int as running, (array_agg(id::text order by id))[:20] as ids
    from leasehold.live_jobs
    where lease_expires_at is not null and worker_id collate "C" > after and (reach is null or queue ~ reach)
    group by 1
  ), registered as (
    select worker_id as name, array_agg(queue) as queues, max(seen_at) as seen_at,
      (array_agg(w.capacity order by seen_at desc))[1] as capacity
    from leasehold.workers w
    where worker_id > after and (reach is null or queue ~ reach)
    group by 1 order by 1 limit most
  )
  select name, array(select distinct unnest(r.queues || l.queues) order by 1), greatest(r.seen_at, l.seen_at),
    r.capacity::float8, coalesce(l.running, 0), coalesce(l.ids, '{}')
  from registered r full join leases l using (name)
  order by name limit most
$$;
--> statement-breakpoint
-- src/engine/workflows/dependants.sql
-- A required dependency of the job that failed or was cancelled, if there is one.
create or replace function leasehold.broken_dependency(p_id bigint) returns bigint
language plpgsql stable as $$
begin
  return (
    select d.dependency_id from leasehold.dependencies d
    where d.job_id = p_id and d.required
      and (select o.state from leasehold.outcomes o where o.job_id = d.dependency_id) <> 'completed'
    limit 1
  );
end $$;

-- Looks at every dependency of these jobs afresh, and cancels or releases those whose wait is over. Only
-- the settler revives jobs, so under its lock a dependency that is seen finished stays finished.
create or replace function leasehold.review_dependants(p_ids bigint[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  v_ids bigint[];
  v_doomed bigint[];
  v_causes bigint[];
  v_free bigint[];
begin
  v_ids := array(
    select id from leasehold.live_jobs where id = any(p_ids) and waiting_on = 'dependencies' order by id for update
  );
  if cardinality(v_ids) = 0 then return; end if;

  update leasehold.dependencies d set open = not open
  where job_id = any(v_ids)
    and open <> exists (select from leasehold.live_jobs l where l.id = d.dependency_id offset 0);

  select array_agg(id) filter (where cause is not null), array_agg(cause) filter (where cause is not null),
    array_agg(id) filter (
      where cause is null and not exists (select from leasehold.dependencies d where d.job_id = id and d.open offset 0)
    )
  into v_doomed, v_causes, v_free
  from (select id, leasehold.broken_dependency(id) as cause from unnest(v_ids) as id offset 0) reviewed;

  if v_doomed is not null then
    perform leasehold.blame_relatives(v_doomed, v_causes, 'dependency_failed', 'Dependency', p_at);
    perform leasehold.finish_jobs(v_doomed, 'cancelled', 'dependency', p_at);
  end if;
  if v_free is not null then
    update leasehold.live_jobs set run_at = p_at where id = any(v_free) and run_at + interval '0' < p_at;
    perform leasehold.line_up(v_free, 'waiting', p_at);
  end if;
end $$;

-- For new dependants. A dependency that finishes before it is flagged is seen by the review, and one that
-- finishes after leaves a follow-up: the row's lock allows no third way.
create or replace function leasehold.attach_dependants(p_ids bigint[], p_at timestamptz)
returns void language plpgsql volatile as $$
begin
  update leasehold.live_jobs set watched = true
  where id = any(array(select dependency_id from leasehold.dependencies where job_id = any(p_ids))) and not watched;
  perform leasehold.review_dependants(p_ids, p_at);
end $$;

-- For finished dependencies. A dependant is reviewed only when this was its last one, or dooms it, so a job
-- with many dependencies is not reviewed many times.
create or replace function leasehold.release_dependants(p_ids bigint[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  v_rows tid[];
  v_dependants bigint[];
  v_doomed boolean[];
begin
  select array_agg(edge.ctid), array_agg(edge.job_id), array_agg(edge.required and edge.state <> 'completed')
  into v_rows, v_dependants, v_doomed
  from (
    select edge.*, o.state from unnest(p_ids) as finished (id)
    cross join lateral (select state from leasehold.outcomes where job_id = finished.id offset 0) o
    cross join lateral (
      select ctid, job_id, required from leasehold.dependencies
      where dependency_id = finished.id and open = (select true) offset 0
    ) edge
    limit 1000
  ) edge;
  if v_rows is null then return; end if;

  update leasehold.dependencies set open = false where ctid = any(v_rows);
  if cardinality(v_rows) = 1000 then
    insert into leasehold.follow_ups (job_id, step)
    select id, 'release_dependants' from unnest(p_ids) as id
    where exists (select from leasehold.dependencies where dependency_id = id and open = (select true) offset 0);
  end if;

  perform leasehold.review_dependants(array(
    select distinct id from unnest(v_dependants, v_doomed) as dependant (id, doomed)
    where doomed or not exists (select from leasehold.dependencies d where d.job_id = id and d.open offset 0)
  ), p_at);
end $$;

-- For a dependency that was retried: brings back the next dependants that it had brought down.
create or replace function leasehold.revive_dependants(p_id bigint, p_after bigint, p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  v_ids bigint[] := array(
    select job_id from leasehold.dependencies where dependency_id = p_id and job_id + 0 > p_after
    order by job_id + 0 limit 500
  );
begin
  perform leasehold.revive_jobs(array(
    select o.job_id from leasehold.outcomes o
    where o.job_id = any(v_ids) and o.ending = 'dependency'
      and (select p.state from leasehold.outcomes p where p.job_id = o.parent_id) is distinct from 'cancelled'
  ), 'dependency', p_at);
  perform leasehold.resume_later(p_id, 'revive_dependants', v_ids);
end $$;
--> statement-breakpoint
-- src/engine/workflows/follow-ups.sql
-- Notes what the settler must do about the relatives of jobs that have finished. False if nothing.
create or replace function leasehold.leave_follow_ups(p_jobs leasehold.live_jobs[], p_state text)
returns boolean language plpgsql volatile as $$
begin
  insert into leasehold.follow_ups (job_id, step)
  select id, 'release_dependants' from unnest(p_jobs) where watched
  union all select distinct parent_id, 'finish_parent' from unnest(p_jobs) where parent_id is not null
  union all select id, 'cancel_children' from unnest(p_jobs)
    where p_state = 'cancelled' and waiting_on in ('children', 'retries');
  return found;
end $$;

-- A step takes 500 relatives at a time. If it got that many, the rest go to the back of the list.
create or replace function leasehold.resume_later(p_id bigint, p_step text, p_relatives bigint[])
returns boolean language plpgsql volatile as $$
begin
  insert into leasehold.follow_ups (job_id, step, after)
  select p_id, p_step, p_relatives[500] where cardinality(p_relatives) = 500;
  return found;
end $$;

-- Records, as their latest error, which relative brought these locked jobs down.
create or replace function leasehold.blame_relatives(
  p_ids bigint[], p_causes bigint[], p_code text, p_relation text, p_at timestamptz
) returns void language plpgsql volatile as $$
begin
  with blamed as (
    update leasehold.live_jobs set error_code = p_code where id = any(p_ids)
    returning id, attempt, p_causes[width_bucket(id, (select p_ids))] as cause
  )
  insert into leasehold.errors (job_id, number, at, attempt, message, code)
  select id, nextval('leasehold.numbers'), p_at, attempt, format('%s %s did not complete.', p_relation, cause), p_code
  from blamed;
end $$;
--> statement-breakpoint
-- src/engine/workflows/link-dependencies.sql
-- Records what new jobs wait for. They are born waiting, and the settler works out the rest, so that an
-- enqueue never locks a job that a worker may be finishing. The arrays are those of `add_jobs`.
create or replace function leasehold.link_dependencies(
  p_specs json, p_ids bigint[], p_same bigint[], p_follows bigint[], p_parent_id bigint
) returns void language plpgsql volatile as $$
declare
  fault record;
begin
  with new as materialized (
    select n, p_ids[n] as id, depends_on, after, reach, on_dependency_failure is distinct from 'run' as required
    from leasehold.new_jobs(p_specs)
    where p_same[n] is null and (depends_on is not null or after is not null or p_follows[n] is not null)
  ), named as materialized (
    select new.n, new.id, new.required, target.id as dependency_id, dependency.id is not null as known,
      dependency.parent_id
    from new
    cross join lateral (
      select unnest(depends_on) as id union select coalesce(p_same[item], p_ids[item]) from unnest(after) as item
    ) target
    -- The lock keeps retention from collecting the dependency before it can see this edge.
    left join lateral (
      select j.id, j.parent_id from leasehold.jobs j
      where j.id = target.id and (new.reach is null or j.queue ~ new.reach) for key share
    ) dependency on true
  ), linked as (
    insert into leasehold.dependencies (job_id, dependency_id, required, open)
    select id, dependency_id, bool_or(required), true from (
      select id, dependency_id, required from named
      union all select id, p_follows[n], false from new where p_follows[n] is not null
    ) edges group by id, dependency_id
  ), left_to_do as (
    insert into leasehold.follow_ups (job_id, step) select id, 'attach' from new
  )
  select n, dependency_id, known into fault from named
  where not known or (
    p_parent_id is not null and p_follows[n] is null and parent_id is distinct from p_parent_id
    and exists (select from leasehold.live_jobs l where l.id = dependency_id offset 0)
  )
  order by n limit 1;

  -- `#n` stands for the item's name, which only the caller knows.
  if not fault.known then
    raise exception using errcode = 'LH400', message = format(
      '#%s.dependsOn names job %s, which does not exist or is no longer kept.', fault.n, fault.dependency_id
    );
  elsif fault.known then
    raise exception using errcode = 'LH400', message = format(
      '#%s.dependsOn or dependsOnRefs leads to job %s, which is unfinished and not a sibling. '
      'A child may depend only on its siblings and on finished jobs.', fault.n, fault.dependency_id
    );
  end if;
end $$;
--> statement-breakpoint
-- src/engine/workflows/parents.sql
-- Finishes those of these parents that have no unfinished child left.
create or replace function leasehold.finish_parents(p_ids bigint[], p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  v_completed bigint[];
  v_failed bigint[];
  v_causes bigint[];
begin
  select array_agg(id) filter (where cause is null), array_agg(id) filter (where cause is not null),
    array_agg(cause) filter (where cause is not null)
  into v_completed, v_failed, v_causes
  from (
    select p.id, (
      select o.job_id from leasehold.outcomes o where o.parent_id = p.id and o.state <> 'completed' limit 1
    ) as cause
    from leasehold.live_jobs p
    where p.id = any(p_ids) and p.waiting_on = 'children'
      -- From the youngest, which tend to finish last, so as not to walk over the dead entries of the rest.
      and (
        select c.id from leasehold.live_jobs c where c.parent_id between p.id and p.id
        order by c.parent_id desc, c.id desc limit 1
      ) is null
    order by p.id for update
  ) done;

  if v_completed is not null then perform leasehold.finish_jobs(v_completed, 'completed', 'children', p_at); end if;
  if v_failed is not null then
    perform leasehold.blame_relatives(v_failed, v_causes, 'child_failed', 'Child', p_at);
    perform leasehold.finish_jobs(v_failed, 'failed', 'children', p_at);
  end if;
end $$;

create or replace function leasehold.cancel_children(p_id bigint, p_after bigint)
returns void language plpgsql volatile as $$
declare
  v_ids bigint[];
begin
  -- The parent may have been retried since.
  if exists (select from leasehold.live_jobs where id = p_id) then return; end if;
  v_ids := array(
    select id from leasehold.live_jobs where (parent_id, id) > (p_id, p_after) and parent_id <= p_id
    order by parent_id, id limit 500
  );
  perform leasehold.cancel_jobs(v_ids, 'parent');
  perform leasehold.resume_later(p_id, 'cancel_children', v_ids);
end $$;

-- For a retried parent, which cannot finish until this has gone through all its children.
create or replace function leasehold.retry_children(p_id bigint, p_after bigint, p_at timestamptz)
returns void language plpgsql volatile as $$
declare
  v_ids bigint[];
begin
  perform from leasehold.live_jobs where id = p_id and waiting_on = 'retries' for update;
  if not found then return; end if;
  v_ids := array(
    select id from leasehold.jobs where (parent_id, id) > (p_id, p_after) and parent_id <= p_id
    order by parent_id, id limit 500
  );

  update leasehold.live_jobs set cancel_requested = false where id = any(v_ids) and cancel_requested;
  -- Later siblings that these depend on come back with them, or would be taken for finished.
  perform leasehold.revive_jobs(array(
    with recursive due (id) as (
      select unnest(v_ids)
      union
      select later.dependency_id from due cross join lateral (
        select d.dependency_id from leasehold.dependencies d
        where d.job_id = due.id and d.dependency_id + 0 > v_ids[500]
          and (select o.parent_id from leasehold.outcomes o where o.job_id = d.dependency_id) = p_id
        offset 0
      ) later
    )
    select id from due
  ), 'parent', p_at);
  if leasehold.resume_later(p_id, 'retry_children', v_ids) then return; end if;

  update leasehold.live_jobs set waiting_on = 'children' where id = p_id;
  insert into leasehold.follow_ups (job_id, step) values (p_id, 'finish_parent');
end $$;

-- For the parents of retried children. A cancelled parent was not brought down by its child, and stays.
create or replace function leasehold.revive_parents(p_ids bigint[], p_at timestamptz)
returns void language plpgsql volatile as $$
begin
  perform leasehold.revive_jobs(
    array(select job_id from leasehold.outcomes where job_id = any(p_ids) and ending = 'children'), 'child', p_at
  );
end $$;

-- A failed ancestor that a retry of this job would revive, but whose unique key has gone to another job.
create or replace function leasehold.displaced_ancestor(p_id bigint) returns bigint
language plpgsql stable as $$
declare
  job record;
  v_id bigint := (select parent_id from leasehold.outcomes where job_id = p_id);
begin
  while v_id is not null loop
    select j.queue, j.unique_key, j.unique_until, j.parent_id into job from leasehold.jobs j
    where j.id = v_id and (select o.state from leasehold.outcomes o where o.job_id = v_id) = 'failed';
    exit when not found;
    if job.unique_until is distinct from 'started'
      and exists (select from leasehold.unique_keys k where k.queue = job.queue and k.key = job.unique_key)
    then
      return v_id;
    end if;
    v_id := job.parent_id;
  end loop;
  return null;
end $$;
--> statement-breakpoint
-- src/engine/workflows/settle.sql
-- One transaction at a time changes jobs on their relatives' account, which is what rules out the races
-- between siblings that finish together, and between a retry and a release.
create or replace function leasehold.lock_settler() returns void
language sql volatile as $$ select pg_advisory_xact_lock(1279787011, 0) $$;

-- Works through the follow-ups, oldest first, for a short while. None is left from before transaction
-- `p_from`; the `next_from` returned says the same for the next call, which then skips the dead rows.
create or replace function leasehold.settle(p_from xid8, out worked boolean, out more boolean, out next_from xid8)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '500ms'
as $$
declare
  v_until timestamptz;
  v_at timestamptz;
  v_horizon xid8 := pg_snapshot_xmin(pg_current_snapshot());
  v_xid xid8 := case when p_from <= v_horizon then p_from else '0' end;
  v_id bigint := 0;
  v_rows tid[];
  v_taken leasehold.follow_ups[];
  batch record;
  step leasehold.follow_ups;
begin
  worked := exists (select from leasehold.follow_ups where xid >= v_xid);
  more := false;
  next_from := v_horizon;
  if not worked then return; end if;
  perform leasehold.lock_settler();
  v_until := clock_timestamp() + interval '25 milliseconds';

  loop
    -- Steps that go through a job's relatives are taken one at a time, and the others in batches.
    v_taken := array(
      select f from leasehold.follow_ups f where (xid, id) > (v_xid, v_id) order by xid, id limit 200
    );
    exit when cardinality(v_taken) = 0;
    more := clock_timestamp() > v_until;
    exit when more;
    v_at := leasehold.now();

    for n in 1 .. cardinality(v_taken) loop
      step := v_taken[n];
      case step.step
        when 'cancel_children' then perform leasehold.cancel_children(step.job_id, step.after);
        when 'retry_children' then perform leasehold.retry_children(step.job_id, step.after, v_at);
        when 'revive_dependants' then perform leasehold.revive_dependants(step.job_id, step.after, v_at);
        else continue;
      end case;
      if clock_timestamp() > v_until then
        v_taken := v_taken[1:n];
        exit;
      end if;
    end loop;

    for batch in select f.step, array_agg(distinct f.job_id) as ids from unnest(v_taken) f group by f.step loop
      case batch.step
        when 'attach' then perform leasehold.attach_dependants(batch.ids, v_at);
        when 'release_dependants' then perform leasehold.release_dependants(batch.ids, v_at);
        when 'finish_parent' then perform leasehold.finish_parents(batch.ids, v_at);
        when 'revive_parent' then perform leasehold.revive_parents(batch.ids, v_at);
        else null;
      end case;
    end loop;

    v_rows := array(
      select (select f.ctid from leasehold.follow_ups f where f.xid = taken.xid and f.id = taken.id)
      from unnest(v_taken) taken
    );
    delete from leasehold.follow_ups where ctid = any(v_rows);
    step := v_taken[cardinality(v_taken)];
    -- What these steps left is ours, and may sort before a follow-up that was committed meanwhile.
    if step.xid > pg_current_xact_id() then
      v_xid := pg_current_xact_id();
      v_id := 0;
    else
      v_xid := step.xid;
      v_id := step.id;
    end if;
  end loop;

  if more then next_from := least(v_horizon::text::bigint, v_xid::text::bigint)::text::xid8; end if;
end $$;
--> statement-breakpoint
-- src/engine/workflows/split.sql
-- Completions with children, each with its own specs and payloads. A repeat has no `seconds`, and a refused
-- call has no row.
create or replace function leasehold.split_jobs(
  p_ids bigint[], p_tokens uuid[], p_reaches text[], p_results text[], p_specs text[], p_payloads text[]
) returns table (id bigint, state text, queue text, seconds float8, related boolean, children json)
language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set lock_timeout = '1s'
as $$
#variable_conflict use_column
declare
  v_at timestamptz := leasehold.now();
  v_parents leasehold.live_jobs[];
  parent leasehold.live_jobs;
  v_children bigint[];
begin
  for n in 1 .. cardinality(p_ids) loop
    id := p_ids[n];
    select * into parent from leasehold.live_jobs l
    where l.id = p_ids[n] and leasehold.holds_lease(l.state, l.lease_token, l.queue, p_tokens[n], p_reaches[n])
    for update;
    if not found then
      return query
      select p_ids[n], earlier.state, null::text, null::float8, false, earlier.children
      from leasehold.earlier_completion(p_ids[n], p_tokens[n], p_reaches[n]) earlier;
      continue;
    end if;

    select json_agg(json_build_object('id', added.id::text, 'duplicate', added.duplicate)) into children
    from leasehold.add_jobs(p_specs[n]::json, p_payloads[n], parent.id) added;
    v_children := array(select c.id from leasehold.live_jobs c where c.parent_id = parent.id);
    insert into leasehold.splits (job_id, lease_token, child_count, answer, result)
    values (parent.id, parent.lease_token, cardinality(v_children), children, p_results[n]);

    queue := parent.queue;
    seconds := date_part('epoch', v_at - parent.started_at);
    related := parent.cancel_requested or cardinality(v_children) = 0;
    if cardinality(v_children) = 0 then
      state := 'completed';
      perform leasehold.finish_jobs(array[parent.id], state, 'complete', v_at);
    elsif parent.cancel_requested then
      state := 'cancelled';
      perform leasehold.cancel_jobs(v_children, 'parent');
      perform leasehold.finish_jobs(array[parent.id], state, 'complete', v_at);
    else
      state := 'waiting';
      v_parents := v_parents || parent;
    end if;
    return next;
  end loop;
  if v_parents is null then return; end if;

  update leasehold.live_jobs set
    state = 'waiting', waiting_on = 'children', in_line = false, position = abs(position), slot = null,
    lease_token = null, lease_expires_at = null, lease_seconds = null, worker_id = null, claim_key = null
  where id = any(array(select p.id from unnest(v_parents) p));
  insert into leasehold.count_changes (queue, from_state, to_state, jobs, seconds, ending)
  select p.queue, 'running', 'waiting', count(*), sum(date_part('epoch', v_at - p.started_at)), 'complete'
  from unnest(v_parents) p group by p.queue;
  perform leasehold.announce_room(v_parents);
  perform leasehold.record_successes(v_parents, v_at);
end $$;
--> statement-breakpoint
-- src/policy/group-backoff.sql
-- Whether a `groupBackoff` rule can ever hold a group back.
create or replace function leasehold.backs_off(rule jsonb) returns boolean
language sql immutable as $$
  select coalesce(rule->>'strategy', 'none') <> 'none' or rule->>'suspendAfterFailures' is not null
$$;

-- A group's latest outcomes with more added: `x` is a failure and `.` a success. Successes before the
-- first failure are dropped, so that a healthy group has nothing to remember.
create or replace function leasehold.recent_outcomes(rule jsonb, recent text, added text) returns text
language sql immutable as $$
  select ltrim(right(recent || added, coalesce((rule->'failureRate'->>'window')::integer, 0)), '.')
$$;

-- What a failure brings a group: a wait, if any, and whether it is suspended. The wait grows with each
-- failure past whichever threshold is the further exceeded, that of the run or that of the window.
create or replace function leasehold.group_backoff(rule jsonb, failures integer, recent text)
returns table (wait_seconds float8, suspend boolean)
language sql immutable as $$
  select
    case when excess > 0 and coalesce(rule->>'strategy', 'none') <> 'none' then least(
      coalesce((rule->>'maxSeconds')::float8, 3600),
      leasehold.nth_wait(rule->>'strategy', coalesce((rule->>'baseSeconds')::float8, 10), excess)
    ) end,
    coalesce(failures >= (rule->>'suspendAfterFailures')::integer, false)
  from (
    select 1 + greatest(
      failures - coalesce((rule->>'afterFailures')::integer, 1),
      length(replace(recent, '.', ''))
        - ceil((rule->'failureRate'->>'threshold')::numeric * (rule->'failureRate'->>'window')::integer)::integer
    ) as excess
  ) counted
$$;
--> statement-breakpoint
-- src/policy/retry-delay.sql
-- The n-th wait of a strategy. The exponent is capped, far beyond any ceiling, so that it cannot overflow.
create or replace function leasehold.nth_wait(strategy text, base float8, n integer) returns float8
language sql immutable as $$
  select base * case strategy when 'fixed' then 1 when 'linear' then n else power(2::float8, least(n - 1, 100)) end
$$;

-- Seconds to wait after a failed attempt. `chance` is a random number from 0 to 1. The policy's
-- numbers are rounded, because a product too small for a float is an error.
create or replace function leasehold.retry_delay(policy jsonb, attempt integer, chance float8) returns float8
language sql immutable as $$
  select least(
    coalesce((policy->>'maxSeconds')::float8, 3600),
    leasehold.nth_wait(
      coalesce(policy->>'strategy', 'exponential'),
      coalesce(round((policy->>'baseSeconds')::numeric, 9)::float8, 2), attempt
    ) * (1 + coalesce(round((policy->>'jitter')::numeric, 9)::float8, 0.2) * (2 * chance - 1))
  )
$$;
--> statement-breakpoint
-- src/engine/jobs/sql-enqueue/privileges.sql
-- Runs after every other function has been made. Any role may name things in the schema, and may use none
-- of them until it is granted `enqueue(text, text, text)`. Were USAGE the grant instead, every member of
-- pg_read_all_data could enqueue.
grant usage on schema leasehold to public;
revoke execute on all functions in schema leasehold from public;
grant execute on function
  leasehold.enqueue(text, anycompatible, text),
  leasehold.enqueue(text, anycompatible, json),
  leasehold.enqueue(text, anycompatible, jsonb)
to public;
