CREATE TABLE "leasehold"."builds" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"migrations" integer NOT NULL,
	"installed_at" timestamp with time zone DEFAULT now() NOT NULL,
	"seen_at" timestamp with time zone DEFAULT now() NOT NULL,
	"serves_enqueue" boolean DEFAULT false NOT NULL
);
