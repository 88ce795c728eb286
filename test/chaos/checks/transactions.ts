import { keyOf } from '../load/verbatim.ts';
import { describeLease } from './leases.ts';
import { clock, groupBy } from './ledger.ts';

/** By payloads, since a rolled-back id may be another job's. That committed jobs exist is `nothing lost`. */
export function* onlyCommittedJobsRun({ transactions, leases, byKey }) {
  if (transactions.length === 0) return;
  const leasesByKey = groupBy(leases, ({ payload }) => keyOf(payload));
  for (const { body, rolledBack, committing } of transactions) {
    for (const key of body.jobs.map(({ payload }) => keyOf(payload))) {
      if (rolledBack && byKey.has(key))
        yield `${key} was rolled back, and job ${byKey.get(key)[0].id} has it`;
      for (const lease of leasesByKey.get(key) ?? []) {
        if (rolledBack) yield `${describeLease(lease)} ran ${key}, which was rolled back`;
        else if (lease.heldFrom < committing) {
          yield `${describeLease(lease)} ran ${key} before its commit at ${clock(committing)}`;
        }
      }
    }
  }
}
