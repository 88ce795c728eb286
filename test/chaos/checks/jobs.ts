import { keyOf } from '../load/verbatim.ts';
import { clock, madeJobs, startedBy } from './ledger.ts';

export function* enqueuesAreKept({ enqueues, byKey }) {
  for (const { specs, answers } of enqueues) {
    const keys = specs.map(({ payload }) => keyOf(payload));
    for (const [index, { id }] of (answers ?? []).entries()) {
      if (!byKey.get(keys[index])?.some((job) => job.id === id)) {
        yield `${keys[index]} was acknowledged as job ${id}, which is gone`;
      }
    }
    const stored = keys.filter((key) => byKey.has(key)).length;
    if (!answers && stored > 0 && stored < keys.length) {
      yield `only ${stored} of the ${keys.length} jobs sent together with ${keys[0]} exist`;
    }
  }
}

/** A job without an idempotency key is sent only once, so the same holds for it. */
export function* oneJobPerKey({ enqueues, byKey }) {
  const sent = new Set(enqueues.flatMap(({ specs }) => specs.map(({ payload }) => keyOf(payload))));
  for (const [key, jobs] of byKey) {
    if (jobs[0].schedule) continue;
    if (!sent.has(key)) yield `job ${jobs[0].id} exists, and no call can have made it`;
    else if (jobs.length > 1) yield `${key} made jobs ${jobs.map(({ id }) => id).join(' and ')}`;
  }

  const announced = new Set();
  // A repeated `complete` gets the first answer again, so its children are not marked as duplicates.
  for (const { specs, answers } of enqueues.filter(({ parentId }) => !parentId)) {
    for (const [index, { duplicate }] of (answers ?? []).entries()) {
      if (duplicate) continue;
      const key = keyOf(specs[index].payload);
      if (announced.has(key)) yield `${key} was twice answered as a new job`;
      announced.add(key);
    }
  }
}

export function* contentIsUnchanged(ledger) {
  for (const { job, spec } of madeJobs(ledger)) {
    const changed = [job, ...job.leases].find(({ payload }) => payload !== spec.payload);
    if (changed) yield `job ${job.id} was sent ${spec.payload} and shows ${JSON.stringify(changed.payload)}`;
  }
  for (const job of ledger.jobs.values()) {
    if (job.result == null && job.state !== 'completed') continue;
    const reports = job.leases.flatMap((lease) => lease.reports);
    if (!reports.some(({ verb, item }) => verb === 'complete' && item.result === job.result)) {
      yield `job ${job.id} has the result ${JSON.stringify(job.result)}, which no worker sent`;
    }
  }
}

export function* delaysHold(ledger) {
  for (const { job, spec } of madeJobs(ledger)) {
    const due = Date.parse(job.createdAt) + (spec.delaySeconds ?? 0) * 1000;
    if (startedBy(job) < due) yield `job ${job.id} ran by ${clock(startedBy(job))}, before ${clock(due)}`;
  }
}

/** Jobs that their relatives brought down are for the checks of workflows. */
export function* everythingFinishes({ jobs }) {
  for (const job of jobs.values()) {
    if (!job.finishedAt) yield `job ${job.id} is still ${job.state}`;
    if (job.state !== 'failed' || job.children || job.attempt >= job.maxAttempts) continue;
    const reports = job.leases.flatMap((lease) => lease.reports);
    if (!reports.some(({ item, outcome }) => item.retryable === false && outcome !== 'refused')) {
      yield `job ${job.id} failed with attempts left, and no worker gave it up`;
    }
  }
}

export function* answersAreExpected({ calls }) {
  for (const { client, path, status, answer, sent } of calls) {
    const refusals =
      status === 200 ? (answer.results ?? answer.completed ?? []).filter(({ ok }) => !ok) : [answer];
    const odd = status && refusals.find(({ code }) => code !== 'lease_lost' && code !== 'unavailable');
    if (odd) yield `${client} called ${path} at ${clock(sent)} and got ${status} ${JSON.stringify(odd)}`;
  }
}
