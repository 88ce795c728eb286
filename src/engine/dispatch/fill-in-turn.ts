import type { Core } from '../engine.ts';
import { type Ask, demandOf } from './ask.ts';
import type { Lane } from './lanes.ts';
import { type Leased, lease } from './lease.ts';
import { makePlan, type Plan, passTurns, type Step } from './plan.ts';
import type { QueueView } from './view.ts';

/** From this many jobs, two statements side by side are quicker than one. */
const JOBS_WORTH_SHARING = 1000;

/** What one batch of asks has learnt in its earlier rounds. */
export interface Rounds {
  /** Lanes that have jobs, but none for these asks. */
  readonly skipped: Set<Lane>;
  /** Grows after a short round, to get past many empty or blocked lanes in few statements. */
  spare: number;
  /** What the queue's limits allowed when they refused a larger plan. */
  room: number;
  /** A lane was skipped because its jobs were locked. */
  contended: boolean;
}

export function newRounds(): Rounds {
  return { skipped: new Set(), spare: 0, room: Number.POSITIVE_INFINITY, contended: false };
}

export function widen(rounds: Rounds): void {
  rounds.spare = Math.min(4096, Math.max(16, rounds.spare * 4));
}

/** One round for asks that take any job. False when there is no lane left to try. */
export async function fillInTurn(core: Core, view: QueueView, asks: Ask[], rounds: Rounds): Promise<boolean> {
  const plan = makePlan(view.lanes, {
    total: Math.min(demandOf(asks), rounds.room),
    spare: rounds.spare,
    weightOf: view.weightOf,
    eligible: (lane) => !rounds.skipped.has(lane),
  });
  if (plan.steps.length === 0) return false;

  const { report, places, total } = await leaseAll(core, view, plan, asks);
  passTurns(view.lanes, places);
  const open = view.learn(plan.steps, report);
  if (report.floors === undefined) {
    rounds.room = report.room ?? rounds.room;
    return true;
  }
  if (report.cut || places.length === Math.min(total, report.room ?? total)) return true;

  widen(rounds);
  const taken = new Map<Step, number>(places.map(({ step, job }) => [step, job + 1]));
  for (const index of open) {
    if (report.rooms && index >= plan.distinct) break;
    const step = plan.steps[index] as Step;
    if ((taken.get(step) ?? 0) >= Math.min(step.want, report.rooms?.[index] ?? step.want)) continue;
    rounds.skipped.add(step.seat);
    rounds.contended = true;
  }
  return true;
}

/**
 * One backend leases about 60,000 jobs a second, so a large batch is shared between two when there are no
 * turns or limits to keep. It gives the first statement's findings, which hold whatever the other took.
 */
async function leaseAll(
  core: Core,
  view: QueueView,
  plan: Plan,
  asks: Ask[],
): Promise<Leased & { total: number }> {
  const middle = Math.ceil(asks.length / 2);
  const shared = middle < asks.length && plan.total > JOBS_WORTH_SHARING && view.isOnePlainLane;
  const statements = (shared ? [asks.slice(0, middle), asks.slice(middle)] : [asks]).map(async (part) => {
    const total = Math.min(plan.total, demandOf(part));
    return { ...(await lease(core, view, { ...plan, total }, part)), total };
  });
  // Even after an error, no statement may outlast the round: news is applied only between statements.
  await Promise.allSettled(statements);
  return (await Promise.all(statements))[0] as Leased & { total: number };
}
