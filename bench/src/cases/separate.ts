import { CALLERS } from '../peers/contender.ts';
import { COLUMNS, runContest } from '../peers/contest.ts';
import type { Case } from './case.ts';

export const separate: Case = {
  name: 'separate',
  summary: `one-job workloads from ${CALLERS} separate client instances, beside other queues`,
  minutes: 7,
  gigabytes: 4,
  async run(lab) {
    const { tables } = await runContest(lab, {
      title: `With ${CALLERS} separate instances`,
      entrants: ['leasehold', 'pg-boss', 'graphile', 'river', 'bullmq-redis', 'bullmq-postgres'],
      columns: [COLUMNS.enqueue, { ...COLUMNS.work, title: `${CALLERS} workers of one slot` }],
      // In each instance, a connection to listen, one to fetch and one to complete. More would lie idle.
      conditions: { instances: CALLERS, pool: 3 },
    });
    return { figures: [], tables };
  },
};
