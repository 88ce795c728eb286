import { measureRoundTripMs, startDetour } from '../harness/detour.ts';
import type { Lab } from '../harness/lab.ts';
import { COLUMNS, runContest } from '../peers/contest.ts';
import { type Case, overRounds } from './case.ts';

const ROUND_TRIP_MS = 2;

/** The trip through the proxy takes some time of its own. That is measured once, so that all get the same delay. */
async function delayToAdd(lab: Lab): Promise<number> {
  await using trial = await startDetour(lab, lab.postgres.url, ROUND_TRIP_MS);
  const ownMs = (await measureRoundTripMs(trial.url)) - ROUND_TRIP_MS;
  // More than this is a busy moment, and not the proxy.
  return ROUND_TRIP_MS - Math.min(ownMs, ROUND_TRIP_MS / 4);
}

export const distant: Case = {
  name: 'distant',
  summary: `one-job workloads and pick-up, ${ROUND_TRIP_MS} ms from PostgreSQL, beside other queues`,
  minutes: 7,
  gigabytes: 4,
  async run(lab) {
    const { tables, roundTripsMs } = await runContest(lab, {
      title: `With ${ROUND_TRIP_MS} ms to PostgreSQL`,
      entrants: ['leasehold', 'pg-boss', 'graphile', 'river', 'bullmq-postgres'],
      columns: [COLUMNS.enqueue, COLUMNS.work, COLUMNS.p50, COLUMNS.p99],
      // A pool of 10 is too small at this distance, and 64 measured no quicker than 25.
      conditions: { roundTripMs: await delayToAdd(lab), pool: 25 },
    });
    return { figures: [overRounds('Round trip to PostgreSQL, as measured', roundTripsMs, 'ms')], tables };
  },
};
