import { COLUMNS, type Column, runContest } from '../peers/contest.ts';
import type { EntrantId } from '../peers/entrants.ts';
import { judge } from '../peers/judge.ts';
import type { Case } from './case.ts';

const RIVALS: EntrantId[] = ['pg-boss', 'graphile', 'river', 'bullmq-redis'];
const RIVALS_ON_POSTGRES: EntrantId[] = ['pg-boss', 'graphile', 'river', 'bullmq-postgres'];

const TARGETS: [column: Column, times: number, rivals: EntrantId[]][] = [
  [COLUMNS.enqueue, 1.25, RIVALS],
  [COLUMNS.bulk, 1.25, RIVALS],
  [COLUMNS.work, 1.25, RIVALS],
  [COLUMNS.ahead, 1, ['graphile']],
  [COLUMNS.drain, 1.25, RIVALS],
  [COLUMNS.p50, 1, RIVALS_ON_POSTGRES],
  [COLUMNS.p99, 1, RIVALS_ON_POSTGRES],
];

export const peers: Case = {
  name: 'peers',
  summary: 'five workloads and pick-up latency, beside other queues',
  minutes: 18,
  gigabytes: 10,
  async run(lab) {
    const { rounds, tables } = await runContest(lab, {
      title: 'Beside other queues',
      entrants: ['leasehold', ...RIVALS, 'bullmq-postgres', 'raw'],
      columns: Object.values(COLUMNS),
    });
    const figures = TARGETS.flatMap(([column, times, rivals]) =>
      judge(rounds, { ours: 'leasehold', column, times, rivals }),
    );
    return { figures, tables };
  },
};
