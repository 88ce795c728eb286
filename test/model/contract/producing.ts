import { recordVersion } from './backoff.ts';
import { after, hasStarted, isFinished, keyHolder, lineUp, Refusal, takeKeyOver } from './state.ts';

export const UNKNOWN_JOB = -1;

/** `dependsOn` holds jobs, and `dependsOnItems` earlier items of the same call. */
export function enqueue(model, items, parent = undefined) {
  const answers = [];
  const replacements = new Map();
  for (const item of items) {
    const dependsOn = [...item.dependsOn, ...item.dependsOnItems.map((index) => answers[index].n)];
    const known = model.jobs.length;
    const job = jobFor(model, { ...item, dependsOn }, parent, replacements);
    answers.push({ n: job.n, duplicate: job.n < known });
  }
  for (const [job, replacing] of replacements) replace(model, job, replacing);
  for (const { queue, group, groupVersion } of items) recordVersion(model.queues[queue], group, groupVersion);
  return answers;
}

const OPTIONS = ['type', 'group', 'cost', 'strategy', 'timeoutSeconds', 'uniqueUntil', 'onDependencyFailure'];

function replace(model, job, items) {
  const before = { ...job };
  for (const item of items) {
    for (const option of OPTIONS) job[option] = item[option] ?? job[option];
    Object.assign(job, inputOf(model, item), { attemptsPerRetry: item.maxAttempts ?? job.attemptsPerRetry });
  }
  Object.assign(job, {
    checkpoint: null,
    hasExpired: false,
    attemptsReplaced: job.attempt,
    maxAttempts: job.attempt + job.attemptsPerRetry,
  });
  for (const { group, groupVersion } of items) {
    recordVersion(model.queues[job.queue], group ?? job.group, groupVersion);
  }

  if (job.onDependencyFailure === 'run') job.needs = [];
  else if (before.onDependencyFailure === 'run') {
    const sharesKey = ({ queue, uniqueKey }) => queue === job.queue && uniqueKey === job.uniqueKey;
    job.needs = job.waitsFor.filter((n) => !sharesKey(model.jobs[n]));
  }
  if (job.state === 'waiting') return;
  // In another group it starts at the back.
  if (job.group !== before.group) Object.assign(job, { state: 'scheduled', headsLine: false });
  lineUp(model, job);
}

function jobFor(model, item, parent, replacements) {
  const key = item.idempotencyKey && `${item.queue} ${item.idempotencyKey}`;
  if (key in model.idempotencyKeys) return model.jobs[model.idempotencyKeys[key]];

  const holder = keyHolder(model, item);
  const replaces = holder && item.onDuplicate === 'replace';
  let job = holder;
  if (!holder) job = create(model, item, parent);
  else if (replaces && hasStarted(holder)) {
    // It is no child, because the job that it runs after may be an ancestor.
    job = create(model, item, undefined, holder);
    takeKeyOver(holder, job);
  } else if (replaces) replacements.set(holder, [...(replacements.get(holder) ?? []), item]);
  if (key) model.idempotencyKeys[key] = job.n;
  return job;
}

const inputOf = (model, { payload, priority = 0, delaySeconds }) => ({
  payload,
  priority,
  runAt: after(model, delaySeconds),
});

function create(model, item, parent, runsAfter = undefined) {
  for (const n of item.dependsOn) {
    const other = model.jobs[n];
    const isStranger = other && parent && other.parent !== parent.n && !isFinished(other);
    if (!other || other.isGone || isStranger) throw new Refusal(400, 'invalid_request');
  }
  const { maxAttempts = 20, cost = 1, strategy = 'exponential' } = item;
  const job = {
    ...item,
    ...inputOf(model, item),
    n: model.jobs.length,
    state: 'waiting',
    parent: parent?.n,
    waitsFor: runsAfter ? [...item.dependsOn, runsAfter.n] : item.dependsOn,
    needs: item.onDependencyFailure === 'run' ? [] : item.dependsOn,
    holdsKey: item.uniqueKey !== undefined,
    cost,
    strategy,
    attempt: 0,
    maxAttempts,
    attemptsPerRetry: maxAttempts,
    errors: [],
    result: null,
    checkpoint: null,
    cancelRequested: false,
  };
  model.jobs.push(job);
  if (job.waitsFor.length === 0) lineUp(model, job, job.n);
  return job;
}

export function patch(model, job, { priority, maxAttempts, delaySeconds }) {
  if (job.state === 'running' || isFinished(job)) throw new Refusal(409, 'invalid_state');
  if (maxAttempts <= job.attempt) throw new Refusal(400, 'invalid_request');
  if (priority !== undefined) job.priority = priority;
  if (maxAttempts !== undefined) Object.assign(job, { maxAttempts, attemptsPerRetry: maxAttempts });
  if (delaySeconds !== undefined) job.runAt = after(model, delaySeconds);
  if (job.state !== 'waiting') lineUp(model, job);
}
