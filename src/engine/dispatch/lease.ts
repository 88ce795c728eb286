// The quick way to lease jobs: one set-based statement over the highest priority of one queue. It is all that most
// claims need. Whatever it leaves wanting goes on to follow-routes.ts.
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../core.ts';
import { retryOnContention } from '../refusals.ts';
import { noteCut } from './answer-room.ts';
import { claimArguments, handOut } from './hand-out.ts';
import type { Findings, LaneCache } from './lane-cache.ts';
import { type LeasedColumns, type LeasedJob, readLeasedJobs } from './leased-jobs.ts';
import { demandOf, type PendingClaim } from './pending-claim.ts';
import { inTurnOrder, laneArguments, makePlan, type Place, type Plan, passTurns, placesOf } from './plan.ts';

const leaseJobs = sqlFunction('lease_jobs', 'claim').as<Report>();

/** From this many jobs, two statements side by side are quicker than one. */
const JOBS_WORTH_SHARING = 1000;

interface Report extends Findings {
  readonly defaultSeconds: number;
  /** The step of each leased job, from 1, in the order in which they were taken. */
  readonly steps: readonly number[] | null;
  /** A job was left because the answer would have been too large. */
  readonly cut: boolean | null;
  readonly jobs: LeasedColumns | null;
}

interface Leased {
  readonly report: Report;
  /** In turn order. */
  readonly places: readonly Place[];
}

/**
 * For claims that take any job. One backend leases about 60,000 jobs a second, so a large batch is shared between
 * two when there are no turns or limits to keep. The first statement's findings hold whatever the other took.
 */
export async function lease(core: Core, cache: LaneCache, claims: readonly PendingClaim[]): Promise<void> {
  const plan = makePlan(cache.lanes, { total: demandOf(claims), weightOf: cache.weightOf });
  if (plan.steps.length === 0) return;

  const middle = Math.ceil(claims.length / 2);
  const shared = middle < claims.length && plan.total > JOBS_WORTH_SHARING && cache.isOnePlainLane;
  const parts = shared ? [claims.slice(0, middle), claims.slice(middle)] : [claims];
  const statements = parts.map((part) => runPlan(core, cache, plan, part, parts.length));
  // Even after an error, no statement may outlast this call: news is applied only between statements.
  await Promise.allSettled(statements);
  const [{ report, places }] = (await Promise.all(statements)) as [Leased];
  passTurns(cache.lanes, places);
  cache.learn(plan.steps, report);
}

/** Gives the jobs to each claim in turn until it is full. */
async function runPlan(
  core: Core,
  cache: LaneCache,
  { steps, whole }: Plan,
  claims: readonly PendingClaim[],
  statements: number,
): Promise<Leased> {
  // For each job, its claim, from 1.
  const owners: number[] = [];
  for (const [index, claim] of claims.entries())
    for (let job = 0; job < claim.want; job++) owners.push(index + 1);
  const given = claimArguments(claims, owners.length, statements);
  const report = await retryOnContention(() =>
    leaseJobs(core.db, {
      queue: cache.queue,
      slotFloor: cache.slotFloor,
      ...laneArguments(steps),
      wants: steps.map((step) => step.want),
      whole,
      total: owners.length,
      owners: `{${owners.join()}}` as const,
      ...given,
    }),
  );

  const leased = report.jobs ? readLeasedJobs(report.jobs, cache.queue, given.tokenBytes) : [];
  const places = placesOf(steps, report.steps ?? []).map(({ step, job }, index) => ({ step, job, index }));
  for (const { index, step } of steps.length > 1 ? inTurnOrder(places) : places) {
    const claim = claims[(owners[index] as number) - 1] as PendingClaim;
    handOut(core, claim, leased[index] as LeasedJob, step.lane.group, report.defaultSeconds);
  }
  if (report.cut) noteCut(claims, given, leased.length);
  return { report, places };
}
