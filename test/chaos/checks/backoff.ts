// The queue's rule backs off from the first failure, so every failure starts a wait of at least `baseSeconds`.
import { ownErrors } from './lease-bounds.ts';
import { describeLease } from './leases.ts';
import { accepted, clock, groupBy, NEVER } from './ledger.ts';
import { crowds } from './limits.ts';

/** A statement that takes longer than this is ended by the instances' time-out. */
const LONGEST_STATEMENT_MS = 5000;

/**
 * Each group with its leases that were asked for after a failure, as `{ lease, failedAt }` for the latest such. The
 * time of the start will not do, since a claim looks at the group's state a moment before that.
 */
function* groupsOf({ jobs, settings }) {
  if (!settings.groupBackoff) return;
  for (const [group, ofGroup] of groupBy(jobs.values(), (job) => job.group)) {
    if (!group) continue;
    const failures = ofGroup.flatMap(failuresOf).sort((a, b) => b.at - a.at);
    const starts = ofGroup
      .flatMap(({ leases }) => leases)
      .map((lease) => ({ lease, failedAt: failures.find(({ by }) => by < lease.askedAt)?.at }))
      .filter(({ failedAt }) => failedAt !== undefined);
    yield { group, jobs: ofGroup, starts };
  }
}

/** A failure has the time `at`, but a claim is bound by it only from its commit, which was over `by` then. */
function failuresOf(job) {
  return ownErrors(job).map(({ attempt, at }) => {
    const proofs = job.leases.map((lease) => {
      if (lease.attempt > attempt) return lease.heldFrom;
      return (lease.attempt === attempt && accepted(lease, 'fail')?.answered) || NEVER;
    });
    return { at: Date.parse(at), by: Math.min(...proofs) };
  });
}

const anyBetween = (spans, from, to) => spans.some((span) => span.from <= to && span.to >= from);

export function* waitsHold(ledger) {
  for (const { group, starts } of groupsOf(ledger)) {
    // Only transactions send versions. One whose commit got no answer ended with its server.
    const versions = ledger.transactions
      .filter(
        ({ rolledBack, body }) =>
          !rolledBack && body.jobs.some((job) => job.groupVersion && job.group === group),
      )
      .map(({ sent, committing = sent, answered = NEVER }) => ({ from: committing, to: answered }));
    for (const { lease, failedAt } of starts) {
      const until = failedAt + ledger.settings.groupBackoff.baseSeconds * 1000;
      if (lease.startedAt >= until || anyBetween(versions, failedAt, lease.heldFrom)) continue;
      yield `${describeLease(lease)} started at ${clock(lease.startedAt)}, and ${group} was to wait until ${clock(until)}`;
    }
  }
}

/** A lease is certainly a probe if nothing of its group can have succeeded since a failure. */
export function* oneProbeAtATime(ledger) {
  for (const { group, jobs, starts } of groupsOf(ledger)) {
    const successes = jobs
      .filter(({ state }) => state === 'completed')
      .map(({ finishedAt, leases }) => {
        const from = Date.parse(finishedAt);
        const answers = leases.map((lease) => accepted(lease, 'complete')?.answered ?? NEVER);
        return { from, to: Math.min(from + LONGEST_STATEMENT_MS, ...answers) };
      });
    const probes = starts.filter(({ lease, failedAt }) => !anyBetween(successes, failedAt, lease.heldFrom));
    for (const live of crowds(
      probes.map(({ lease }) => lease),
      1,
    ))
      yield `${group} was probed by ${live} at once`;
  }
}
