ALTER TABLE "leasehold"."jobs" ADD COLUMN "attempts_replaced" integer;
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "lost_dependency" bigint;
--> statement-breakpoint
ALTER TABLE "leasehold"."unique_keys" ADD COLUMN "taken_from" bigint;
--> statement-breakpoint
-- Earlier builds take a key over without checking who has it by then. They rely on the holder's row in `live_jobs`,
-- which later builds leave alone. So this makes one that has lost such a race try again, where it would otherwise
-- give a running job two successors. Later builds set `taken_from` themselves, and do not come here.
-- Safe: a new function, which only the trigger below calls.
create function leasehold.check_earlier_takeover() returns trigger
language plpgsql as $$
begin
  -- An earlier build has just cleared this column for the job that it takes for the holder.
  if (select unique_key from leasehold.live_jobs where id = old.job_id) is not null then
    raise serialization_failure using message = 'Another job has taken the unique key over.';
  end if;
  new.taken_from := old.job_id;
  return new;
end $$;
revoke execute on function leasehold.check_earlier_takeover() from public;
--> statement-breakpoint
-- Safe: it reads no rows, and every release repeats an enqueue after a serialization failure.
create trigger earlier_takeover before update on leasehold.unique_keys for each row
when (new.taken_from is not distinct from old.taken_from) execute function leasehold.check_earlier_takeover();
