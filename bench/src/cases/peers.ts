import type { Options } from '../harness/lab.ts';
import type { Workload } from '../peers/contender.ts';
import { buildRiver, type Entrant, type Scores, takeTurn } from '../peers/turn.ts';
import { formatNumber } from '../report/format.ts';
import { median, percentile } from '../statistics.ts';
import { atLeast, atMost, type Case, type Figure, ratio, type Table } from './case.ts';

const LEASEHOLD: Entrant = { name: 'Leasehold', module: 'leasehold', singleJobs: 10_000 };

export const ENTRANTS: Record<string, Entrant> = {
  leasehold: LEASEHOLD,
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

const heading = ({ title, share }: Column): string => `${title}, ${share ? 'ms' : 'jobs/s'}`;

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

/** A ratio is taken within a round, where the two ran one after the other, so that the machine's drift cancels. */
function compareBuilds(today: Scores[], earlier: Scores[], commit: string): Table {
  const rows = COLUMNS.flatMap((column) => {
    const [ours, theirs] = [today, earlier].map((turns) => score(turns, column));
    if (!ours || !theirs) return [];
    const inRound = (turns: Scores[], round: number): number =>
      score(turns.slice(round, round + 1), column) ?? Number.NaN;
    const ratios = today.map((_, round) => inRound(today, round) / inRound(earlier, round));
    const range = [Math.min(...ratios), Math.max(...ratios)].map(formatNumber).join(' to ');
    const slower = ratios.filter((value) => (column.share ? value > 1 : value < 1)).length;
    return [[heading(column), ours, theirs, median(ratios), range, `${slower} of ${ratios.length}`]];
  });
  return {
    title: `Today's build, to ${commit}`,
    columns: ['Workload', 'Today', commit, 'Median ratio', 'Range', 'Rounds in which today was slower'],
    rows,
  };
}

/** An earlier commit stands next to today's build, so that each goes first in every other round. */
function chooseEntrants({ contenders, against }: Options): [id: string, entrant: Entrant][] {
  const entrants = Object.entries(ENTRANTS).filter(([id]) => contenders?.includes(id) ?? true);
  if (!against) return entrants;
  const earlier = { ...LEASEHOLD, name: `Leasehold at ${against.commit}`, dist: against.dist };
  return entrants.toSpliced(entrants.findIndex(([id]) => id === 'leasehold') + 1, 0, ['earlier', earlier]);
}

export const peers: Case = {
  name: 'peers',
  summary: 'four workloads and pick-up latency, beside other queues',
  minutes: 6,
  gigabytes: 5,
  async run(lab) {
    const entrants = chooseEntrants(lab.options);
    const turns = new Map<string, Scores[]>(entrants.map(([id]) => [id, []]));
    if (turns.has('river')) buildRiver();
    for (let round = 0; round < lab.options.rounds; round++) {
      for (const [id, entrant] of round % 2 ? entrants.toReversed() : entrants) {
        turns.get(id)?.push(await takeTurn(lab, entrant));
      }
    }
    const table = {
      title: 'Beside other queues',
      columns: ['Queue', ...COLUMNS.map(heading)],
      rows: entrants.map(([id, { name }]) => [
        name,
        ...COLUMNS.map((column) => score(turns.get(id), column) ?? ''),
      ]),
    };
    const tables: Table[] = [table];
    const { against } = lab.options;
    if (against)
      tables.push(compareBuilds(turns.get('leasehold') ?? [], turns.get('earlier') ?? [], against.commit));
    return { figures: COLUMNS.flatMap((column) => judge(turns, column)), tables };
  },
};
