import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { type Caller, UNRESTRICTED } from '../access.ts';
import { Coalescer, sizeOf } from '../coalescer.ts';
import type { Core } from '../core.ts';
import { asProblem } from '../refusals.ts';
import { type Additions, type AddOptions, argumentsOf, prepareJobs, withFieldName } from './specs.ts';

const enqueueJobs = sqlFunction('enqueue_jobs', 'enqueue').as<EnqueuedJob>();
const addRuns = sqlFunction('add_scheduled_jobs').as<EnqueuedJob>();

const JOBS_PER_BATCH = 5000;

/** Stores all the jobs or none, and answers after the commit. */
export type Enqueue = (
  caller: Caller,
  jobs: readonly QueuedJob[],
  options: AddOptions,
) => Promise<EnqueuedJob[]>;

export function createEnqueue({ db, changes, events, settler }: Core): Enqueue {
  const batches = new Coalescer<Additions, EnqueuedJob[]>(async (requests) => {
    const added = await enqueueJobs(db, argumentsOf(requests));
    changes.announce();
    let next = 0;
    return requests.map(({ specs }) => {
      next += specs.length;
      return added.slice(next - specs.length, next);
    });
  }, JOBS_PER_BATCH);

  return async (caller, jobs, options) => {
    if (jobs.length === 0) return [];
    const additions = prepareJobs(caller, jobs, options);
    try {
      const added = await batches.submit(additions, sizeOf(jobs.length, additions.bytes));
      for (const [index, job] of jobs.entries()) {
        if (!added[index]?.duplicate) events.emit('enqueued', job.queue);
      }
      // So that the caller's next claim finds a job whose dependencies had finished already.
      if (additions.hasDependencies) await settler.nudge();
      return added;
    } catch (error) {
      throw withFieldName(error, options.path);
    }
  };
}

/** Starts a run of each schedule, in the caller's transaction. Announce the change after the commit. */
export async function addScheduledJobs(
  transaction: Queryable,
  runs: readonly { job: QueuedJob; schedule: string }[],
): Promise<EnqueuedJob[]> {
  if (runs.length === 0) return [];
  const calls = runs.map(({ job }) => argumentsOf([prepareJobs(UNRESTRICTED, [job], { path: '' })]));
  try {
    return await addRuns(transaction, {
      specs: calls.map(({ specs }) => specs),
      payloads: calls.map(({ payloads }) => payloads),
      schedules: runs.map(({ schedule }) => schedule),
    });
  } catch (error) {
    throw withFieldName(asProblem(error), '');
  }
}
