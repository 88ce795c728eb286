import { keyOf } from '../load/verbatim.ts';
import { describeLease } from './leases.ts';
import { accepted, clock, groupBy, NEVER, startedBy, unfinishedUntil } from './ledger.ts';

const keyed = (jobs) => [...jobs.values()].filter(({ uniqueKey }) => uniqueKey);
const keyedSends = (sends) => [...sends.values()].filter(({ spec }) => spec.uniqueKey);
const replaces = ({ spec }) => spec.onDuplicate === 'replace';

/** From its first start to its finish, a job is the only one of its key that runs. */
export function* oneJobAtATime({ jobs }) {
  for (const [key, ofKey] of groupBy(keyed(jobs), ({ uniqueKey }) => uniqueKey)) {
    const spans = ofKey.map((job) => ({ id: job.id, from: startedBy(job), to: unfinishedUntil(job) }));
    let last = { to: 0 };
    for (const span of spans.filter(({ from, to }) => from < to).sort((a, b) => a.from - b.from)) {
      if (span.from < last.to) {
        yield `job ${span.id} ran by ${clock(span.from)}, and job ${last.id}, which also has ${key}, ran from ${clock(last.from)} to ${clock(last.to)}`;
      }
      if (span.to > last.to) last = span;
    }
  }
}

/** An enqueue gives way only to an unfinished job of its own key. */
export function* duplicatesAreLive({ sends, jobs }) {
  for (const { key, spec, id, from } of keyedSends(sends)) {
    const job = jobs.get(id);
    if (!job) continue;
    if (job.uniqueKey !== spec.uniqueKey)
      yield `${key} has ${spec.uniqueKey}, and its job ${id} has ${job.uniqueKey}`;
    if (job.leases.some((lease) => accepted(lease, 'complete')?.answered < from)) {
      yield `${key} was sent at ${clock(from)}, and gave way to job ${id}, which had completed`;
    }
  }
}

/** Whether `other`, which was acknowledged as the same job, certainly leaves it without the payload of `send`. */
function outdoes(other, send) {
  if (other === send) return false;
  if (replaces(send)) return replaces(other) && other.from > send.by;
  // A payload that does not replace is stored only if it is the job's first.
  return replaces(other) || other.by < send.from;
}

export function* newestPayloadRuns({ sends, jobs }) {
  const byJob = groupBy(keyedSends(sends), ({ id }) => id);
  for (const job of keyed(jobs)) {
    const sightings = [
      { what: `job ${job.id}`, payload: job.payload, at: NEVER },
      ...job.leases.map((lease) => ({
        what: describeLease(lease),
        payload: lease.payload,
        at: lease.startedAt,
      })),
    ];
    for (const { what, payload, at } of sightings) {
      const send = sends.get(keyOf(payload));
      if (!send) continue;
      if (send.id && send.id !== job.id)
        yield `${what} has ${send.key}, which was acknowledged as job ${send.id}`;
      const better = byJob.get(job.id)?.find((other) => other.by < at && outdoes(other, send));
      if (better)
        yield `${what} has ${send.key}, although ${better.key} was acknowledged at ${clock(better.by)}`;
    }
    const last = job.leases.find(({ leaseToken }) => leaseToken === keyOf(job.result));
    if (last && keyOf(last.payload) !== keyOf(job.payload)) {
      yield `job ${job.id} was completed with ${keyOf(last.payload)}, so ${keyOf(job.payload)} never ran`;
    }
  }
}

/** A payload runs as the type that it was sent with, and has a full set of attempts. */
export function* optionsGoWithPayload({ sends, jobs }) {
  for (const { leases } of keyed(jobs)) {
    for (const lease of leases) {
      const { key, spec } = sends.get(keyOf(lease.payload)) ?? {};
      if (spec?.type && spec.type !== lease.type) {
        yield `${describeLease(lease)} ran ${key} as ${lease.type}, and not as ${spec.type}`;
      }
      const spentBefore = leases.find(({ attempt, released }) => attempt === lease.attempt - 1 && !released);
      const isFirst = lease.attempt === 1 || (spentBefore && spentBefore.payload !== lease.payload);
      const left = lease.maxAttempts - lease.attempt + 1;
      if (isFirst && left < spec?.maxAttempts) {
        yield `${describeLease(lease)} began ${key} with ${left} attempts, and not ${spec.maxAttempts}`;
      }
    }
  }
}
