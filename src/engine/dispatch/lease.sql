-- The quick way to lease jobs of one queue and priority to claims that take any job. An instance has planned the
-- steps from the lanes that it knows: step n asks for up to `p_wants[n]` jobs of `p_groups[n]`, from `p_floors[n]`
-- on. The plan is only a hint, since limits and readiness are checked here. lease.ts explains the other arguments.
--
-- Beside the jobs it gives what it found out, for the instance's next plan. If the queue's limits refuse the
-- plan, that is only `room` and `until`.
create function leasehold.lease_jobs(
  p_queue text, p_slot_floor bigint,
  p_priorities smallint[], p_groups text[], p_floors bigint[], p_wants integer[], p_whole boolean,
  p_total integer, p_owners integer[], p_bytes_held integer, p_bytes_allowed integer, p_token_bytes bytea,
  p_workers text[] default null, p_lease_seconds float8[] default null, p_claim_keys uuid[] default null,
  out room integer, out until float8, out floors bigint[], out gates leasehold.gates,
  out slot_floor bigint, out default_seconds float8, out steps integer[], out cut boolean, out jobs leasehold.leased_jobs
) language plpgsql volatile
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
set enable_hashjoin = off set enable_mergejoin = off set lock_timeout = '250ms'
as $$
declare
  q leasehold.queues := leasehold.lock_for_claim(p_queue);
  v_at timestamptz := leasehold.now();
  v_slot bigint;
  picked record;
  v_rows tid[];
  v_groups text[];
begin
  slot_floor := p_slot_floor;
  default_seconds := leasehold.default_lease_seconds(q);
  if q.limited then
    v_slot := nextval('leasehold.numbers');
    slot_floor := coalesce(leasehold.lowest_slot(p_queue, p_slot_floor), v_slot);
  end if;
  if q.limited or q.paused or q.held_until > v_at then
    select gate.room, date_part('epoch', gate.until) * 1000 into room, until
    from leasehold.queue_gate(q, v_at, slot_floor) gate;
    if room = 0 or (p_whole and room < p_total) then
      slot_floor := p_slot_floor;
      return;
    end if;
  end if;
  -- Jobs without a group have no group limits, but they can be held.
  if p_groups <> array[''] or exists (select from leasehold.groups where queue = p_queue and name = '') then
    gates := leasehold.lane_gates(q, p_priorities, p_groups, p_floors, v_at, slot_floor);
  end if;

  picked := leasehold.pick_jobs(
    p_queue, p_priorities => p_priorities, p_groups => p_groups, p_floors => p_floors,
    p_wants => p_wants, p_rooms => gates.rooms, p_heads => gates.heads, p_total => least(p_total, room)
  );
  v_rows := picked.ctids;
  cut := coalesce(p_bytes_held + picked.bytes > p_bytes_allowed, false);
  if cut then v_rows := leasehold.jobs_that_fit(v_rows, p_bytes_held, p_bytes_allowed); end if;
  steps := picked.steps[:cardinality(v_rows)];

  if cardinality(v_rows) > 0 then
    if q.limited then v_groups := array(select p_groups[step] from unnest(steps) as step); end if;
    jobs := leasehold.start_jobs(
      q, p_rows => v_rows, p_owners => p_owners, p_groups => v_groups, p_frees_keys => picked.frees_keys,
      p_slot => v_slot, p_token_bytes => p_token_bytes,
      p_workers => p_workers, p_lease_seconds => p_lease_seconds, p_claim_keys => p_claim_keys
    );
  end if;
  floors := leasehold.lane_floors(p_queue, p_priorities, p_groups, p_floors);
end $$;
