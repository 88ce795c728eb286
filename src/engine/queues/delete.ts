import { type DeletedQueue, JOB_STATES, type JobState, Problem } from '../../contract/index.ts';
import { UNRESTRICTED } from '../access.ts';
import { isFinished, totalOf, unfinishedIn } from '../counts/counts.ts';
import type { Engine } from '../engine.ts';
import { cancelJobs } from '../jobs/cancel.ts';
import { release } from '../leases/release.ts';
import { matchJobs, purgeJobs } from './bulk.ts';
import { getQueue, readQueues } from './get.ts';

/** Under the patience of common proxies. A larger queue takes several calls. */
const BUDGET_MS = 20_000;
const GROUPS_PER_BATCH = 5000;

const LEASES = {
  label: 'leases_to_end',
  text: `select id, lease_token as "leaseToken" from leasehold.live_jobs
    where id = any($1) and state = 'running' and cancel_requested`,
};
const DELETE_GROUPS = {
  label: 'delete_groups',
  text: `delete from leasehold.groups where queue = $1 and name in (
      select name from leasehold.groups where queue = $1 order by name offset ${GROUPS_PER_BATCH} limit ${GROUPS_PER_BATCH}
    ) returning true`,
};
const FORGET = { label: 'forget_queue', text: 'select leasehold.forget_queue($1) as forgotten' };

/** Deletes the jobs in batches, and the settings last, so that a paused queue stays paused while it goes. */
export async function deleteQueue(engine: Engine, name: string, force: boolean): Promise<DeletedQueue> {
  const deadline = performance.now() + BUDGET_MS;
  const unfinished = unfinishedIn((await getQueue(engine, name)).counts);
  if (unfinished > 0 && !force) {
    throw new Problem(
      'invalid_state',
      `The queue has ${unfinished} unfinished ${unfinished === 1 ? 'job' : 'jobs'}. Add force=true to delete them too.`,
    );
  }

  let deletedJobs = 0;
  // A pass frees the children of the parents that it deletes, for the next.
  for (;;) {
    const deletedBefore = deletedJobs;
    for (const state of JOB_STATES.filter((state) => force || isFinished(state))) {
      deletedJobs += await deleteJobsIn(engine, name, state, deadline);
    }
    const [queue] = await readQueues(engine, { name });
    const remainingJobs = queue ? totalOf(queue.counts) : 0;
    if (remainingJobs === 0 && (await forget(engine, name))) return { name, deletedJobs, remainingJobs };
    if (deletedJobs === deletedBefore || performance.now() > deadline) {
      // If there were none, one has just arrived.
      return { name, deletedJobs, remainingJobs: Math.max(remainingJobs, 1) };
    }
  }
}

async function deleteJobsIn(
  engine: Engine,
  queue: string,
  state: JobState,
  deadline: number,
): Promise<number> {
  let deleted = 0;
  let cursor: string | null = null;
  do {
    const { ids, nextCursor } = await matchJobs(engine, { queue, state }, cursor);
    cursor = nextCursor;
    if (ids.length === 0) continue;
    if (!isFinished(state)) await stop(engine, ids);
    deleted += await purgeJobs(engine, ids);
  } while (cursor !== null && performance.now() < deadline);
  return deleted;
}

/** A running job is handed back on its worker's behalf, which ends it as cancelled. */
async function stop(engine: Engine, ids: string[]): Promise<void> {
  await cancelJobs(engine, ids);
  const leases = await engine.db.query<{ id: string; leaseToken: string }>(LEASES, [ids]);
  if (leases.length > 0) await release(engine, UNRESTRICTED, leases);
}

async function forget(engine: Engine, name: string): Promise<boolean> {
  // All but one batch of its groups, which goes with the settings.
  while ((await engine.db.query(DELETE_GROUPS, [name])).length > 0);
  const [row] = await engine.db.query<{ forgotten: boolean }>(FORGET, [name]);
  engine.changes.announce();
  return row?.forgotten ?? false;
}
