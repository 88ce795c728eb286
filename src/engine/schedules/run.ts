import { type EnqueuedJob, Problem } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { addScheduledJobs } from '../jobs/add-jobs.ts';
import { jobOf, lockSchedule } from './row.ts';
import { runsInTheWay } from './unfinished.ts';

const RECORD = {
  label: 'record_run',
  text: 'update leasehold.schedules set last_job_id = $2, last_error = null, last_error_at = null where name = $1',
};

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
    await transaction.query(RECORD, [name, job.id]);
    return { queue: row.queue, job };
  });
  if (!job.duplicate) engine.events.emit('enqueued', queue);
  engine.changes.announce();
  return job;
}
