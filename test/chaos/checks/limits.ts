import { describeLease } from './leases.ts';
import { clock, groupBy, madeJobs, startedBy, unfinishedUntil } from './ledger.ts';

/** Each limit that is set, with the leases that it applies to. */
function* scopes(leases, queueLimit, groupLimit) {
  if (queueLimit) yield { scope: 'the queue', limit: queueLimit, leases };
  if (!groupLimit) return;
  for (const [group, ofGroup] of groupBy(leases, (lease) => lease.group)) {
    if (group) yield { scope: group, limit: groupLimit, leases: ofGroup };
  }
}

export function* concurrencyHolds({ leases: all, settings }) {
  const perGroup = settings.groupOrdered ? 1 : settings.groupConcurrency;
  for (const { scope, limit, leases } of scopes(all, settings.concurrency, perGroup)) {
    let live = [];
    for (const lease of leases.toSorted((a, b) => a.heldFrom - b.heldFrom)) {
      live = [...live, lease].filter(({ heldUntil }) => heldUntil > lease.heldFrom);
      if (live.length > limit) yield `${scope} allows ${limit} and ran ${live.map(describeLease).join(', ')}`;
    }
  }
}

export function* ratesHold({ leases: all, settings }) {
  for (const { scope, limit, leases } of scopes(all, settings.rateLimit, settings.groupRateLimit)) {
    const starts = leases.map(({ startedAt }) => startedAt).sort((a, b) => a - b);
    for (const [index, last] of starts.slice(limit.jobs).entries()) {
      if (last - starts[index] >= limit.perSeconds * 1000) continue;
      yield `${scope} allows ${limit.jobs} starts in ${limit.perSeconds} s, and had one more from ${clock(starts[index])} to ${clock(last)}`;
    }
  }
}

/** The queue has one producer, which sends nothing new until its last call is acknowledged. */
export function* orderHolds(ledger) {
  if (!ledger.settings.groupOrdered) return;
  const last = new Map();
  for (const { job } of madeJobs(ledger)) {
    const ahead = last.get(job.group);
    if (ahead && startedBy(job) < unfinishedUntil(ahead)) {
      yield `job ${job.id} ran by ${clock(startedBy(job))}, and job ${ahead.id}, ahead of it, finished ${clock(unfinishedUntil(ahead))}`;
    }
    if (job.group) last.set(job.group, job);
  }
}
