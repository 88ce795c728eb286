import { sql } from 'drizzle-orm';
import { customType, pgSchema, timestamp } from 'drizzle-orm/pg-core';

export const leasehold = pgSchema('leasehold');

/** Gives job ids, places in line and slot numbers, so that a new job's place can be its id. */
export const numbers = leasehold.sequence('numbers');

/** Not a counter: it holds the incarnation of the database in which `numbers` was last known to be safe. See `new_ids`. */
export const numbersStamp = leasehold.sequence('numbers_stamp', { minValue: '-9223372036854775808' });

/** Nothing reads these or needs them in order, so each connection takes many at a time. */
export const rowNumbers = leasehold.sequence('row_numbers', { cache: 1000 });

/** Text that is compared byte by byte: faster in an index, and the same order on every server. */
export const name = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

/** A 64-bit number, kept as a string because ids may pass 2^53. */
export const int8 = customType<{ data: string }>({ dataType: () => 'bigint' });

export const xid8 = customType<{ data: string }>({ dataType: () => 'xid8' });

export const time = (column: string) => timestamp(column, { withTimezone: true, mode: 'string' });

/** Tells one transaction's rows apart. PostgreSQL deletes from a published table only if it has a key. */
export const rowNumber = () => int8('row_number').notNull().default(sql`nextval('leasehold.row_numbers')`);
