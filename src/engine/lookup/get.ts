import { type Job, LIMITS, Problem } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { type Caller, type Presence, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { type JobRow, jobOfRow } from './details.ts';
import { whyNotRunning } from './why.ts';

const jobDetails = sqlFunction('job_details', 'get_job').as<JobRow>();

export async function getJob(engine: Engine, caller: Caller, id: string): Promise<Job> {
  return withReason(engine, caller, await readJob(engine, caller, id));
}

/** The job without its `reason`. A job beyond the caller's reach is an unknown one. */
export async function readJob(engine: Engine, caller: Caller, id: string): Promise<Job> {
  const [row] = isJobId(id)
    ? await jobDetails(engine.db, { ids: [id], brief: false, mostBytes: LIMITS.answerBytes })
    : [];
  if (!row || !reaches(caller, row.fields.queue)) {
    throw new Problem('not_found', 'There is no job with this id. It may have passed its retention.');
  }
  return jobOfRow(row, { brief: false });
}

async function withReason(engine: Engine, caller: Caller, job: Job): Promise<Job> {
  if (job.state === 'running' || job.finishedAt !== null) return job;
  return { ...job, reason: await whyNotRunning(engine, caller, job) };
}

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
