import { and, getTableColumns, inArray, lte, sql } from 'drizzle-orm';
import { type EnqueuedJob, Problem, type QueuedJob } from '../../contract/index.ts';
import { DatabaseError, type Queryable } from '../../db/database.ts';
import { isContention } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { schedules } from '../../db/tables/index.ts';
import type { Engine } from '../engine.ts';
import { addScheduledJobs } from '../enqueue/enqueue.ts';
import { type DueRow, decider } from './decide.ts';
import { jobOf, runsInTheWay } from './row.ts';

const PER_PASS = 1000;
const PER_TRANSACTION = 50;

const recordTicks = sqlFunction('record_ticks');

/** An application's open transaction may hold a run's `uniqueKey` for as long as it likes. */
const BE_IMPATIENT = { label: 'tick_patience', text: "set local lock_timeout = '50ms'" };

interface Tick {
  name: string;
  next: string | null;
  jobId?: string;
  /** Set when the job is new, and no duplicate. */
  enqueuedIn?: string;
  skipped?: boolean;
  error?: string;
}

/** Handles the ticks that are due. Returns true when there may be more. */
export async function tickSchedules(engine: Engine): Promise<boolean> {
  const due = await engine.db.orm('due_schedules', (orm) =>
    orm
      .select({ name: schedules.name })
      .from(schedules)
      .where(lte(schedules.nextRunAt, sql`(select leasehold.now())`))
      .orderBy(schedules.nextRunAt)
      .limit(PER_PASS),
  );
  const names = due.map(({ name }) => name);
  let handled = 0;
  for (let start = 0; start < names.length; start += PER_TRANSACTION) {
    handled += await tickApartIfNeeded(engine, names.slice(start, start + PER_TRANSACTION));
  }
  return names.length === PER_PASS && handled > 0;
}

/** Halves a batch that fails until the broken schedule stands alone, so that it never stops another. */
async function tickApartIfNeeded(engine: Engine, names: string[]): Promise<number> {
  try {
    return await tickTogether(engine, names);
  } catch (error) {
    if (error instanceof DatabaseError && error.unavailable) throw error;
    if (names.length === 1) {
      // It only lost to another transaction, so the tick stays due.
      if (isContention(error) || (error instanceof Problem && error.code === 'unavailable')) return 0;
      return tickTogether(engine, names, (error as Error).message);
    }
    const half = names.length >> 1;
    const first = await tickApartIfNeeded(engine, names.slice(0, half));
    return first + (await tickApartIfNeeded(engine, names.slice(half)));
  }
}

/** With `failure`, it records that instead of trying to make the job again. */
async function tickTogether(engine: Engine, names: string[], failure?: string): Promise<number> {
  const ticks = await engine.db.transaction(async (transaction) => {
    await transaction.query(BE_IMPATIENT);
    const rows = await lockDue(transaction, names);
    const ticks = await makeRuns(transaction, rows, failure);
    if (ticks.length > 0) await recordTicks(transaction, { ticks: JSON.stringify(ticks) });
    return ticks;
  });

  for (const { name, enqueuedIn, error } of ticks) {
    if (enqueuedIn) engine.events.emit('enqueued', enqueuedIn);
    if (error) engine.log.warn({ schedule: name, reason: error }, 'A schedule could not make its job');
  }
  if (ticks.some(({ jobId }) => jobId)) engine.changes.announce();
  return ticks.length;
}

/** The job and the next tick commit together, so whoever gets the lock next finds the row not due. */
async function lockDue(transaction: Queryable, names: string[]): Promise<DueRow[]> {
  const now = sql<string>`(select now from clock)`;
  const rows = await transaction.orm('lock_due_schedules', (orm) =>
    orm
      .with(orm.$with('clock', {}).as(sql`select leasehold.now()`))
      .select({ ...getTableColumns(schedules), now })
      .from(schedules)
      .where(and(inArray(schedules.name, names), lte(schedules.nextRunAt, now)))
      .orderBy(schedules.nextRunAt, schedules.name)
      .for('update', { skipLocked: true }),
  );
  return rows as DueRow[];
}

async function makeRuns(transaction: Queryable, rows: DueRow[], failure?: string): Promise<Tick[]> {
  const inTheWay = await runsInTheWay(transaction, rows);
  const decide = decider();
  const runs: { job: QueuedJob; schedule: string; tick: Tick }[] = [];
  const ticks = rows.map((row): Tick => {
    const { run, ...decision } = decide(row);
    const tick = { name: row.name, ...decision };
    if (!run) return tick;
    if (inTheWay.has(row.name)) return { ...tick, skipped: true };
    if (failure !== undefined) return { ...tick, error: failure };
    runs.push({ job: jobOf(row), schedule: row.name, tick });
    return tick;
  });

  const added = await addScheduledJobs(transaction, runs);
  for (const [index, { job, tick }] of runs.entries()) {
    const { id, duplicate } = added[index] as EnqueuedJob;
    tick.jobId = id;
    if (!duplicate) tick.enqueuedIn = job.queue;
  }
  return ticks;
}
