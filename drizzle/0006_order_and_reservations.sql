ALTER TABLE "leasehold"."live_jobs" ADD COLUMN "scheduled_position" bigint;
--> statement-breakpoint
ALTER TABLE "leasehold"."reservations" ADD COLUMN "term_ends_at" timestamp with time zone;
--> statement-breakpoint
ALTER TABLE "leasehold"."reservations" ADD COLUMN "term_seconds" double precision;
--> statement-breakpoint
ALTER TABLE "leasehold"."reservations" ADD COLUMN "least_in_use" bigint;
--> statement-breakpoint
CREATE INDEX CONCURRENTLY "live_jobs_delayed_in_group" ON "leasehold"."live_jobs" USING btree ("queue","group_name","run_at",coalesce(scheduled_position, position)) WHERE group_name <> '' and position > 0 and (state = 'scheduled' or (state = 'ready' and scheduled_position is not null));
--> statement-breakpoint
CREATE INDEX CONCURRENTLY "reservations_by_worker" ON "leasehold"."reservations" USING btree ("worker_id");
