import { index, json, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

/**
 * The answer to each enqueue that had an `Idempotency-Key`, for its repeats. The key is kept as it was sent, not
 * hashed: a client that counts its keys up then writes to the same few pages of the index.
 */
export const receipts = leasehold.table(
  'receipts',
  {
    /** Of the API key. 0 for the admin key, and for a service without keys. */
    keyId: int8('key_id').notNull(),
    expiresAt: time('expires_at').notNull(),
    /** The id that was drawn for the request's first job. Null if it had no valid job. */
    firstId: int8('first_id'),
    /** Half of a SHA-256 of the route, the path's queue and the body. */
    fingerprint: uuid('fingerprint').notNull(),
    key: name('key').notNull(),
    /** The ids, as `leasehold.id_runs` gives them. Null if all jobs were new, with ids that count up from the first. */
    runs: json('runs'),
    /** A batch's items that never reached the database, as JSON: `[index among the items, code, detail]` for each. */
    invalid: text('invalid'),
    /** The jobs that the database refused, as `leasehold.store_separately` gives them. */
    refused: json('refused'),
  },
  (t) => [primaryKey({ columns: [t.keyId, t.key] }), index('receipts_by_expiry').on(t.expiresAt)],
);
