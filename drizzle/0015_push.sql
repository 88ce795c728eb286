CREATE TABLE "leasehold"."push_salts" (
	"queue" text collate "C" PRIMARY KEY NOT NULL,
	"salt" uuid DEFAULT gen_random_uuid() NOT NULL,
	"former_salt" uuid,
	"former_until" timestamp with time zone
);
--> statement-breakpoint
ALTER TABLE "leasehold"."jobs" ADD COLUMN "revision" integer;
--> statement-breakpoint
ALTER TABLE "leasehold"."queues" ADD COLUMN "push" jsonb;
--> statement-breakpoint
CREATE INDEX CONCURRENTLY "queues_with_push" ON "leasehold"."queues" USING btree ("name") WHERE push is not null;
