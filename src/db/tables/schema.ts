import { customType, pgSchema, timestamp } from 'drizzle-orm/pg-core';

export const leasehold = pgSchema('leasehold');

/** Gives job ids, places in line and slot numbers, so that a new job's place can be its id. */
export const numbers = leasehold.sequence('numbers');

/** Text that is compared byte by byte: faster in an index, and the same order on every server. */
export const name = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

/** A 64-bit number, kept as a string because ids may pass 2^53. */
export const int8 = customType<{ data: string }>({ dataType: () => 'bigint' });

export const xid8 = customType<{ data: string }>({ dataType: () => 'xid8' });

export const time = (column: string) => timestamp(column, { withTimezone: true, mode: 'string' });
