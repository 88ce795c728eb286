import { Problem, type QueuedJob, RawJson, type Schedule } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { type CatchUp, type Timing, ticksFrom } from '../../policy/ticks.ts';
import type { Caller } from '../access.ts';

export interface ScheduleRow extends Timing {
  readonly name: string;
  readonly queue: string;
  readonly job: string;
  readonly payload: string | null;
  readonly overlap: 'skip' | 'allow';
  readonly catchUp: CatchUp;
  readonly paused: boolean;
  /** Null while it is paused, and after its last tick. */
  readonly nextRunAt: string | null;
  readonly lastJobId: string | null;
  readonly skippedRuns: string;
  readonly lastError: string | null;
  readonly lastErrorAt: string | null;
}

export const COLUMNS = `name, cron, every_seconds as "everySeconds", timezone, queue, job, payload, overlap,
  catch_up as "catchUp", paused, next_run_at as "nextRunAt", last_job_id as "lastJobId",
  skipped_runs as "skippedRuns", last_error as "lastError", last_error_at as "lastErrorAt"`;

/** Picks the schedule named $1, unless its queue is beyond the reach $2. */
export const NAMED = 'name = $1 and ($2::text is null or queue ~ $2)';

const LOCK = {
  label: 'lock_schedule',
  text: `select ${COLUMNS} from leasehold.schedules where ${NAMED} for update`,
};
const NOW = { label: 'schedule_clock', text: 'select leasehold.now()' };
const RUNS_SHOWN = 5;

/** Ticks, runs by hand and retries of older runs all take this lock, so that `skip` holds between them. */
export async function lockSchedule(
  transaction: Queryable,
  caller: Caller,
  name: string,
): Promise<ScheduleRow> {
  return found(name, await transaction.query<ScheduleRow>(LOCK, [name, caller.reach]));
}

export async function databaseTime(db: Queryable): Promise<number> {
  const [{ now }] = (await db.query(NOW)) as [{ now: string }];
  return Date.parse(now);
}

export function timeOrNull(milliseconds: number | null): string | null {
  return milliseconds === null ? null : new Date(milliseconds).toISOString();
}

export function found(name: string, [row]: ScheduleRow[]): ScheduleRow {
  if (row) return row;
  throw new Problem('not_found', `There is no schedule "${name}". GET /v1/schedules lists them.`);
}

export function jobOf({ queue, job, payload }: ScheduleRow): QueuedJob {
  return { queue, ...JSON.parse(job), ...(payload === null ? {} : { payload: new RawJson(payload) }) };
}

export function toSchedule(row: ScheduleRow): Schedule {
  const { name, cron, everySeconds, timezone, overlap, catchUp, paused, lastJobId } = row;
  return {
    name,
    cron,
    everySeconds,
    timezone,
    job: jobOf(row),
    overlap,
    catchUp,
    paused,
    nextRuns: nextRuns(row),
    lastJobId,
    skippedRuns: Number(row.skippedRuns),
    lastError: row.lastErrorAt === null ? null : { message: row.lastError ?? '', at: row.lastErrorAt },
  };
}

function nextRuns(row: ScheduleRow): string[] {
  if (row.nextRunAt === null) return [];
  try {
    return ticksFrom(row, Date.parse(row.nextRunAt), RUNS_SHOWN).map((tick) => new Date(tick).toISOString());
  } catch {
    // Say, a zone that this version of Node lacks. The tick reports it, and the list must still be shown.
    return [];
  }
}
