import { boolean, text } from 'drizzle-orm/pg-core';
import type { Scope } from '../../contract/key.ts';
import { int8, leasehold, time } from './schema.ts';

/** A row never changes, and revoking a key deletes it. */
export const apiKeys = leasehold.table('api_keys', {
  id: int8('id').primaryKey(),
  createdAt: time('created_at').notNull(),
  name: text('name').notNull(),
  /** SHA-256 of the secret, which is random and long enough to need no salt or slow hash. See also `EXPIRING`. */
  hash: text('hash').notNull(),
  scopes: text('scopes').array().$type<Scope[]>().notNull(),
  /** Names and prefixes. Null for all queues. */
  queues: text('queues').array(),
  expiresAt: time('expires_at'),
  /** Null unless the key was made for SQS. Its secret is derived from this. */
  sqsAccessKeyId: text('sqs_access_key_id'),
});

/** What a service without an admin key has made for itself, in place of `LEASEHOLD_SECRET`. One row at most. */
export const keylessSecret = leasehold.table('keyless_secret', {
  only: boolean('only_row').primaryKey().default(true),
  secret: text('secret').notNull(),
});
