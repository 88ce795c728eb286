import { COLUMNS, runContest } from '../peers/contest.ts';
import type { EntrantId } from '../peers/entrants.ts';
import { judge } from '../peers/judge.ts';
import type { Case } from './case.ts';

const CELERY: EntrantId[] = ['celery-prefork', 'celery-threads', 'celery-gevent'];
const MEASURED = [COLUMNS.enqueue, COLUMNS.work];

const TARGETS: [ours: EntrantId, times: number, rivals: EntrantId[]][] = [
  ['python-threads', 3, CELERY],
  ['python-asyncio', 3, CELERY],
  ['python-untyped', 3, CELERY],
  ['go', 1, ['river']],
];

export const sdks: Case = {
  name: 'sdks',
  summary: 'one-job workloads through the Python and Go SDKs, beside Celery and River',
  minutes: 10,
  gigabytes: 4,
  async run(lab) {
    const { rounds, tables } = await runContest(lab, {
      title: 'From Python and Go',
      entrants: ['python-threads', 'python-asyncio', 'python-untyped', ...CELERY, 'go', 'river'],
      columns: MEASURED,
    });
    const figures = TARGETS.flatMap(([ours, times, rivals]) =>
      MEASURED.flatMap((column) => judge(rounds, { ours, column, times, rivals })),
    );
    return { figures, tables };
  },
};
