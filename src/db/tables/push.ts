import { uuid } from 'drizzle-orm/pg-core';
import { leasehold, name, time } from './schema.ts';

/**
 * What a queue's push secret is made from, together with the service's own secret. It is random, so that a queue which
 * is deleted and made again never gets an old secret back. A queue has a row once it has had `push` or a secret.
 */
export const pushSalts = leasehold.table('push_salts', {
  queue: name('queue').primaryKey(),
  salt: uuid('salt').notNull().defaultRandom(),
  /** The salt before the last rotation, and until when it signs too. */
  formerSalt: uuid('former_salt'),
  formerUntil: time('former_until'),
});
