import type { Table } from '../cases/case.ts';
import type { Lab } from '../harness/lab.ts';
import { percentile, spread } from '../statistics.ts';
import { WORKLOADS, type Workload } from './contender.ts';
import { chooseEntrants, type EntrantId } from './entrants.ts';
import type { Conditions } from './seat.ts';
import { type Scores, takeTurn } from './turn.ts';

export interface Column {
  title: string;
  workload: Workload;
  /** For a latency, which percentile. */
  share?: number;
  /** If each job has steps, how many. The rate is then of those. */
  steps?: number;
}

export const COLUMNS = {
  enqueue: { title: 'One-job enqueue', workload: 'enqueue' },
  bulk: { title: 'Bulk enqueue', workload: 'bulk' },
  work: { title: '64 slots', workload: 'work' },
  ahead: { title: '64 slots fetching ahead', workload: 'ahead' },
  drain: { title: 'Batch drain', workload: 'drain' },
  p50: { title: 'Pick-up p50', workload: 'latency', share: 0.5 },
  p99: { title: 'Pick-up p99', workload: 'latency', share: 0.99 },
} satisfies Record<string, Column>;

export interface Contest {
  title: string;
  entrants: EntrantId[];
  columns: Column[];
  conditions?: Conditions;
}

/** A column's figure in each round. Empty if the entrant did not run that workload. */
export type Rounds = (id: string, column: Column) => number[];

interface Standings {
  rounds: Rounds;
  /** The first has a row for each entrant. */
  tables: Table[];
  /** With a detour, as measured before each turn. */
  roundTripsMs: number[];
}

export const unitOf = ({ share, steps }: Column): string => (share ? 'ms' : `${steps ? 'steps' : 'jobs'}/s`);
const heading = (column: Column): string => `${column.title}, ${unitOf(column)}`;

/** A ratio is taken within a round, where the two shared a turn. */
function compareBuilds(rounds: Rounds, columns: Column[], commit: string): Table {
  const rows = columns.flatMap((column) => {
    const [today, earlier] = [rounds('leasehold', column), rounds('earlier', column)];
    if (today.length === 0) return [];
    const ratios = today.map((value, round) => value / (earlier[round] as number));
    const slower = ratios.filter((value) => (column.share ? value > 1 : value < 1)).length;
    return [[heading(column), ...[today, earlier, ratios].map(spread), `${slower} of ${ratios.length}`]];
  });
  return {
    title: `Today's build, to ${commit}`,
    columns: ['Workload', 'Today', commit, 'Ratio', 'Rounds in which today was slower'],
    rows,
  };
}

/** Gives the entrants their turns, round after round. */
export async function runContest(lab: Lab, contest: Contest): Promise<Standings> {
  const { workloads: asked, against } = lab.options;
  const columns = contest.columns.filter(({ workload }) => asked?.includes(workload) ?? true);
  const workloads = WORKLOADS.filter((workload) => columns.some((column) => column.workload === workload));
  const parties = chooseEntrants(contest.entrants, lab.options);
  const entrants = parties.flat();
  if (entrants.length === 0 || columns.length === 0)
    throw new Error('This case has none of those contenders or workloads.');
  const turns = new Map<string, Scores[]>(entrants.map(([id]) => [id, []]));
  for (let round = 0; round < lab.options.rounds; round++) {
    for (const party of round % 2 ? parties.map((ids) => ids.toReversed()).toReversed() : parties) {
      const seated = party.map(([, entrant]) => entrant);
      const possible = workloads.filter((workload) => workload !== 'ahead' || seated[0]?.fetchesAhead);
      const scores = await takeTurn(lab, seated, possible, contest.conditions);
      for (const [index, [id]] of party.entries()) turns.get(id)?.push(scores[index] as Scores);
    }
  }

  const rounds: Rounds = (id, { workload, share, steps = 1 }) =>
    (turns.get(id) ?? []).flatMap(({ [workload]: values }) =>
      values && share ? percentile(values, share) : (values ?? []).map((rate) => rate * steps),
    );
  const rows = entrants.map(([id, { name }]) => [
    name,
    ...columns.map((column) => rounds(id, column)).map((values) => (values.length > 0 ? spread(values) : '')),
  ]);
  const table = { title: contest.title, columns: ['Queue', ...columns.map(heading)], rows };
  return {
    rounds,
    tables: against ? [table, compareBuilds(rounds, columns, against.commit)] : [table],
    roundTripsMs: [...turns.values()].flat().flatMap((scores) => scores.roundTrip ?? []),
  };
}
