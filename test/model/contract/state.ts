/**
 * The contract as plain data. Jobs and leases are known by their indexes. Time is in milliseconds, and
 * moves on by one with each call, so that it also tells which of two things happened first.
 */
export function newModel(settings) {
  const queues = settings.map((given) => ({
    ...given,
    ...{ pausedGroups: {}, holds: {}, starts: [], weights: { ...given.weights }, laps: {}, troubles: {} },
  }));
  return { now: 0, queues, jobs: [], leases: [], idempotencyKeys: {} };
}

export class Refusal extends Error {
  status;
  /** Where a call is wrong in several ways, any of them may be reported. */
  codes;

  constructor(status, ...codes) {
    super(`${status} ${codes.join(' or ')}`);
    this.status = status;
    this.codes = codes;
  }
}

export const isDown = (job) => job.state === 'failed' || job.state === 'cancelled';
export const isFinished = (job) => job.state === 'completed' || isDown(job);
export const after = (model, seconds = 0) => model.now + seconds * 1000;
export const childrenOf = (model, parent) => model.jobs.filter((job) => job.parent === parent.n);

export const keyHolder = (model, { queue, uniqueKey }) =>
  model.jobs.find((job) => job.holdsKey && job.queue === queue && job.uniqueKey === uniqueKey);

/** Among jobs that become ready in one call, the lower `rank` is first. Without one, the order is open. */
export function lineUp(model, job, rank = undefined) {
  if (job.runAt > model.now) job.state = 'scheduled';
  else if (job.state !== 'ready') Object.assign(job, { state: 'ready', readySince: model.now, rank });
}

export const hasStarted = (job) => job.state === 'running' || (job.state === 'waiting' && job.hasSplit);

export function takeKeyOver(holder, successor) {
  holder.holdsKey = false;
  Object.assign(successor, { holdsKey: true, follows: holder.n });
}

export function finish(model, job, state, broughtDown = false) {
  const followed = model.jobs[job.follows];
  if (job.holdsKey && followed && !isFinished(followed)) followed.holdsKey = true;
  Object.assign(job, { state, broughtDown, holdsKey: false, follows: undefined, headsLine: false });
}
