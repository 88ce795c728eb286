import type { Core } from '../core.ts';
import type { LaneCache } from './lane-cache.ts';
import type { Lane } from './lanes.ts';
import { type Leased, lease } from './lease.ts';
import { demandOf, type PendingClaim } from './pending-claim.ts';
import { makePlan, type Plan, passTurns, type Step } from './plan.ts';

/** From this many jobs, two statements side by side are quicker than one. */
const JOBS_WORTH_SHARING = 1000;

/** What one batch of claims has learnt in its earlier rounds. */
export interface Rounds {
  /** Lanes that have jobs, but none for these claims. */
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

/** One round for claims that take any job. False when there is no lane left to try. */
export async function fillInTurn(
  core: Core,
  cache: LaneCache,
  claims: PendingClaim[],
  rounds: Rounds,
): Promise<boolean> {
  const plan = makePlan(cache.lanes, {
    total: Math.min(demandOf(claims), rounds.room),
    spare: rounds.spare,
    weightOf: cache.weightOf,
    eligible: (lane) => !rounds.skipped.has(lane),
  });
  if (plan.steps.length === 0) return false;

  const { report, places, total } = await leaseAll(core, cache, plan, claims);
  passTurns(cache.lanes, places);
  const open = cache.learn(plan.steps, report);
  if (report.floors === null) {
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
    rounds.skipped.add(step.lane);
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
  cache: LaneCache,
  plan: Plan,
  claims: PendingClaim[],
): Promise<Leased & { total: number }> {
  const middle = Math.ceil(claims.length / 2);
  const shared = middle < claims.length && plan.total > JOBS_WORTH_SHARING && cache.isOnePlainLane;
  const statements = (shared ? [claims.slice(0, middle), claims.slice(middle)] : [claims]).map(
    async (part) => {
      const total = Math.min(plan.total, demandOf(part));
      return { ...(await lease(core, cache, { ...plan, total }, part)), total };
    },
  );
  // Even after an error, no statement may outlast the round: news is applied only between statements.
  await Promise.allSettled(statements);
  return (await Promise.all(statements))[0] as Leased & { total: number };
}
