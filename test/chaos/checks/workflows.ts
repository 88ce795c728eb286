import { keyOf } from '../load/verbatim.ts';
import { clock, groupBy, madeJobs, startedBy, unfinishedUntil } from './ledger.ts';

const childrenByParent = (jobs) => groupBy(jobs.values(), ({ parentId }) => parentId);

/** As the producer asked for them, whatever the job's record says. */
function dependenciesOf({ spec, enqueue }, { jobs, byKey }) {
  const byRef = (spec.dependsOnRefs ?? []).map((ref) => enqueue.specs.find((other) => other.ref === ref));
  return [
    ...(spec.dependsOn ?? []).map((id) => jobs.get(id)),
    ...byRef.map(({ payload }) => byKey.get(keyOf(payload))?.[0]),
  ].filter(Boolean);
}

export function* dependenciesHold(ledger) {
  const children = childrenByParent(ledger.jobs);
  const family = (job) => [job, ...(children.get(job.id) ?? []).flatMap(family)];
  for (const made of madeJobs(ledger)) {
    const { job, spec } = made;
    const dependencies = dependenciesOf(made, ledger);
    for (const awaited of dependencies.flatMap(family)) {
      if (startedBy(job) >= unfinishedUntil(awaited)) continue;
      yield `job ${job.id} ran by ${clock(startedBy(job))}, and job ${awaited.id}, which it waits for, finished ${clock(unfinishedUntil(awaited))}`;
    }
    const broken = dependencies.some(({ state }) => state === 'failed' || state === 'cancelled');
    const doomed = broken && spec.onDependencyFailure !== 'run';
    if (job.finishedAt && job.actions.length === 0 && doomed !== (job.state === 'cancelled')) {
      yield `job ${job.id} is ${job.state}, and its dependencies are [${dependencies.map(({ state }) => state)}]`;
    }
  }
}

export function* parentsFollowChildren(ledger) {
  for (const { job, enqueue } of madeJobs(ledger)) {
    if ((job.parentId ?? undefined) === enqueue.parentId) continue;
    yield `job ${job.id} has the parent ${job.parentId}, and not ${enqueue.parentId}`;
  }
  const byParent = childrenByParent(ledger.jobs);
  for (const job of ledger.jobs.values()) {
    const children = byParent.get(job.id) ?? [];
    const reports = job.leases.flatMap((lease) => lease.reports);
    const asked = reports.find(({ item }) => item.result && item.result === job.result)?.item.children ?? [];
    if (!job.finishedAt) continue;
    if (asked.length !== children.length) {
      yield `job ${job.id} was completed with ${asked.length} children, and has ${children.length}`;
    }
    const expected = children.every(({ state }) => state === 'completed') ? 'completed' : 'failed';
    if (children.length > 0 && (job.state !== expected || children.some((child) => !child.finishedAt))) {
      yield `job ${job.id} is ${job.state}, and its children are [${children.map(({ state }) => state)}]`;
    }
  }
}
