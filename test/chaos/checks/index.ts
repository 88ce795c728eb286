import * as jobs from './jobs.ts';
import * as leases from './leases.ts';
import { ledgerOf } from './ledger.ts';
import * as limits from './limits.ts';
import * as schedules from './schedules.ts';
import * as workflows from './workflows.ts';

/** Each check yields a sentence for every violation that it finds in a ledger. */
const RULES = {
  'nothing lost': [jobs.enqueuesAreKept, leases.reportsAreKept],
  'one job per key': [jobs.oneJobPerKey],
  'content unchanged': [jobs.contentIsUnchanged],
  'one live lease': [leases.oneLiveLease],
  'complete is final': [leases.completeIsFinal],
  'leases honoured': [leases.leasesAreHonoured],
  'attempts add up': [leases.attemptsAddUp],
  concurrency: [limits.concurrencyHolds],
  'rate limit': [limits.ratesHold],
  order: [limits.orderHolds],
  delay: [jobs.delaysHold],
  dependencies: [workflows.dependenciesHold],
  children: [workflows.parentsFollowChildren],
  'one job per tick': [schedules.oneJobPerTick],
  'everything finishes': [jobs.everythingFinishes],
  'expected answers': [jobs.answersAreExpected],
};

/**
 * Yields `{ rule, detail }` for each violation in one queue's history: its `settings` and `schedules`, its
 * `calls`, the final records of its `jobs`, and `calmAt`, when the faults stopped.
 */
export function* violationsIn(history) {
  const ledger = ledgerOf(history);
  for (const [rule, checks] of Object.entries(RULES)) {
    for (const check of checks) for (const detail of check(ledger)) yield { rule, detail };
  }
}
