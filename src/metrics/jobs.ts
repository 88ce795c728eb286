import type { Registry } from 'prom-client';
import type { Engine } from '../engine/engine.ts';
import { Distribution, Tally } from './tallies.ts';

const JOB_SECONDS = [0.005, 0.025, 0.1, 0.5, 1, 5, 15, 60, 300, 900, 3600, 14_400, 86_400];

/** Counts what this instance does with jobs. Returns a function that drops the series of deleted queues. */
export function countJobs(registry: Registry, { events }: Engine): (queues: ReadonlySet<string>) => void {
  const enqueued = new Tally(
    registry,
    { name: 'leasehold_jobs_enqueued_total', help: 'Jobs enqueued through this instance.' },
    ['queue'],
  );
  const ended = new Tally(
    registry,
    {
      name: 'leasehold_attempts_total',
      help: 'Attempts that ended, by how (complete, fail, release, expire) and by the state that the job went to.',
    },
    ['queue', 'ending', 'state'],
  );
  const reclaimed = new Tally(
    registry,
    { name: 'leasehold_reclaims_total', help: 'Jobs taken back because their lease or timeout ran out.' },
    ['queue'],
  );
  const waited = new Distribution(
    registry,
    { name: 'leasehold_job_wait_seconds', help: 'Time from becoming ready to being claimed.' },
    'queue',
    JOB_SECONDS,
  );
  const ran = new Distribution(
    registry,
    { name: 'leasehold_job_run_seconds', help: 'Time from being claimed to the end of the attempt.' },
    'queue',
    JOB_SECONDS,
  );

  events.on('enqueued', (queue) => enqueued.add(queue));
  events.on('started', (queue, seconds) => waited.observe(queue, seconds));
  events.on('ended', (queue, ending, state, seconds) => {
    ended.add(queue, ending, state);
    ran.observe(queue, seconds);
    if (ending === 'expire') reclaimed.add(queue);
  });
  return (queues) => {
    for (const metric of [enqueued, ended, reclaimed, waited, ran]) metric.keepOnly(queues);
  };
}
