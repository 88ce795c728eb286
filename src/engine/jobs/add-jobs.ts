import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { UNRESTRICTED } from '../access.ts';
import { asProblem } from '../refusals.ts';
import { argumentsOf, prepareJobs, withFieldName } from './specs.ts';

const ADD = {
  label: 'add_scheduled_jobs',
  text: `select added.* from unnest($1::text[], $2::text[], $3::text[]) with ordinality as run (specs, payload, schedule, n),
    leasehold.add_jobs(run.specs::json, run.payload, null, run.schedule) added order by run.n`,
};

/** Starts a run of each schedule, in the caller's transaction. Announce the change after the commit. */
export async function addScheduledJobs(
  transaction: Queryable,
  runs: readonly { job: QueuedJob; schedule: string }[],
): Promise<EnqueuedJob[]> {
  if (runs.length === 0) return [];
  const calls = runs.map(({ job }) => argumentsOf([prepareJobs(UNRESTRICTED, [job], { path: '' })]));
  try {
    return await transaction.query<EnqueuedJob>(ADD, [
      calls.map(([specs]) => specs),
      calls.map(([, payload]) => payload),
      runs.map(({ schedule }) => schedule),
    ]);
  } catch (error) {
    throw withFieldName(asProblem(error), '');
  }
}
