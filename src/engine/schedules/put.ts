import { eq, type SQL, sql } from 'drizzle-orm';
import { type NewSchedule, Problem, type QueuedJob, rawText, type Schedule } from '../../contract/index.ts';
import { schedules } from '../../db/tables/index.ts';
import { firstTick, type Timing } from '../../policy/ticks.ts';
import { type Caller, reaches, withinReach } from '../access.ts';
import type { Engine } from '../engine.ts';
import { queuesOfJobs } from '../lookup/known.ts';
import { foreignQueue } from '../refusals.ts';
import { databaseTime, timeOrNull, toSchedule } from './row.ts';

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
    await transaction.orm('lock_schedule_name', (orm) =>
      orm.select({ name: schedules.name }).from(schedules).where(eq(schedules.name, name)).for('update'),
    );
    const now = await databaseTime(transaction);
    const timing = { cron, everySeconds, timezone };
    const first = firstTick(timing, now);
    const nextRunAt = paused ? null : timeOrNull(first);
    const job = { queue, job: JSON.stringify(options), payload: rawText(payload) };
    const columns = { ...timing, ...job, overlap, catchUp, paused, lastError: null, lastErrorAt: null };
    return transaction.orm('put_schedule', (orm) =>
      orm
        .insert(schedules)
        .values({ ...columns, name, nextRunAt })
        .onConflictDoUpdate({
          target: schedules.name,
          set: { ...columns, nextRunAt: nextRunAt && dueTickOr(nextRunAt, timing, now) },
          setWhere: withinReach(caller, schedules.queue),
        })
        .returning(),
    );
  });
  if (row) return toSchedule(row);
  throw new Problem(
    'forbidden',
    `The schedule "${name}" is for a queue beyond this key. Choose another name.`,
  );
}

/** A tick that is due stays due, so that a deployment which puts its schedules again cannot swallow one. */
function dueTickOr(next: string, { cron, everySeconds, timezone }: Timing, now: number): SQL {
  const { nextRunAt } = schedules;
  const sameTiming = sql`(${schedules.cron}, ${schedules.everySeconds}, ${schedules.timezone})
    is not distinct from (${cron}, ${everySeconds}, ${timezone})`;
  return sql`case when ${nextRunAt} <= ${timeOrNull(now)} and ${sameTiming} then ${nextRunAt} else ${next} end`;
}

async function checkJob(engine: Engine, caller: Caller, job: QueuedJob): Promise<void> {
  if (!reaches(caller, job.queue)) throw foreignQueue('job.queue', job.queue);
  for (const [field, reason] of Object.entries(ONCE_ONLY)) {
    if (job[field as keyof typeof ONCE_ONLY] === undefined) continue;
    throw new Problem('invalid_request', `job.${field} cannot be used in a schedule: ${reason}.`);
  }
  if (!job.dependsOn) return;
  const known = await queuesOfJobs(engine.db, caller, job.dependsOn, 'schedule_dependencies');
  const unknown = job.dependsOn.find((id) => !known.has(id));
  if (unknown === undefined) return;
  throw new Problem(
    'invalid_request',
    `job.dependsOn names ${JSON.stringify(unknown)}, which is no job's id.`,
  );
}
