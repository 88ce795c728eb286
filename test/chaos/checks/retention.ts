// These jobs leave no records, so their finishes are bounded by the workers' reports.
import { clock, groupBy, mayFinish, NEVER } from './ledger.ts';

export function* nothingGoesEarly(ledger) {
  const { retention } = ledger.settings;
  if (!retention) return;
  const leases = groupBy(ledger.leases, ({ id }) => id);
  const { parents, children, dependants, required } = relativesIn(ledger);
  const endings = (id) => (leases.get(id) ?? []).flatMap(({ reports }) => reports.filter(mayFinish));

  function earliestFinish(id) {
    const reported = endings(id).map(({ sent }) => sent);
    // A job that no worker finished can only have been cancelled by a dependency.
    const own = reported.length > 0 ? reported : (required.get(id) ?? []).map(earliestFinish);
    return Math.max(Math.min(...own), ...(children.get(id) ?? []).map(earliestFinish));
  }

  function keptUntil(id) {
    const mayHaveCompleted = endings(id).some(({ verb }) => verb === 'complete');
    const { completedSeconds, failedSeconds } = retention;
    const seconds = mayHaveCompleted ? Math.min(completedSeconds, failedSeconds) : failedSeconds;
    const reasons = [
      { until: earliestFinish(id) + seconds * 1000, why: 'its retention' },
      ...(dependants.get(id) ?? []).map((other) => ({
        until: earliestFinish(other),
        why: `its dependant ${other}`,
      })),
      ...(parents.has(id) ? [{ until: keptUntil(parents.get(id)).until, why: 'its parent' }] : []),
    ];
    return reasons.sort((a, b) => b.until - a.until)[0];
  }

  const acknowledged = new Set(ledger.enqueues.flatMap(({ answers = [] }) => answers.map(({ id }) => id)));
  for (const { id, gone, answered } of ledger.looks) {
    // Of a child that nobody heard of, it is not known what could have cancelled it.
    if (!gone || (!acknowledged.has(id) && endings(id).length === 0)) continue;
    const { until, why } = keptUntil(id);
    if (answered < until)
      yield `job ${id} was gone at ${clock(answered)}, and ${why} kept it until ${clock(until)}`;
  }
  for (const id of acknowledged) {
    if (!ledger.jobs.has(id) && earliestFinish(id) === NEVER)
      yield `job ${id} is gone, and cannot have finished`;
  }
}

/** By ids, since an enqueue that is repeated after its job was collected makes another. */
function relativesIn({ enqueues }) {
  const [parents, children, dependants, required] = [new Map(), new Map(), new Map(), new Map()];
  const add = (map, id, other) => map.set(id, [...(map.get(id) ?? []), other]);
  for (const { specs, answers = [], parentId } of enqueues) {
    for (const [index, { id, duplicate }] of answers.entries()) {
      if (duplicate) continue;
      const { dependsOn = [], dependsOnRefs = [], onDependencyFailure } = specs[index];
      const byRef = dependsOnRefs.map((ref) => answers[specs.findIndex((spec) => spec.ref === ref)].id);
      for (const dependency of [...dependsOn, ...byRef]) add(dependants, dependency, id);
      if (onDependencyFailure !== 'run') required.set(id, [...dependsOn, ...byRef]);
      if (!parentId) continue;
      parents.set(id, parentId);
      add(children, parentId, id);
    }
  }
  return { parents, children, dependants, required };
}

/** The run waits for the queue to be empty, as it waits for the others to drain. */
export function* whatIsDueGoes({ jobs, settings }) {
  if (!settings.retention) return;
  const left = [...jobs.values()];
  // An unfinished job is a violation already, and may be why the others are kept.
  if (left.some(({ finishedAt }) => !finishedAt)) return;
  for (const { id, finishedAt } of left) yield `job ${id} finished at ${finishedAt}, and was never collected`;
}
