CREATE SEQUENCE "leasehold"."numbers_stamp" INCREMENT BY 1 MINVALUE -9223372036854775808 MAXVALUE 9223372036854775807 START WITH -9223372036854775808 CACHE 1;
--> statement-breakpoint
-- A database that has issued no number yet may count from 1. The value is that of the function `incarnation`.
-- Safe: earlier releases do not know this sequence.
SELECT setval('leasehold.numbers_stamp', hashtextextended(
  extract(epoch from pg_postmaster_start_time())::text || ' ' || pg_relation_filepath('leasehold.jobs'), 0
)) FROM "leasehold"."numbers" WHERE NOT is_called;
--> statement-breakpoint
CREATE SEQUENCE "leasehold"."row_numbers" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1000;
--> statement-breakpoint
-- Until the key is there, the full identity lets rows be changed and deleted under a publication.
-- Safe: the rows that exist get a constant, so the table is not rewritten. Earlier releases' inserts get the default.
ALTER TABLE "leasehold"."count_changes" ADD COLUMN "row_number" bigint DEFAULT 0 NOT NULL;
ALTER TABLE "leasehold"."count_changes" ALTER COLUMN "row_number" SET DEFAULT nextval('leasehold.row_numbers'), REPLICA IDENTITY FULL;
--> statement-breakpoint
-- One row of each transaction may keep its 0.
-- Safe: only maintenance changes these rows, and readers see each of them once, before or after.
UPDATE "leasehold"."count_changes" SET "row_number" = DEFAULT WHERE ctid = ANY(ARRAY(
  SELECT ctid FROM (
    SELECT ctid, row_number() OVER (PARTITION BY "xid") AS place FROM "leasehold"."count_changes" WHERE "row_number" = 0
  ) unnumbered WHERE place > 1
));
--> statement-breakpoint
-- Safe: every row has a number of its own within its transaction by now.
CREATE UNIQUE INDEX CONCURRENTLY "count_changes_xid_row_number_pk" ON "leasehold"."count_changes" USING btree ("xid","row_number");
--> statement-breakpoint
-- Safe: the index is there and its columns are NOT NULL, so nothing is read.
ALTER TABLE "leasehold"."count_changes" ADD CONSTRAINT "count_changes_xid_row_number_pk" PRIMARY KEY USING INDEX "count_changes_xid_row_number_pk", REPLICA IDENTITY DEFAULT;
--> statement-breakpoint
-- Safe: the key begins with the same column, and serves the same reads.
DROP INDEX CONCURRENTLY IF EXISTS "leasehold"."count_changes_by_xid";
--> statement-breakpoint
-- Until the key is there, the full identity lets rows be changed and deleted under a publication.
-- Safe: the rows that exist get a constant, so the table is not rewritten. Earlier releases' inserts get the default.
ALTER TABLE "leasehold"."news" ADD COLUMN "row_number" bigint DEFAULT 0 NOT NULL;
ALTER TABLE "leasehold"."news" ALTER COLUMN "row_number" SET DEFAULT nextval('leasehold.row_numbers'), REPLICA IDENTITY FULL;
--> statement-breakpoint
-- One row of each transaction may keep its 0.
-- Safe: only maintenance changes these rows, and readers see each of them once, before or after.
UPDATE "leasehold"."news" SET "row_number" = DEFAULT WHERE ctid = ANY(ARRAY(
  SELECT ctid FROM (
    SELECT ctid, row_number() OVER (PARTITION BY "xid") AS place FROM "leasehold"."news" WHERE "row_number" = 0
  ) unnumbered WHERE place > 1
));
--> statement-breakpoint
-- Safe: every row has a number of its own within its transaction by now.
CREATE UNIQUE INDEX CONCURRENTLY "news_xid_row_number_pk" ON "leasehold"."news" USING btree ("xid","row_number");
--> statement-breakpoint
-- Safe: the index is there and its columns are NOT NULL, so nothing is read.
ALTER TABLE "leasehold"."news" ADD CONSTRAINT "news_xid_row_number_pk" PRIMARY KEY USING INDEX "news_xid_row_number_pk", REPLICA IDENTITY DEFAULT;
--> statement-breakpoint
-- Safe: the key begins with the same column, and serves the same reads.
DROP INDEX CONCURRENTLY IF EXISTS "leasehold"."news_by_xid";
--> statement-breakpoint
CREATE INDEX CONCURRENTLY "activity_by_time" ON "leasehold"."activity" USING btree ("step_seconds","at");
