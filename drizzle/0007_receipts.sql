CREATE TABLE "leasehold"."receipts" (
	"key_id" bigint NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"first_id" bigint,
	"fingerprint" uuid NOT NULL,
	"key" text collate "C" NOT NULL,
	"runs" json,
	"invalid" text,
	"refused" json,
	CONSTRAINT "receipts_key_id_key_pk" PRIMARY KEY("key_id","key")
);
--> statement-breakpoint
CREATE INDEX "receipts_by_expiry" ON "leasehold"."receipts" USING btree ("expires_at");
--> statement-breakpoint
-- It is large, and is deleted from steadily. The default would let a fifth of it die first.
ALTER TABLE "leasehold"."receipts" SET (
	autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false,
	toast.autovacuum_vacuum_scale_factor = 0.05, toast.vacuum_truncate = false
);
