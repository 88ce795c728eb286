import { childrenOf, finish, isDown, isFinished, keyHolder, lineUp, Refusal, takeKeyOver } from './state.ts';

const hasBrokenDependency = (model, job) => job.needs.some((n) => isDown(model.jobs[n]));
const wantsKey = (job) => job.uniqueKey !== undefined && !(job.uniqueUntil === 'started' && job.wasClaimed);

/** A job may take its key again from a job that it is going to wait for, even one between two attempts. */
function keyIsTaken(model, job) {
  const holder = wantsKey(job) && keyHolder(model, job);
  return Boolean(holder) && !(!job.hasSplit && job.waitsFor.includes(holder.n));
}

/** Ends every wait that is over. */
export function settle(model) {
  while (model.jobs.some((job) => job.state === 'waiting' && endWait(model, job)));
}

function endWait(model, job) {
  if (job.hasSplit) {
    const children = childrenOf(model, job);
    if (children.every(isFinished)) finish(model, job, children.some(isDown) ? 'failed' : 'completed');
  } else if (hasBrokenDependency(model, job)) finish(model, job, 'cancelled', true);
  else if (job.waitsFor.every((n) => isFinished(model.jobs[n]))) lineUp(model, job);
  return job.state !== 'waiting';
}

export function cancel(model, job) {
  if (job.state === 'cancelled') return;
  if (isFinished(job)) throw new Refusal(409, 'invalid_state');
  if (job.state === 'running') job.cancelRequested = true;
  else {
    finish(model, job, 'cancelled');
    cancelChildren(model, job);
  }
}

export function cancelChildren(model, parent) {
  for (const child of childrenOf(model, parent)) if (!isFinished(child)) cancel(model, child);
}

function failedAncestors(model, job) {
  const parent = model.jobs[job.parent];
  return parent?.state === 'failed' ? [parent, ...failedAncestors(model, parent)] : [];
}

/** Every job that a retry of this one may bring back. */
function broughtBackBy(model, job) {
  const family = (member) => [member, ...childrenOf(model, member).filter(isDown).flatMap(family)];
  const back = new Set(family(job));
  for (const { n, parent } of back) {
    if (model.jobs[parent]?.state === 'failed') back.add(model.jobs[parent]);
    for (const other of model.jobs)
      if (other.broughtDown && !other.isGone && other.waitsFor.includes(n)) back.add(other);
  }
  return [...back];
}

/** Whether some of the jobs could never finish, if all of them were waiting. */
export function haveCycle(model, jobs) {
  const awaited = (job) => (job.hasSplit ? childrenOf(model, job) : job.waitsFor.map((n) => model.jobs[n]));
  const stuck = jobs.filter((job) => awaited(job).some((other) => jobs.includes(other)));
  return stuck.length > 0 && (stuck.length === jobs.length || haveCycle(model, stuck));
}

export const waitingJobs = (model) => model.jobs.filter((job) => job.state === 'waiting');

export function retry(model, job) {
  if (!isDown(job)) throw new Refusal(409, 'invalid_state');
  const codes = [];
  const closesCycle = haveCycle(model, [...waitingJobs(model), ...broughtBackBy(model, job)]);
  if (hasBrokenDependency(model, job) || closesCycle) codes.push('invalid_state');
  if ([job, ...failedAncestors(model, job)].some((each) => keyIsTaken(model, each))) {
    codes.push('unique_conflict');
  }
  if (codes.length > 0) throw new Refusal(409, ...codes);
  job.runAt = model.now;
  revive(model, job);
}

/** A parent that comes back for the sake of one child leaves its other children as they are. */
function revive(model, job, { withChildren = true } = {}) {
  if (keyIsTaken(model, job)) {
    model.undecided ||= keyHolder(model, job).revivedAt === model.now;
    return;
  }
  if (wantsKey(job) && keyHolder(model, job)) takeKeyOver(keyHolder(model, job), job);
  Object.assign(job, { state: 'waiting', revivedAt: model.now, holdsKey: wantsKey(job) });
  Object.assign(job, { broughtDown: false, cancelRequested: false, hasExpired: false });
  if (!job.hasSplit) job.maxAttempts = job.attempt + job.attemptsPerRetry;

  for (const child of withChildren ? childrenOf(model, job) : []) {
    if (isDown(child)) revive(model, child);
    else if (child.state === 'running') child.cancelRequested = false;
  }
  const parent = model.jobs[job.parent];
  if (parent?.state === 'failed') revive(model, parent, { withChildren: false });
  for (const other of model.jobs) {
    if (
      other.isGone ||
      !other.broughtDown ||
      !other.needs.includes(job.n) ||
      hasBrokenDependency(model, other)
    )
      continue;
    if (model.jobs[other.parent]?.state !== 'cancelled') revive(model, other);
  }
}
