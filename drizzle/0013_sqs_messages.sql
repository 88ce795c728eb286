-- Safe: it rewrites a table of one row, and no release selects all of its columns.
ALTER TABLE "leasehold"."service" ADD COLUMN "installation" uuid DEFAULT gen_random_uuid() NOT NULL;
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "moved_from" text collate "C";
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "first_started_at" timestamp with time zone;
--> statement-breakpoint
ALTER TABLE "leasehold"."queues" ADD COLUMN "sqs" jsonb;
