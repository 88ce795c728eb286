-- Adding it with its random default would rewrite the table, which calls that are under way would then find empty.
-- Safe: the table has one row, and no release selects all of its columns.
ALTER TABLE "leasehold"."service" ADD COLUMN "installation" uuid DEFAULT '00000000-0000-0000-0000-000000000000' NOT NULL;
ALTER TABLE "leasehold"."service" ALTER COLUMN "installation" SET DEFAULT gen_random_uuid();
UPDATE "leasehold"."service" SET "installation" = DEFAULT;
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "moved_from" text collate "C";
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "first_started_at" timestamp with time zone;
--> statement-breakpoint
ALTER TABLE "leasehold"."queues" ADD COLUMN "sqs" jsonb;
