import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Core } from '../core.ts';
import { SharedWrites } from '../shared-writes.ts';
import { type Additions, type AddOptions, argumentsOf, prepareJobs, withFieldName } from './specs.ts';

const enqueueJobs = sqlFunction('enqueue_jobs', 'enqueue').as<EnqueuedJob>();

const JOBS_PER_BATCH = 1000;
const VERY_HEAVY = 5000;

/** Stores all the jobs or none, and answers after the commit. */
export type Enqueue = (
  caller: Caller,
  jobs: readonly QueuedJob[],
  options: AddOptions,
) => Promise<EnqueuedJob[]>;

export function createEnqueue({ db, changes, events, settler }: Core): Enqueue {
  const writes = new SharedWrites<Additions, EnqueuedJob>(db, {
    purpose: 'enqueues',
    heavyPurpose: (size) => (size < VERY_HEAVY ? 'heavy' : 'very heavy'),
    batchSize: JOBS_PER_BATCH,
    async run(db, requests) {
      const added = await enqueueJobs(db, {
        ...argumentsOf(requests),
        heavy: db.share.purpose.endsWith('heavy'),
      });
      changes.announce();
      let next = 0;
      return requests.map(({ specs }) => {
        next += specs.length;
        return added.slice(next - specs.length, next);
      });
    },
  });

  return async (caller, jobs, options) => {
    if (jobs.length === 0) return [];
    const additions = prepareJobs(caller, jobs, options);
    try {
      const added = await writes.submit(additions);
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
