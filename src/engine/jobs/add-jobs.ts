import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { UNRESTRICTED } from '../access.ts';
import { asProblem } from '../refusals.ts';
import { argumentsOf, prepareJobs, withFieldName } from './specs.ts';

const ADD = { label: 'add_scheduled_job', text: 'select * from leasehold.add_jobs($1, $2, null, $3)' };

/** Starts a run of a schedule, in the caller's transaction. Announce the change after the commit. */
export async function addScheduledJob(
  transaction: Queryable,
  job: QueuedJob,
  schedule: string,
): Promise<EnqueuedJob> {
  const additions = prepareJobs(UNRESTRICTED, [job], { path: '' });
  try {
    const [added] = await transaction.query<EnqueuedJob>(ADD, [...argumentsOf([additions]), schedule]);
    return added as EnqueuedJob;
  } catch (error) {
    throw withFieldName(asProblem(error), '');
  }
}
