import type { Job } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import type { Presence } from '../presence.ts';
import { readJob, withReason } from './get.ts';

export interface Wait {
  readonly seconds: number;
  readonly presence: Presence;
  /** Ends the wait early, when the service shuts down. */
  readonly closing?: AbortSignal;
}

/** The job as soon as it has finished, or as it is when the time is up. The wait holds no connection. */
export async function awaitJob(engine: Engine, caller: Caller, id: string, wait: Wait): Promise<Job> {
  const deadline = performance.now() + wait.seconds * 1000;
  const isOver = () => wait.presence.gone || wait.closing?.aborted === true || performance.now() >= deadline;
  // It goes round again only if the job was retried between its finish and the read.
  for (;;) {
    const job = await readJob(engine, caller, id);
    if (job.finishedAt !== null || isOver()) return withReason(engine, caller, job);
    await engine.finishes.wait(id, deadline, isOver);
  }
}
