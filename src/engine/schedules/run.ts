import { eq } from 'drizzle-orm';
import { type EnqueuedJob, Problem } from '../../contract/index.ts';
import { schedules } from '../../db/tables/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { addScheduledJobs } from '../enqueue/enqueue.ts';
import { jobOf, lockSchedule, runsInTheWay } from './row.ts';

/** Makes a run now, paused or not. The ticks stay where they are. */
export async function runSchedule(engine: Engine, caller: Caller, name: string): Promise<EnqueuedJob> {
  const { queue, job } = await engine.db.transaction(async (transaction) => {
    const row = await lockSchedule(transaction, caller, name);
    const unfinished = (await runsInTheWay(transaction, [row])).get(name);
    if (unfinished !== undefined) {
      throw new Problem(
        'invalid_state',
        `The last run of "${name}" is unfinished (job ${unfinished}). Wait for it, cancel it, or set overlap to allow.`,
      );
    }
    const [job] = (await addScheduledJobs(transaction, [{ job: jobOf(row), schedule: name }])) as [
      EnqueuedJob,
    ];
    await transaction.orm('record_run', (orm) =>
      orm
        .update(schedules)
        .set({ lastJobId: job.id, lastError: null, lastErrorAt: null })
        .where(eq(schedules.name, name)),
    );
    return { queue: row.queue, job };
  });
  if (!job.duplicate) engine.events.emit('enqueued', queue);
  engine.changes.announce();
  return job;
}
