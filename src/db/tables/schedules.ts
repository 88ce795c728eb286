import { bigint, boolean, doublePrecision, index, text } from 'drizzle-orm/pg-core';
import { int8, leasehold, name, time } from './schema.ts';

export const schedules = leasehold.table(
  'schedules',
  {
    name: name('name').primaryKey(),
    cron: text('cron'),
    everySeconds: doublePrecision('every_seconds'),
    timezone: text('timezone').notNull(),
    queue: name('queue').notNull(),
    /** The NewJob as JSON, less its payload. */
    job: text('job').notNull(),
    payload: text('payload'),
    overlap: text('overlap').$type<'skip' | 'allow'>().notNull(),
    catchUp: text('catch_up').$type<'latest' | 'none'>().notNull(),
    paused: boolean('paused').notNull(),
    /** Null while it is paused, and after its last tick. */
    nextRunAt: time('next_run_at'),
    lastJobId: int8('last_job_id'),
    skippedRuns: bigint('skipped_runs', { mode: 'number' }).notNull().default(0),
    /** Why the latest tick could make no job. */
    lastError: text('last_error'),
    lastErrorAt: time('last_error_at'),
  },
  (t) => [index('schedules_due').on(t.nextRunAt)],
);
