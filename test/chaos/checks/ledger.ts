import { isUnknown } from '../history.ts';
import { keyOf } from '../load/verbatim.ts';
import { boundLease } from './lease-bounds.ts';

/**
 * Sorts one queue's history by what it is about:
 * - `enqueues`: each call or completion that may have made jobs, with its `specs` and, if known, `answers`
 * - `leases`: each lease that a worker heard of, with the `reports` made on it
 * - `jobs`: the final records by id, each with its `leases`; `byKey` finds them by the key in their payload
 */
export function ledgerOf(history) {
  const enqueues = [];
  const leases = [];
  const byToken = new Map();

  function noteReports(verb, call, items, results) {
    for (const [index, item] of items.entries()) {
      const result = results?.[index];
      const known = !isUnknown(call) && result?.code !== 'unavailable';
      const outcome = known ? (result?.ok ? 'accepted' : 'refused') : 'unknown';
      const { sent, answered } = call;
      byToken.get(item.leaseToken)?.reports.push({ verb, outcome, sent, answered, item, result });
      if (item.children && outcome !== 'refused') {
        enqueues.push({ specs: item.children, answers: result?.children, parentId: item.id });
      }
    }
  }

  for (const call of history.calls) {
    const { path, body, status } = call;
    const answer = status === 200 ? call.answer : undefined;
    const [, , area, name, verb] = path.split('/');
    if (area === 'claim') {
      noteReports('complete', call, body.complete ?? [], answer?.completed);
      for (const job of answer?.jobs ?? []) {
        const lease = leaseOf(job, call);
        leases.push(lease);
        byToken.set(job.leaseToken, lease);
      }
    } else if (area === 'leases') noteReports(name, call, body.jobs, answer?.results);
    else if (area === 'queues') enqueues.push({ specs: [body], answers: answer && [answer] });
    else if (name === 'bulk') enqueues.push({ specs: body.jobs, answers: answer?.jobs });
    else noteReports(verb, call, [{ id: name, ...body }], answer && [{ ok: true, ...answer }]);
  }

  const jobs = new Map(history.jobs.map((job) => [job.id, recordOf(job)]));
  for (const lease of leases) {
    Object.assign(lease, boundLease(lease, jobs.get(lease.id), history.settings.defaults.timeoutSeconds));
    jobs.get(lease.id)?.leases.push(lease);
  }
  const byKey = groupBy(jobs.values(), (job) => keyOf(job.payload));
  return { ...history, enqueues, leases, jobs, byKey };
}

// These two name their fields, since spreading a million wide objects takes longer than all the checks.
function leaseOf({ id, attempt, group, payload, leaseToken, leaseSeconds, leaseExpiresAt, timeoutAt }, call) {
  const { client, answered: heldFrom } = call;
  return {
    id,
    attempt,
    group,
    payload,
    leaseToken,
    leaseSeconds,
    leaseExpiresAt,
    timeoutAt,
    client,
    heldFrom,
    reports: [],
  };
}

function recordOf(job) {
  const { id, state, group, attempt, maxAttempts, payload, result, errors } = job;
  const { parentId, children, schedule, createdAt, finishedAt } = job;
  return {
    id,
    state,
    group,
    attempt,
    maxAttempts,
    payload,
    result,
    errors,
    parentId,
    children,
    schedule,
    createdAt,
    finishedAt,
    leases: [],
  };
}

/** Each job that was asked for and exists, once, as `{ job, spec, enqueue }`, in the order of asking. */
export function* madeJobs({ enqueues, byKey }) {
  const seen = new Set();
  for (const enqueue of enqueues) {
    for (const spec of enqueue.specs) {
      const job = byKey.get(keyOf(spec.payload))?.[0];
      if (job && !seen.has(job)) yield { job, spec, enqueue };
      seen.add(job);
    }
  }
}

/** A time by which the job had certainly started, or infinity if it never did. */
export function startedBy(job) {
  const heard = job.leases.map(({ heldFrom }) => heldFrom);
  const ends = job.attempt > 0 ? [...job.errors.map(({ at }) => at), job.finishedAt].filter(Boolean) : [];
  return Math.min(...heard, ...ends.map(Date.parse));
}

/** A time before which the job had certainly not finished. */
export const unfinishedUntil = (job) => (job.finishedAt ? Date.parse(job.finishedAt) : Number.MAX_VALUE);

export function groupBy(items, nameOf) {
  const groups = new Map();
  for (const item of items) {
    const name = nameOf(item);
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

export const clock = (ms) => (ms < 8e15 ? new Date(ms).toISOString() : 'never');
