import { type Job, Problem } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { type Caller, type Presence, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { type Room, readWithin, USUAL_ANSWER } from '../room.ts';
import { type JobRow, jobOfRow } from './details.ts';
import { whyNotRunning } from './why.ts';

const jobDetails = sqlFunction('job_details', 'get_job').as<JobRow>();

export async function getJob(engine: Engine, caller: Caller, id: string, room: Room): Promise<Job> {
  return (await jobIfWanted(engine, caller, id, room, () => true)) as Job;
}

/** Whole only if it is within `mostBytes`. A job beyond the caller's reach is an unknown one. */
export async function readJob(engine: Engine, caller: Caller, id: string, mostBytes = 0): Promise<JobRow> {
  const [row] = isJobId(id) ? await jobDetails(engine.db, { ids: [id], brief: false, mostBytes }) : [];
  if (row && reaches(caller, row.fields.queue)) return row;
  throw new Problem('not_found', 'There is no job with this id. It may have passed its retention.');
}

/** `wanted` is asked before any more room is, so it may see only the job's times. */
async function jobIfWanted(
  engine: Engine,
  caller: Caller,
  id: string,
  room: Room,
  wanted: (row: JobRow) => boolean,
): Promise<Job | null> {
  const job = await readWithin<Job | null>(room, { usual: USUAL_ANSWER }, async (mostBytes) => {
    const row = await readJob(engine, caller, id, mostBytes);
    if (!wanted(row)) return { answer: null };
    return row.needsBytes === null ? { answer: jobOfRow(row, { brief: false }) } : { needs: row.needsBytes };
  });
  if (job === null || job.state === 'running' || job.finishedAt !== null) return job;
  return { ...job, reason: await whyNotRunning(engine, caller, job) };
}

export interface Wait {
  readonly seconds: number;
  readonly presence: Presence;
  /** Ends the wait early, when the service shuts down. */
  readonly closing?: AbortSignal;
}

/** The job as soon as it has finished, or as it is when the time is up. The wait holds no connection or room. */
export async function awaitJob(
  engine: Engine,
  caller: Caller,
  id: string,
  wait: Wait,
  room: Room,
): Promise<Job> {
  const deadline = performance.now() + wait.seconds * 1000;
  const isOver = () => wait.presence.gone || wait.closing?.aborted === true || performance.now() >= deadline;
  // It goes round again only if the job was retried between its finish and the read.
  for (;;) {
    const job = await jobIfWanted(engine, caller, id, room, (row) => row.finishedAt !== null || isOver());
    if (job) return job;
    room.keep(0);
    await engine.finishes.wait(id, deadline, isOver);
  }
}
