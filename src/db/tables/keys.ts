import { text } from 'drizzle-orm/pg-core';
import type { Scope } from '../../contract/key.ts';
import { int8, leasehold, time } from './schema.ts';

/** A row never changes, and revoking a key deletes it. */
export const apiKeys = leasehold.table('api_keys', {
  id: int8('id').primaryKey(),
  createdAt: time('created_at').notNull(),
  name: text('name').notNull(),
  /** SHA-256 of the secret, which is random and long enough to need no salt or slow hash. */
  hash: text('hash').notNull(),
  scopes: text('scopes').array().$type<Scope[]>().notNull(),
  /** Names and prefixes. Null for all queues. */
  queues: text('queues').array(),
});
