import { type EnqueuedJob, Problem, type QueuedJob } from '../../contract/index.ts';
import { DatabaseError, type Queryable } from '../../db/database.ts';
import type { Engine } from '../engine.ts';
import { addScheduledJobs } from '../jobs/add-jobs.ts';
import { isContention } from '../refusals.ts';
import { type DueRow, decider } from './decide.ts';
import { COLUMNS, jobOf } from './row.ts';
import { runsInTheWay } from './unfinished.ts';

const PER_PASS = 1000;
const PER_TRANSACTION = 50;

const DUE = {
  label: 'due_schedules',
  text: `select name from leasehold.schedules where next_run_at <= (select leasehold.now())
    order by next_run_at limit ${PER_PASS}`,
};

/** An application's open transaction may hold a run's `uniqueKey` for as long as it likes. */
const BE_IMPATIENT = { label: 'tick_patience', text: "set local lock_timeout = '50ms'" };

/** The job and the next tick commit together, so whoever gets the lock next finds the row not due. */
const LOCK_DUE = {
  label: 'lock_due_schedules',
  text: `with clock as materialized (select leasehold.now())
    select ${COLUMNS}, clock.now from leasehold.schedules, clock
    where name = any($1) and next_run_at <= clock.now
    order by next_run_at, name for update of schedules skip locked`,
};

const RECORD = {
  label: 'record_ticks',
  text: `update leasehold.schedules s set
      next_run_at = t.next,
      last_job_id = coalesce(t."jobId", s.last_job_id),
      skipped_runs = s.skipped_runs + (t.skipped is true)::int,
      last_error = case when t."jobId" is null then coalesce(t.error, s.last_error) end,
      last_error_at = case
        when t.error is not null then leasehold.now() when t."jobId" is null then s.last_error_at
      end
    from json_to_recordset($1) as t(name text, next timestamptz, "jobId" bigint, skipped boolean, error text)
    where s.name = t.name`,
};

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
  const names = (await engine.db.query<{ name: string }>(DUE)).map(({ name }) => name);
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
    const rows = await transaction.query<DueRow>(LOCK_DUE, [names]);
    const ticks = await makeRuns(transaction, rows, failure);
    if (ticks.length > 0) await transaction.query(RECORD, [JSON.stringify(ticks)]);
    return ticks;
  });

  for (const { name, enqueuedIn, error } of ticks) {
    if (enqueuedIn) engine.events.emit('enqueued', enqueuedIn);
    if (error) engine.log.warn({ schedule: name, reason: error }, 'A schedule could not make its job');
  }
  if (ticks.some(({ jobId }) => jobId)) engine.changes.announce();
  return ticks.length;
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
