import { type Job, LIMITS, Problem } from '../../contract/index.ts';
import { type Caller, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { type JobRow, jobOfRow } from './get-row.ts';
import { whyNotRunning } from './why.ts';

const GET = { label: 'get_job', text: 'select * from leasehold.job_details(array[$1::bigint], false, $2)' };

export async function getJob(engine: Engine, caller: Caller, id: string): Promise<Job> {
  return withReason(engine, caller, await readJob(engine, caller, id));
}

/** The job without its `reason`. A job beyond the caller's reach is an unknown one. */
export async function readJob(engine: Engine, caller: Caller, id: string): Promise<Job> {
  const [row] = isJobId(id) ? await engine.db.query<JobRow>(GET, [id, LIMITS.answerBytes]) : [];
  if (!row || !reaches(caller, row.fields.queue)) {
    throw new Problem('not_found', 'There is no job with this id. It may have passed its retention.');
  }
  return jobOfRow(row, { brief: false });
}

export async function withReason(engine: Engine, caller: Caller, job: Job): Promise<Job> {
  if (job.state === 'running' || job.finishedAt !== null) return job;
  return { ...job, reason: await whyNotRunning(engine, caller, job) };
}
