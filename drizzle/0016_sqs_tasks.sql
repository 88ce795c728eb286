CREATE TABLE "leasehold"."sqs_tasks" (
	"id" bigint PRIMARY KEY NOT NULL,
	"started_at" timestamp with time zone NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"reached" bigint DEFAULT 0 NOT NULL,
	"moved" bigint DEFAULT 0 NOT NULL,
	"to_move" bigint,
	"passed_over" boolean DEFAULT false NOT NULL,
	"queue" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"terms" jsonb,
	"failure" text
);
--> statement-breakpoint
CREATE INDEX "sqs_tasks_by_queue" ON "leasehold"."sqs_tasks" USING btree ("queue","id");
--> statement-breakpoint
CREATE INDEX "sqs_tasks_due" ON "leasehold"."sqs_tasks" USING btree ("due_at");
--> statement-breakpoint
CREATE UNIQUE INDEX "sqs_tasks_one_move" ON "leasehold"."sqs_tasks" USING btree ("queue") WHERE kind = 'move' and status = 'RUNNING';
