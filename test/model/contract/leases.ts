import { recordOutcome } from './backoff.ts';
import { enqueue } from './producing.ts';
import { after, childrenOf, finish, lineUp, Refusal } from './state.ts';
import { cancelChildren } from './workflows.ts';

export const RETRY = { baseSeconds: 600, maxSeconds: 1800, jitter: 0 };

export const liveLeases = (model) => model.leases.filter((lease) => lease.ending === undefined);

export function start(model, job, { leaseSeconds, claimId }) {
  const queue = model.queues[job.queue];
  queue.starts.push({ at: model.now, group: job.group });
  Object.assign(job, { state: 'running', attempt: job.attempt + 1, lease: model.leases.length });
  job.headsLine = queue.groupOrdered && job.group !== undefined;
  Object.assign(job, { wasClaimed: true, follows: undefined });
  if (job.uniqueUntil === 'started') job.holdsKey = false;
  const timeoutAt = after(model, job.timeoutSeconds ?? Number.POSITIVE_INFINITY);
  const expiresAt = Math.min(timeoutAt, after(model, leaseSeconds));
  model.leases.push({ n: job.lease, job: job.n, leaseSeconds, claimId, timeoutAt, expiresAt });
}

/** Gives what the answer must hold. A repeat has no effect. */
export function leaseCall(model, verb, lease, fields) {
  const job = model.jobs[lease.job];
  if (lease.ending === undefined) {
    if (verb !== 'heartbeat') lease.ending = verb;
    job.checkpoint = fields.checkpoint ?? job.checkpoint;
    return CALLS[verb](model, job, fields, lease);
  }
  if (lease.ending === verb && (verb !== 'release' || job.lease === lease.n)) return {};
  throw new Refusal(409, 'lease_lost');
}

const CALLS = {
  heartbeat(model, job, { leaseSeconds }, lease) {
    lease.expiresAt = Math.min(lease.timeoutAt, after(model, leaseSeconds ?? lease.leaseSeconds));
    return { cancelRequested: job.cancelRequested };
  },

  complete(model, job, { result, children }) {
    const added = children && enqueue(model, children, job);
    job.result = result;
    recordOutcome(model, job, false);
    job.hasSplit = childrenOf(model, job).length > 0;
    if (!job.hasSplit) finish(model, job, 'completed');
    else if (job.cancelRequested) {
      finish(model, job, 'cancelled');
      cancelChildren(model, job);
    } else Object.assign(job, { state: 'waiting', headsLine: false });
    return { state: job.state, children: added };
  },

  fail(model, job, { error, retryable = true, retryAfterSeconds }) {
    spendAttempt(model, job, error.code, retryAfterSeconds, retryable);
    return { state: job.state };
  },

  release(model, job, { delaySeconds, hold }) {
    job.attempt--;
    if (hold) {
      const { holds } = model.queues[job.queue];
      const held = hold === 'queue' ? hold : `group ${job.group}`;
      holds[held] = Math.max(holds[held] ?? 0, after(model, delaySeconds));
    }
    handBack(model, job, delaySeconds);
    return { state: job.state };
  },
};

function handBack(model, job, delaySeconds) {
  if (job.cancelRequested) return finish(model, job, 'cancelled');
  job.runAt = after(model, delaySeconds);
  lineUp(model, job);
}

function retryDelay({ strategy, attempt, attemptsReplaced = 0 }) {
  const nth = attempt - attemptsReplaced;
  const factor = { fixed: 1, linear: nth, exponential: 2 ** (nth - 1) }[strategy];
  return Math.min(RETRY.maxSeconds, RETRY.baseSeconds * factor);
}

function spendAttempt(model, job, code, delaySeconds, retryable = true) {
  job.errors.push({ attempt: job.attempt, code });
  if (!job.cancelRequested) recordOutcome(model, job, true);
  if (job.cancelRequested || (retryable && job.attempt < job.maxAttempts)) {
    handBack(model, job, delaySeconds ?? retryDelay(job));
  } else finish(model, job, 'failed');
}

export function passTime(model, seconds) {
  model.now = after(model, seconds);
  for (const lease of liveLeases(model).filter(({ expiresAt }) => expiresAt <= model.now)) {
    const job = model.jobs[lease.job];
    lease.ending = 'expiry';
    const code = lease.expiresAt === lease.timeoutAt ? 'timeout' : 'lease_expired';
    spendAttempt(model, job, code, job.hasExpired ? undefined : 0);
    job.hasExpired = true;
  }
  for (const job of model.jobs) if (job.state === 'scheduled') lineUp(model, job, job.runAt);
}
