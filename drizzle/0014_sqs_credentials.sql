ALTER TABLE "leasehold"."api_keys" ADD COLUMN "sqs_access_key_id" text;
