import { COLUMNS, type Column, type Rounds, runContest, unitOf } from '../peers/contest.ts';
import { ENTRANTS, type EntrantId } from '../peers/entrants.ts';
import { median } from '../statistics.ts';
import { atLeast, atMost, type Case, type Figure, ratio } from './case.ts';

const RIVALS: EntrantId[] = ['pg-boss', 'graphile', 'river', 'bullmq-redis'];
const RIVALS_ON_POSTGRES: EntrantId[] = ['pg-boss', 'graphile', 'river', 'bullmq-postgres'];

/** Leasehold's figure should be this many times the best rival's: at least for a rate, at most for a time. */
const TARGETS: [column: Column, times: number, rivals: EntrantId[]][] = [
  [COLUMNS.enqueue, 1.25, RIVALS],
  [COLUMNS.bulk, 1.25, RIVALS],
  [COLUMNS.work, 1.25, RIVALS],
  [COLUMNS.ahead, 1, ['graphile']],
  [COLUMNS.drain, 1.25, RIVALS],
  [COLUMNS.p50, 1, RIVALS_ON_POSTGRES],
  [COLUMNS.p99, 1, RIVALS_ON_POSTGRES],
];

/** The figure names the rival, since a run of only some contenders may lack the best. */
function judge(rounds: Rounds, [column, times, rivals]: (typeof TARGETS)[number]): Figure[] {
  const ours = rounds('leasehold', column);
  const ranked = rivals
    .map((id) => ({ name: ENTRANTS[id].name, values: rounds(id, column) }))
    .filter(({ values }) => values.length > 0)
    .sort((a, b) => median(a.values) - median(b.values));
  const best = ranked.at(column.share ? 0 : -1);
  if (!best || ours.length === 0) return [];
  const figure = ratio(`${column.title}, to ${best.name}`, ours, best.values, unitOf(column));
  return [column.share ? atMost(times, figure) : atLeast(times, figure)];
}

export const peers: Case = {
  name: 'peers',
  summary: 'five workloads and pick-up latency, beside other queues',
  minutes: 18,
  gigabytes: 10,
  async run(lab) {
    const { rounds, tables } = await runContest(lab, {
      title: 'Beside other queues',
      entrants: Object.keys(ENTRANTS) as EntrantId[],
      columns: Object.values(COLUMNS),
    });
    return { figures: TARGETS.flatMap((target) => judge(rounds, target)), tables };
  },
};
