CREATE SEQUENCE "leasehold"."numbers" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE TABLE "leasehold"."count_changes" (
	"xid" "xid8" DEFAULT pg_current_xact_id() NOT NULL,
	"seconds" double precision,
	"jobs" integer NOT NULL,
	"queue" text collate "C" NOT NULL,
	"from_state" text,
	"to_state" text,
	"ending" text
);
--> statement-breakpoint
CREATE TABLE "leasehold"."news" (
	"xid" "xid8" DEFAULT pg_current_xact_id() NOT NULL,
	"queue" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	"items" json
);
--> statement-breakpoint
CREATE TABLE "leasehold"."service" (
	"only_row" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"seen_at" timestamp with time zone,
	"max_payload_bytes" integer DEFAULT 1048576 NOT NULL,
	CONSTRAINT "service_has_one_row" CHECK (only_row)
);
--> statement-breakpoint
CREATE TABLE "leasehold"."activity" (
	"at" timestamp with time zone NOT NULL,
	"enqueued" bigint NOT NULL,
	"started" bigint NOT NULL,
	"ended" bigint NOT NULL,
	"retried" bigint NOT NULL,
	"completed" bigint NOT NULL,
	"failed" bigint NOT NULL,
	"cancelled" bigint NOT NULL,
	"waited_seconds" double precision NOT NULL,
	"ran_seconds" double precision NOT NULL,
	"step_seconds" integer NOT NULL,
	"queue" text collate "C" NOT NULL,
	CONSTRAINT "activity_queue_step_seconds_at_pk" PRIMARY KEY("queue","step_seconds","at")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."api_keys" (
	"id" bigint PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"name" text NOT NULL,
	"hash" text NOT NULL,
	"scopes" text[] NOT NULL,
	"queues" text[]
);
--> statement-breakpoint
CREATE TABLE "leasehold"."collection_marks" (
	"mark" timestamp with time zone NOT NULL,
	"swept_at" timestamp with time zone NOT NULL,
	"queue" text collate "C" NOT NULL,
	"state" text collate "C" NOT NULL,
	CONSTRAINT "collection_marks_queue_state_pk" PRIMARY KEY("queue","state")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."count_horizon" (
	"only_row" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"from_xid" "xid8" NOT NULL,
	"open_xids" "xid8"[] NOT NULL,
	"written_by" "xid8" NOT NULL,
	CONSTRAINT "count_horizon_has_one_row" CHECK (only_row)
);
--> statement-breakpoint
CREATE TABLE "leasehold"."dependencies" (
	"job_id" bigint NOT NULL,
	"dependency_id" bigint NOT NULL,
	"required" boolean NOT NULL,
	"open" boolean NOT NULL,
	CONSTRAINT "dependencies_job_id_dependency_id_pk" PRIMARY KEY("job_id","dependency_id")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."errors" (
	"job_id" bigint NOT NULL,
	"number" bigint NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"attempt" integer NOT NULL,
	"message" text NOT NULL,
	"code" text,
	"stack" text,
	"worker_id" text,
	"lease_token" uuid,
	"next_state" text,
	"next_run_at" timestamp with time zone,
	CONSTRAINT "errors_job_id_number_pk" PRIMARY KEY("job_id","number")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."follow_ups" (
	"xid" "xid8" DEFAULT pg_current_xact_id() NOT NULL,
	"id" bigint DEFAULT nextval('leasehold.numbers') NOT NULL,
	"job_id" bigint NOT NULL,
	"after" bigint DEFAULT 0 NOT NULL,
	"step" text NOT NULL,
	CONSTRAINT "follow_ups_xid_id_pk" PRIMARY KEY("xid","id")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."groups" (
	"queue" text collate "C" NOT NULL,
	"name" text collate "C" NOT NULL,
	"changed_at" timestamp with time zone NOT NULL,
	"weight" integer,
	"concurrency" integer,
	"rate_limit" jsonb,
	"backoff" jsonb,
	"paused" boolean DEFAULT false NOT NULL,
	"held_until" timestamp with time zone,
	"version" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"recent" text DEFAULT '' NOT NULL,
	"blocked_until" timestamp with time zone,
	"probing" boolean DEFAULT false NOT NULL,
	"suspended" boolean DEFAULT false NOT NULL,
	CONSTRAINT "groups_queue_name_pk" PRIMARY KEY("queue","name")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."idempotency_keys" (
	"job_id" bigint NOT NULL,
	"queue" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	CONSTRAINT "idempotency_keys_queue_key_pk" PRIMARY KEY("queue","key")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."jobs" (
	"id" bigint PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"cost" bigint NOT NULL,
	"max_attempts" integer NOT NULL,
	"priority" smallint NOT NULL,
	"queue" text collate "C" NOT NULL,
	"group_name" text collate "C" NOT NULL,
	"type" text,
	"payload" text,
	"metadata" text,
	"retry" jsonb,
	"timeout_seconds" double precision,
	"group_version" text,
	"idempotency_key" text,
	"unique_key" text collate "C",
	"unique_until" text,
	"on_duplicate" text,
	"on_dependency_failure" text,
	"ref" text,
	"parent_id" bigint,
	"schedule" text collate "C",
	"run_id" bigint
);
--> statement-breakpoint
CREATE TABLE "leasehold"."live_jobs" (
	"id" bigint PRIMARY KEY NOT NULL,
	"position" bigint NOT NULL,
	"run_at" timestamp with time zone NOT NULL,
	"cost" bigint NOT NULL,
	"attempt" integer DEFAULT 0 NOT NULL,
	"max_attempts" integer NOT NULL,
	"input_bytes" integer NOT NULL,
	"priority" smallint NOT NULL,
	"cancel_requested" boolean DEFAULT false NOT NULL,
	"watched" boolean DEFAULT false NOT NULL,
	"in_line" boolean DEFAULT false NOT NULL,
	"state" text collate "C" NOT NULL,
	"queue" text collate "C" NOT NULL,
	"group_name" text collate "C" NOT NULL,
	"type" text,
	"waiting_on" text,
	"timeout_seconds" double precision,
	"started_at" timestamp with time zone,
	"lease_expires_at" timestamp with time zone,
	"lease_seconds" double precision,
	"lease_token" uuid,
	"worker_id" text,
	"claim_key" uuid,
	"claim_repeated" boolean,
	"slot" bigint,
	"checkpoint_bytes" integer,
	"expired_before" boolean,
	"error_code" text,
	"passed_over_at" timestamp with time zone,
	"unique_key" text collate "C",
	"unique_until" text,
	"parent_id" bigint,
	"schedule" text collate "C",
	CONSTRAINT "live_jobs_leased_while_running" CHECK ((state = 'running') = (lease_expires_at is not null)),
	CONSTRAINT "live_jobs_waits_for_something" CHECK ((state = 'waiting') = (waiting_on is not null))
);
--> statement-breakpoint
CREATE TABLE "leasehold"."outcomes" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"run_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone NOT NULL,
	"retained_from" timestamp with time zone NOT NULL,
	"started_at" timestamp with time zone,
	"attempt" integer NOT NULL,
	"max_attempts" integer NOT NULL,
	"lease_token" uuid,
	"cancel_requested" boolean NOT NULL,
	"state" text collate "C" NOT NULL,
	"ending" text NOT NULL,
	"queue" text collate "C" NOT NULL,
	"group_name" text collate "C" NOT NULL,
	"type" text,
	"error_code" text,
	"parent_id" bigint,
	"result" text
);
--> statement-breakpoint
CREATE TABLE "leasehold"."progress" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"progress" text,
	"checkpoint" text
);
--> statement-breakpoint
CREATE TABLE "leasehold"."queue_counts" (
	"jobs" bigint NOT NULL,
	"changed_at" timestamp with time zone NOT NULL,
	"queue" text collate "C" NOT NULL,
	"state" text collate "C" NOT NULL,
	CONSTRAINT "queue_counts_queue_state_pk" PRIMARY KEY("queue","state")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."queues" (
	"name" text collate "C" PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"paused" boolean DEFAULT false NOT NULL,
	"held_until" timestamp with time zone,
	"limited" boolean DEFAULT false NOT NULL,
	"concurrency" integer,
	"rate_limit" jsonb,
	"group_concurrency" integer,
	"group_rate_limit" jsonb,
	"group_ordered" boolean DEFAULT false NOT NULL,
	"lined_up" boolean DEFAULT false NOT NULL,
	"group_backoff" jsonb,
	"max_pass_over_seconds" double precision,
	"defaults" jsonb,
	"retention" jsonb
);
--> statement-breakpoint
CREATE TABLE "leasehold"."rebuilds" (
	"index_name" text PRIMARY KEY NOT NULL,
	"started_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "leasehold"."reservations" (
	"queue" text collate "C" PRIMARY KEY NOT NULL,
	"job_id" bigint NOT NULL,
	"worker_id" text NOT NULL,
	"until" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "leasehold"."schedules" (
	"name" text collate "C" PRIMARY KEY NOT NULL,
	"cron" text,
	"every_seconds" double precision,
	"timezone" text NOT NULL,
	"queue" text collate "C" NOT NULL,
	"job" text NOT NULL,
	"payload" text,
	"overlap" text NOT NULL,
	"catch_up" text NOT NULL,
	"paused" boolean NOT NULL,
	"next_run_at" timestamp with time zone,
	"last_job_id" bigint,
	"skipped_runs" bigint DEFAULT 0 NOT NULL,
	"last_error" text,
	"last_error_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "leasehold"."splits" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"lease_token" uuid NOT NULL,
	"child_count" integer NOT NULL,
	"answer" json NOT NULL,
	"result" text
);
--> statement-breakpoint
CREATE TABLE "leasehold"."starts" (
	"at" timestamp with time zone NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"before" bigint NOT NULL,
	"count" integer NOT NULL,
	"queue" text collate "C" NOT NULL,
	"group_name" text collate "C" NOT NULL,
	CONSTRAINT "starts_queue_group_name_at_pk" PRIMARY KEY("queue","group_name","at")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."unique_keys" (
	"job_id" bigint NOT NULL,
	"queue" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	CONSTRAINT "unique_keys_queue_key_pk" PRIMARY KEY("queue","key")
);
--> statement-breakpoint
CREATE TABLE "leasehold"."workers" (
	"seen_at" timestamp with time zone NOT NULL,
	"capacity" bigint,
	"max_cost" bigint,
	"worker_id" text collate "C" NOT NULL,
	"queue" text collate "C" NOT NULL,
	CONSTRAINT "workers_worker_id_queue_pk" PRIMARY KEY("worker_id","queue")
);
--> statement-breakpoint
CREATE INDEX "count_changes_by_xid" ON "leasehold"."count_changes" USING btree ("xid");--> statement-breakpoint
CREATE INDEX "news_by_xid" ON "leasehold"."news" USING btree ("xid");--> statement-breakpoint
CREATE INDEX "dependencies_by_dependency" ON "leasehold"."dependencies" USING btree ("dependency_id","open","job_id");--> statement-breakpoint
CREATE INDEX "dependencies_open" ON "leasehold"."dependencies" USING btree ("job_id") WHERE open;--> statement-breakpoint
CREATE INDEX "groups_with_limits" ON "leasehold"."groups" USING btree ("queue") WHERE concurrency is not null or rate_limit is not null or backoff is not null;--> statement-breakpoint
CREATE INDEX "groups_with_weight" ON "leasehold"."groups" USING btree ("queue") WHERE weight is not null;--> statement-breakpoint
CREATE INDEX "groups_blocked" ON "leasehold"."groups" USING btree ("queue",(case when paused or suspended then 'infinity' else greatest(blocked_until, held_until) end));--> statement-breakpoint
CREATE INDEX "groups_without_overrides" ON "leasehold"."groups" USING btree ("queue","changed_at") WHERE not paused and num_nonnulls(weight, concurrency, rate_limit, backoff) = 0;--> statement-breakpoint
CREATE INDEX "idempotency_keys_by_job" ON "leasehold"."idempotency_keys" USING btree ("job_id");--> statement-breakpoint
CREATE INDEX "jobs_by_parent" ON "leasehold"."jobs" USING btree ("parent_id","id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "live_jobs_ready" ON "leasehold"."live_jobs" USING btree ("queue","group_name","priority","position") WHERE state = 'ready';--> statement-breakpoint
CREATE INDEX "live_jobs_due" ON "leasehold"."live_jobs" USING btree ("run_at","position") WHERE state = 'scheduled';--> statement-breakpoint
CREATE INDEX "live_jobs_expiring" ON "leasehold"."live_jobs" USING btree ("lease_expires_at") WHERE lease_expires_at is not null;--> statement-breakpoint
CREATE INDEX "live_jobs_not_ready" ON "leasehold"."live_jobs" USING btree ("queue","state","id") WHERE state in ('scheduled', 'waiting');--> statement-breakpoint
CREATE INDEX "live_jobs_not_ready_by_group" ON "leasehold"."live_jobs" USING btree ("queue","group_name","state") WHERE state in ('scheduled', 'waiting') and group_name <> '';--> statement-breakpoint
CREATE INDEX "live_jobs_by_claim" ON "leasehold"."live_jobs" USING btree ("claim_key") WHERE claim_key is not null;--> statement-breakpoint
CREATE INDEX "live_jobs_queue_slots" ON "leasehold"."live_jobs" USING btree ("queue","slot") WHERE slot > 0;--> statement-breakpoint
CREATE INDEX "live_jobs_group_slots" ON "leasehold"."live_jobs" USING btree ("group_name","queue","slot") WHERE slot is not null and group_name <> '';--> statement-breakpoint
CREATE INDEX "live_jobs_in_line" ON "leasehold"."live_jobs" USING btree ("queue","group_name","position") WHERE in_line;--> statement-breakpoint
CREATE INDEX "live_jobs_passed_over" ON "leasehold"."live_jobs" USING btree ("queue","passed_over_at") WHERE passed_over_at is not null;--> statement-breakpoint
CREATE INDEX "live_jobs_by_parent" ON "leasehold"."live_jobs" USING btree ("parent_id","id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "live_jobs_by_schedule" ON "leasehold"."live_jobs" USING btree ("schedule") WHERE schedule is not null;--> statement-breakpoint
CREATE INDEX "outcomes_by_queue" ON "leasehold"."outcomes" USING btree ("queue","state","job_id");--> statement-breakpoint
CREATE INDEX "outcomes_by_age" ON "leasehold"."outcomes" USING btree ("queue","state","retained_from");--> statement-breakpoint
CREATE INDEX "outcomes_failed_by_group" ON "leasehold"."outcomes" USING btree ("queue","group_name","job_id") WHERE state = 'failed' and group_name <> '';--> statement-breakpoint
CREATE INDEX "outcomes_of_unsuccessful_children" ON "leasehold"."outcomes" USING btree ("parent_id","job_id") WHERE parent_id is not null and state <> 'completed';--> statement-breakpoint
CREATE INDEX "schedules_due" ON "leasehold"."schedules" USING btree ("next_run_at");--> statement-breakpoint
CREATE INDEX "starts_by_expiry" ON "leasehold"."starts" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "workers_by_age" ON "leasehold"."workers" USING btree ("seen_at");
