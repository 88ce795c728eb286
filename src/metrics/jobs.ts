import type { Engine } from '../engine/engine.ts';
import { OTHER_QUEUES, QueueLabels } from './queue-labels.ts';
import type { Tallies } from './tallies.ts';

const JOB_SECONDS = [0.005, 0.025, 0.1, 0.5, 1, 5, 15, 60, 300, 900, 3600, 14_400, 86_400];
const FAILED_DELIVERIES = ['rejected', 'timeout', 'unreachable'];

/**
 * Drops the series of queues that have to make room, and opens those for failures. `existing`, if it is known, is
 * all the queues that there were at `readAt`.
 */
type Update = (existing: ReadonlySet<string> | undefined, readAt: number) => void;

/** Counts what this instance does with jobs. */
export function countJobs(tallies: Tallies, { events, pushHealth }: Engine): Update {
  const enqueued = tallies.counter(
    { name: 'leasehold_jobs_enqueued_total', help: 'Jobs enqueued through this instance.' },
    ['queue'],
  );
  const ended = tallies.counter(
    {
      name: 'leasehold_attempts_total',
      help: 'Attempts that ended, by how (complete, fail, release, suspend, expire) and by the state that the job went to.',
    },
    ['queue', 'ending', 'state'],
  );
  const reclaimed = tallies.counter(
    { name: 'leasehold_reclaims_total', help: 'Jobs taken back because their lease or timeout ran out.' },
    ['queue'],
  );
  const expired = tallies.counter(
    {
      name: 'leasehold_jobs_expired_total',
      help: 'Jobs cancelled because their expiresAt came before they could start.',
    },
    ['queue'],
  );
  const waited = tallies.histogram(
    { name: 'leasehold_job_wait_seconds', help: 'Time from becoming ready to being claimed.' },
    'queue',
    JOB_SECONDS,
  );
  const ran = tallies.histogram(
    { name: 'leasehold_job_run_seconds', help: 'Time from being claimed to the end of the attempt.' },
    'queue',
    JOB_SECONDS,
  );
  const delivered = tallies.counter(
    {
      name: 'leasehold_push_deliveries_total',
      help: 'Deliveries by outcome: completed, deferred, rejected, timeout, unreachable or aborted.',
    },
    ['queue', 'outcome'],
  );
  const took = tallies.histogram(
    {
      name: 'leasehold_push_duration_seconds',
      help: 'Time of a delivery, from the lookup to the end of its answer.',
    },
    'queue',
    JOB_SECONDS,
  );

  const labels = new QueueLabels();
  events.on('enqueued', (queue) => enqueued.add(labels.of(queue)));
  events.on('expired', (queue) => expired.add(labels.of(queue, true)));
  events.on('started', (queue, seconds) => waited.observe(labels.of(queue), seconds));
  events.on('ended', (queue, ending, state, seconds) => {
    const label = labels.of(queue, ending === 'fail' || ending === 'expire');
    ended.add(label, ending, state);
    ran.observe(label, seconds);
    if (ending === 'expire') reclaimed.add(label);
  });
  events.on('delivered', (queue, outcome, seconds) => {
    const label = labels.of(queue, FAILED_DELIVERIES.includes(outcome));
    delivered.add(label, outcome);
    took.observe(label, seconds);
  });
  return (existing, readAt) => {
    const kept = labels.prune(existing, performance.now(), readAt);
    const queues = existing ?? [...kept].filter((label) => label !== OTHER_QUEUES);
    for (const queue of queues) {
      kept.add(queue);
      reclaimed.open(queue);
      expired.open(queue);
      if (pushHealth.has(queue)) for (const outcome of FAILED_DELIVERIES) delivered.open(queue, outcome);
      for (const ending of ['fail', 'expire']) {
        for (const state of ['scheduled', 'ready', 'failed']) ended.open(queue, ending, state);
      }
    }
    for (const metric of [enqueued, ended, reclaimed, expired, waited, ran, delivered, took])
      metric.keepOnly(kept);
  };
}
