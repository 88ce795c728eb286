import { COLUMNS, runContest } from '../peers/contest.ts';
import { type Case, overRounds } from './case.ts';

const ROUND_TRIP_MS = 2;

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
      // A connection spends most of its time waiting, so the libraries get one for each caller.
      conditions: { roundTripMs: ROUND_TRIP_MS, pool: 64 },
    });
    return { figures: [overRounds('Round trip to PostgreSQL, as measured', roundTripsMs, 'ms')], tables };
  },
};
