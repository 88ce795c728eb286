import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import { Coalescer, sizeOf } from '../coalescer.ts';
import type { Core, Engine } from '../engine.ts';
import { type Additions, type AddOptions, argumentsOf, prepareJobs, withFieldName } from './specs.ts';

const ENQUEUE = { label: 'enqueue', text: 'select * from leasehold.enqueue_jobs($1, $2)' };

/** Stores all the jobs or none, and answers after the commit. */
export async function enqueue(
  engine: Engine,
  caller: Caller,
  jobs: readonly QueuedJob[],
  options: AddOptions,
): Promise<EnqueuedJob[]> {
  if (jobs.length === 0) return [];
  const additions = prepareJobs(caller, jobs, options);
  try {
    const added = await engine.batches.enqueue.submit(additions, sizeOf(jobs.length, additions.bytes));
    for (const [index, job] of jobs.entries()) {
      if (!added[index]?.duplicate) engine.events.emit('enqueued', job.queue);
    }
    // So that the caller's next claim finds a job whose dependencies had finished already.
    if (additions.hasDependencies) await engine.settler.nudge();
    return added;
  } catch (error) {
    throw withFieldName(error, options.path);
  }
}

export function enqueueBatches({ db, changes }: Core): Coalescer<Additions, EnqueuedJob[]> {
  return new Coalescer(async (requests) => {
    const added = await db.query<EnqueuedJob>(ENQUEUE, argumentsOf(requests));
    changes.announce();
    let next = 0;
    return requests.map(({ specs }) => {
      next += specs.length;
      return added.slice(next - specs.length, next);
    });
  }, 5000);
}
