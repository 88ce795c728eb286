import { after, isFinished, keyHolder, lineUp, Refusal } from './state.ts';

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
  for (const [job, item] of replacements) {
    Object.assign(job, inputOf(model, item), { checkpoint: null });
    if (job.state !== 'waiting') lineUp(model, job);
  }
  return answers;
}

function jobFor(model, item, parent, replacements) {
  const key = item.idempotencyKey && `${item.queue} ${item.idempotencyKey}`;
  if (key in model.idempotencyKeys) return model.jobs[model.idempotencyKeys[key]];

  const holder = keyHolder(model, item);
  const replaces = holder && item.onDuplicate === 'replace';
  let job = holder;
  if (!holder) job = create(model, item, parent);
  else if (replaces && (holder.state === 'running' || holder.hasSplit)) {
    // It is no child, because the job that it runs after may be an ancestor.
    job = create(model, item, undefined, holder);
    holder.holdsKey = false;
  } else if (replaces) replacements.set(holder, item);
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
    if (!other || isStranger) throw new Refusal(400, 'invalid_request');
  }
  const { maxAttempts = 20 } = item;
  const job = {
    ...item,
    ...inputOf(model, item),
    n: model.jobs.length,
    state: 'waiting',
    parent: parent?.n,
    waitsFor: runsAfter ? [...item.dependsOn, runsAfter.n] : item.dependsOn,
    needs: item.onDependencyFailure === 'run' ? [] : item.dependsOn,
    holdsKey: item.uniqueKey !== undefined,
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
