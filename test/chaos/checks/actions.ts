import { describeLease } from './leases.ts';
import { accepted, clock, mayFinish } from './ledger.ts';

const those = (job, verb, outcome) =>
  job.actions.filter((one) => one.verb === verb && one.outcome === outcome);

/** The job's actions of this kind that may have taken effect after that time. */
const possibleAfter = (job, verb, time) => [
  ...those(job, verb, 'unknown'),
  ...those(job, verb, 'accepted').filter(({ answered }) => answered >= time),
];

export function* cancelsHold({ jobs }) {
  for (const job of jobs.values()) {
    for (const cancel of those(job, 'cancel', 'accepted')) yield* cancelHolds(job, cancel);

    for (const { answered } of those(job, 'cancel', 'refused')) {
      if (job.leases.some(({ reports }) => reports.some((one) => mayFinish(one) && one.sent <= answered)))
        continue;
      yield `job ${job.id} had neither completed nor failed, and its cancel was refused at ${clock(answered)}`;
    }

    // One that a dependency brought down is for the checks of workflows.
    if (job.state !== 'cancelled' || job.errors.some(({ code }) => code === 'dependency_failed')) continue;
    if (!job.uniqueKey && job.actions.length === 0) continue;
    const revived = Math.max(0, ...those(job, 'retry', 'accepted').map(({ sent }) => sent));
    if (possibleAfter(job, 'cancel', revived).length === 0)
      yield `job ${job.id} is cancelled, and no cancel explains it`;
  }
}

/** Until a retry, the job does not start, its worker is told, and it does not end as failed. */
function* cancelHolds(job, { sent, answered }) {
  const standsUntil = Math.min(...possibleAfter(job, 'retry', sent).map((retry) => retry.sent));
  const stands = (from, to) => from > answered && to < standsUntil;
  const since = `its cancel at ${clock(answered)}`;
  for (const lease of job.leases) {
    if (stands(lease.startedAt, lease.heldFrom)) yield `${describeLease(lease)} started after ${since}`;
    const beats = lease.reports.filter(({ verb, outcome }) => verb === 'heartbeat' && outcome === 'accepted');
    if (beats.some((beat) => stands(beat.sent, beat.answered) && !beat.result.cancelRequested)) {
      yield `${describeLease(lease)} was not told of ${since}`;
    }
  }
  if (job.state === 'failed' && !Number.isFinite(standsUntil)) yield `job ${job.id} failed after ${since}`;
}

export function* retriesHold({ jobs }) {
  for (const job of jobs.values()) {
    for (const { sent } of those(job, 'retry', 'accepted')) {
      if (Date.parse(job.startedAt) >= sent || possibleAfter(job, 'cancel', sent).length > 0) continue;
      yield `job ${job.id} was retried at ${clock(sent)}, and did not run again`;
    }

    for (const { since, by } of endsOf(job)) {
      const retries = possibleAfter(job, 'retry', since);
      for (const { sent, answered } of those(job, 'retry', 'refused')) {
        if (sent <= by || retries.some((retry) => retry.sent <= answered)) continue;
        yield `job ${job.id} had ended by ${clock(by)}, and its retry was refused at ${clock(answered)}`;
      }
    }

    for (const lease of job.leases) {
      if (job.attempt <= lease.attempt || accepted(lease, 'fail')?.item.retryable !== false) continue;
      if (possibleAfter(job, 'retry', lease.startedAt).length > 0) continue;
      yield `${describeLease(lease)} was given up, and the job ran again without a retry`;
    }
  }
}

/** The job was certainly failed or cancelled at some moment between each `since` and `by`. */
function endsOf(job) {
  if (job.actions.length === 0) return [];
  const cancels = those(job, 'cancel', 'accepted').filter(({ state }) => state === 'cancelled');
  const givenUp = job.leases.filter((lease) => accepted(lease, 'fail')?.item.retryable === false);
  return [
    ...cancels.map(({ sent, answered }) => ({ since: sent, by: answered })),
    ...givenUp.map((lease) => ({ since: lease.startedAt, by: accepted(lease, 'fail').answered })),
  ];
}
