import * as actions from './actions.ts';
import * as backoff from './backoff.ts';
import * as bystander from './bystander.ts';
import * as costs from './costs.ts';
import * as expiry from './expiry.ts';
import * as jobs from './jobs.ts';
import * as leases from './leases.ts';
import { ledgerOf } from './ledger.ts';
import * as limits from './limits.ts';
import * as onFinish from './on-finish.ts';
import * as push from './push.ts';
import * as retention from './retention.ts';
import * as schedules from './schedules.ts';
import * as signals from './signals.ts';
import * as sqs from './sqs.ts';
import { sqsLedgerOf } from './sqs-ledger.ts';
import * as steps from './steps.ts';
import * as transactions from './transactions.ts';
import * as unique from './unique.ts';
import * as workflows from './workflows.ts';

/** Each check yields a sentence for every violation that it finds in a ledger. */
const RULES = {
  'nothing lost': [jobs.enqueuesAreKept, leases.reportsAreKept],
  'one job per key': [jobs.oneJobPerKey],
  'first answer': [jobs.repeatsGetFirstAnswer],
  'content unchanged': [jobs.contentIsUnchanged],
  'one live lease': [leases.oneLiveLease],
  'complete is final': [leases.completeIsFinal],
  'leases honoured': [leases.leasesAreHonoured],
  'attempts add up': [leases.attemptsAddUp],
  concurrency: [limits.concurrencyHolds],
  'rate limit': [limits.ratesHold],
  'shared concurrency': [limits.shared(limits.concurrencyHolds)],
  'shared rate limit': [limits.shared(limits.ratesHold)],
  order: [limits.orderHolds],
  delay: [jobs.delaysHold],
  dependencies: [workflows.dependenciesHold],
  children: [workflows.parentsFollowChildren],
  'steps never change': [steps.stepsNeverChange, steps.stepsAreAsSent],
  waits: [steps.waitsEndForACause, signals.oldestSignalGoesFirst],
  'nothing stranded': [steps.nothingIsStranded],
  'no signal lost': [signals.noSignalIsLost],
  'signal taken once': [signals.signalsAreTakenOnce],
  expiry: [expiry.nothingStartsLate, expiry.nothingExpiresEarly],
  'one notice per finish': [onFinish.oneNoticeForEachFinish],
  'one job per tick': [schedules.oneJobPerTick],
  cancel: [actions.cancelsHold],
  retry: [actions.retriesHold],
  'unique key': [unique.oneJobAtATime, unique.duplicatesAreLive],
  replace: [unique.newestPayloadRuns, unique.optionsGoWithPayload],
  cost: [costs.claimsFit],
  'costly job starts': [costs.costlyJobStarts],
  backoff: [backoff.waitsHold],
  'one probe': [backoff.oneProbeAtATime],
  retention: [retention.nothingGoesEarly, retention.whatIsDueGoes],
  transactions: [transactions.onlyCommittedJobsRun],
  'prompt calls': [bystander.prompt('calls')],
  'prompt reclaims': [bystander.prompt('reclaims')],
  'prompt due jobs': [bystander.prompt('due jobs')],
  'prompt dependants': [bystander.prompt('dependants')],
  'enough judged': [bystander.enoughIsJudged],
  'everything finishes': [jobs.everythingFinishes],
  'expected answers': [jobs.answersAreExpected],
};

const SQS_RULES = {
  'nothing lost': [sqs.messagesAreKept],
  'content unchanged': [sqs.messagesAreUnchanged],
  deduplication: [sqs.noExtraMessages],
  visibility: [sqs.visibilityHolds],
  'delete is final': [sqs.timelyDeletesAreFinal],
  'FIFO order': [sqs.groupsKeepOrder],
  redrive: [sqs.redriveHolds],
  'everything finishes': [sqs.everyMessageGoes],
  'expected answers': [sqs.answersAreExpected],
};

const PUSH_RULES = {
  'nothing lost': [jobs.enqueuesAreKept],
  'one job per key': [jobs.oneJobPerKey],
  'content unchanged': [push.deliveriesAreUnchanged],
  'signed deliveries': [push.deliveriesAreSigned],
  'finished as told': [push.jobsFinishAsTold],
  'push concurrency': [push.deliveriesKeepToLimit],
  'expected answers': [jobs.answersAreExpected],
};

function rulesAndLedgerOf(history) {
  if (history.sqs) return [SQS_RULES, sqsLedgerOf(history)];
  return history.push ? [PUSH_RULES, push.pushLedgerOf(history)] : [RULES, ledgerOf(history)];
}

/** The rules that need no final records, which a queue with a short retention does not leave. */
const WITHOUT_RECORDS = [
  'one live lease',
  'retention',
  'transactions',
  'everything finishes',
  'expected answers',
];

/**
 * Yields `{ rule, detail }` for each violation in one queue's history: its `settings` and `schedules`, its
 * `calls`, the final records of its `jobs`, and `calmAt`, when the faults stopped. It may have
 * `sharedLimits` and the `notices` of `onFinish`, and its jobs their `steps` and `signals`.
 * One with `sqs` or `push`, as in queues.ts, has rules of its own.
 * The bystander's also has the `outages`, the machine's `stalls`, and `bystander`, with the names of its `instance` and of all `instances`.
 */
export function* violationsIn(history) {
  const [rules, ledger] = rulesAndLedgerOf(history);
  for (const [rule, checks] of Object.entries(rules)) {
    if (history.settings.retention && !WITHOUT_RECORDS.includes(rule)) continue;
    for (const check of checks) for (const detail of check(ledger)) yield { rule, detail };
  }
}
