import type { Workload } from '../peers/contender.ts';
import { buildRiver, type Entrant, type Scores, takeTurn } from '../peers/turn.ts';
import { median, percentile } from '../statistics.ts';
import { atLeast, atMost, type Case, type Figure, ratio } from './case.ts';

export const ENTRANTS: Record<string, Entrant> = {
  leasehold: { name: 'Leasehold', module: 'leasehold', singleJobs: 10_000 },
  'pg-boss': { name: 'pg-boss', module: 'pg-boss' },
  graphile: { name: 'graphile-worker', module: 'graphile-worker', singleJobs: 4000 },
  // It fetches ahead of its workers, which is not one job a claim; it is shown but sets no target.
  'graphile-local': {
    name: 'graphile-worker, local queue',
    module: 'graphile-worker',
    singleJobs: 15_000,
    workloads: ['work'],
  },
  river: { name: 'River', module: 'river', jobs: 60_000, singleJobs: 10_000 },
  'bullmq-redis': { name: 'BullMQ on Redis', module: 'bullmq', redis: true, jobs: 15_000 },
  'bullmq-postgres': { name: 'BullMQ on PostgreSQL', module: 'bullmq', jobs: 4000 },
  'no-http': {
    name: 'Limit: the same SQL, no HTTP',
    module: 'engine',
    workloads: ['bulk', 'drain', 'enqueue', 'work'],
  },
  'empty-route': { name: 'Limit: an empty Fastify route', module: 'empty-route', workloads: ['enqueue'] },
};

interface Column {
  title: string;
  workload: Workload;
  /** For a latency, which percentile. */
  share?: number;
  /** For a rate, how many times that of the better Node library Leasehold should reach. */
  lead?: number;
}

const COLUMNS: Column[] = [
  { title: 'One-job enqueue', workload: 'enqueue', lead: 3 },
  { title: 'One-job work', workload: 'work', lead: 2 },
  { title: 'Batch drain', workload: 'drain', lead: 1.5 },
  { title: 'Bulk enqueue', workload: 'bulk', lead: 1 },
  { title: 'Pick-up p50', workload: 'latency', share: 0.5 },
  { title: 'Pick-up p99', workload: 'latency', share: 0.99 },
];

function score(turns: Scores[] | undefined, { workload, share }: Column): number | undefined {
  const values = turns?.flatMap((scores) => scores[workload] ?? []) ?? [];
  if (values.length === 0) return undefined;
  return share ? percentile(values, share) : median(values);
}

function judge(turns: Map<string, Scores[]>, column: Column): Figure[] {
  const [ours, boss, graphile, river] = ['leasehold', 'pg-boss', 'graphile', 'river'].map((id) =>
    score(turns.get(id), column),
  );
  const { title, lead } = column;
  if (!ours) return [];
  if (!lead)
    return graphile ? [atMost(1.5, ratio(`${title}, to graphile-worker`, ours, graphile, 'ms'))] : [];
  const figures: Figure[] = [];
  if (boss && graphile) {
    const name = `${title}, to the better of pg-boss and graphile-worker`;
    figures.push(atLeast(lead, ratio(name, ours, Math.max(boss, graphile))));
  }
  if (river) figures.push(atLeast(1, ratio(`${title}, to River`, ours, river)));
  return figures;
}

export const peers: Case = {
  name: 'peers',
  summary: 'four workloads and pick-up latency, beside other queues',
  minutes: 6,
  gigabytes: 5,
  async run(lab) {
    const entrants = Object.entries(ENTRANTS).filter(([id]) => lab.options.contenders?.includes(id) ?? true);
    const turns = new Map<string, Scores[]>(entrants.map(([id]) => [id, []]));
    if (turns.has('river')) buildRiver();
    for (let round = 0; round < lab.options.rounds; round++) {
      for (const [id, entrant] of round % 2 ? entrants.toReversed() : entrants) {
        turns.get(id)?.push(await takeTurn(lab, entrant));
      }
    }
    const table = {
      title: 'Beside other queues',
      columns: ['Queue', ...COLUMNS.map(({ title, share }) => `${title}, ${share ? 'ms' : 'jobs/s'}`)],
      rows: entrants.map(([id, { name }]) => [
        name,
        ...COLUMNS.map((column) => score(turns.get(id), column) ?? ''),
      ]),
    };
    return { figures: COLUMNS.flatMap((column) => judge(turns, column)), tables: [table] };
  },
};
