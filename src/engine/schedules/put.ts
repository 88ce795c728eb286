import { type NewSchedule, Problem, type QueuedJob, rawText, type Schedule } from '../../contract/index.ts';
import { firstTick } from '../../policy/ticks.ts';
import { type Caller, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { foreignQueue } from '../refusals.ts';
import { COLUMNS, databaseTime, type ScheduleRow, timeOrNull, toSchedule } from './row.ts';

const LOCK = {
  label: 'lock_schedule_name',
  text: 'select from leasehold.schedules where name = $1 for update',
};

/** A tick that is due stays due, so that a deployment which puts its schedules again cannot swallow one. */
const PUT = {
  label: 'put_schedule',
  text: `insert into leasehold.schedules as s
      (name, cron, every_seconds, timezone, queue, job, payload, overlap, catch_up, paused, next_run_at)
    values ($1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
    on conflict (name) do update set
      cron = $3, every_seconds = $4, timezone = $5, queue = $6, job = $7, payload = $8, overlap = $9,
      catch_up = $10, paused = $11, last_error = null, last_error_at = null,
      next_run_at = case
        when not $11 and s.next_run_at <= $13
          and (s.cron, s.every_seconds, s.timezone) is not distinct from ($3, $4, $5)
        then s.next_run_at else $12
      end
    where $2::text is null or s.queue ~ $2
    returning ${COLUMNS}`,
};

const KNOWN_JOBS = {
  label: 'schedule_dependencies',
  text: 'select id from leasehold.jobs where id = any($1::bigint[]) and ($2::text is null or queue ~ $2)',
};

/** Fields that make sense for one job, and not for every run. */
const ONCE_ONLY = {
  runAt: 'every run would be due at the same time. Use delaySeconds',
  idempotencyKey: 'every run would be a duplicate of the first. A tick never makes two jobs, so leave it out',
  dependsOnRefs: 'a run is a single job, with no others to refer to',
};

export async function putSchedule(
  engine: Engine,
  caller: Caller,
  name: string,
  schedule: NewSchedule,
): Promise<Schedule> {
  const { cron = null, everySeconds = null, timezone = 'UTC' } = schedule;
  const { overlap = 'skip', catchUp = 'latest', paused = false } = schedule;
  const { queue, payload, ...options } = schedule.job;
  await checkJob(engine, caller, schedule.job);

  const [row] = await engine.db.transaction(async (transaction) => {
    // The time is read under the lock, or a tick made meanwhile would be set as the next one again.
    await transaction.query(LOCK, [name]);
    const now = await databaseTime(transaction);
    const first = firstTick({ cron, everySeconds, timezone }, now);
    return transaction.query<ScheduleRow>(PUT, [
      ...[name, caller.reach, cron, everySeconds, timezone],
      ...[queue, JSON.stringify(options), rawText(payload)],
      ...[overlap, catchUp, paused, timeOrNull(paused ? null : first), timeOrNull(now)],
    ]);
  });
  if (row) return toSchedule(row);
  throw new Problem(
    'forbidden',
    `The schedule "${name}" is for a queue beyond this key. Choose another name.`,
  );
}

async function checkJob(engine: Engine, caller: Caller, job: QueuedJob): Promise<void> {
  if (!reaches(caller, job.queue)) throw foreignQueue('job.queue', job.queue);
  for (const [field, reason] of Object.entries(ONCE_ONLY)) {
    if (job[field as keyof typeof ONCE_ONLY] === undefined) continue;
    throw new Problem('invalid_request', `job.${field} cannot be used in a schedule: ${reason}.`);
  }
  if (!job.dependsOn) return;
  const rows = await engine.db.query<{ id: string }>(KNOWN_JOBS, [
    job.dependsOn.filter(isJobId),
    caller.reach,
  ]);
  const known = new Set(rows.map(({ id }) => id));
  const unknown = job.dependsOn.find((id) => !known.has(id));
  if (unknown === undefined) return;
  throw new Problem(
    'invalid_request',
    `job.dependsOn names ${JSON.stringify(unknown)}, which is no job's id.`,
  );
}
