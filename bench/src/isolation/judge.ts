import { atMost, type Figure } from '../cases/case.ts';
import { formatNumber } from '../report/format.ts';
import { percentile } from '../statistics.ts';
import type { Diary, Wait } from './bystander.ts';

const TIMES_QUIET = 5;
const ALWAYS_ALLOWED_MS = 250;
/** A longer p99 in quiet comes from other work on the machine, and would excuse any stall. */
const QUIET_MS = 500;
const LATE_MS = 1000;

export interface Period {
  from: number;
  to: number;
}

/** By when it was due, so a wait counts in full even if it ended after the period. */
export const within = (waits: Wait[], { from, to }: Period): Wait[] =>
  waits.filter(({ at }) => at >= from && at < to);

export const msAt = (waits: Wait[], share: number): number =>
  percentile(
    waits.map((wait) => wait.ms),
    share,
  );

function longest(waits: Wait[]): string {
  if (waits.length === 0) return 'none due';
  return `${waits.some((wait) => wait.unfinished) ? 'over ' : ''}${formatNumber(msAt(waits, 1))}`;
}

function judgeRounds(diary: Diary, quiet: Period, troubled: Period): Figure {
  const calm = msAt(within(diary.rounds, quiet), 0.99);
  const rounds = within(diary.rounds, troubled);
  const wasQuiet = calm <= QUIET_MS;
  return atMost(Math.max(wasQuiet ? TIMES_QUIET * calm : 0, ALWAYS_ALLOWED_MS), {
    name: 'p99 of a round',
    value: msAt(rounds, 0.99),
    unit: 'ms',
    detail: `${formatNumber(calm)} ms in quiet${wasQuiet ? '' : ', too slow to count'}; slowest ${longest(rounds)} ms`,
  });
}

/** A refusal may come long after its call, so all count until the bystander has left. */
function judgeFaults({ faults }: Diary, { from }: Period): Figure {
  const since = faults.filter(({ at }) => at >= from);
  const kinds = Object.entries(Object.groupBy(since, ({ what }) => what));
  const detail = kinds.map(([what, all = []]) => `${formatNumber(all.length)} × ${what}`).join(', ');
  return atMost(0, { name: '503s and failed calls', value: since.length, unit: '', detail });
}

function judgeLateness({ reclaims, dueJobs, dependants }: Diary, troubled: Period): Figure {
  const kinds = Object.entries({ reclaims, 'due jobs': dueJobs, dependants }).map(([kind, all]) => ({
    kind,
    waits: within(all, troubled),
  }));
  const value = msAt(
    kinds.flatMap(({ waits }) => waits),
    1,
  );
  // A stall can keep a whole kind from falling due, but then it shows in the others.
  const absent = kinds.find(({ waits }) => waits.length === 0);
  if (absent && value <= LATE_MS) throw new Error(`The bystander had no ${absent.kind} during the trouble.`);
  const detail = kinds.map(({ kind, waits }) => `${kind} ${longest(waits)}`).join(', ');
  return atMost(LATE_MS, { name: 'latest job', value, unit: 'ms', detail });
}

/** How the bystander fared: its rounds, its refusals, and its latest reclaim, due job or dependant. */
export function judge(diary: Diary, quiet: Period, troubled: Period): [Figure, Figure, Figure] {
  return [judgeRounds(diary, quiet, troubled), judgeFaults(diary, troubled), judgeLateness(diary, troubled)];
}
