import { sqlFunction } from '../../db/functions/call.ts';
import { type Load, roomOf } from '../../policy/capacity.ts';
import { hashOf } from '../../policy/turns.ts';
import type { Core } from '../core.ts';
import { retryOnContention } from '../refusals.ts';
import { CostBounds, END_OF_LANE } from './cost-bounds.ts';
import { type Rounds, widen } from './fill-in-turn.ts';
import type { Findings, LaneCache } from './lane-cache.ts';
import type { Lane } from './lanes.ts';
import { type Choice, lease } from './lease.ts';
import { demandOf, type PendingClaim } from './pending-claim.ts';
import {
  countDistinct,
  inTurnOrder,
  makePlan,
  type Place,
  type Plan,
  passTurns,
  planArguments,
  type Step,
} from './plan.ts';

const peekJobs = sqlFunction('peek_jobs', 'peek').as<Seen>();

type Candidate = Omit<Choice, 'claim'>;

interface Reserved extends Omit<Candidate, 'cost'> {
  readonly cost: string;
  readonly workerId: string;
  readonly priority: number;
  readonly group: string;
}

interface Seen extends Findings {
  /** How many of the jobs below are each step's; null for a step that was not looked into. */
  readonly counts: readonly (number | null)[] | null;
  readonly ids: readonly string[] | null;
  readonly positions: readonly string[] | null;
  readonly costs: readonly string[] | null;
  readonly reserved: Reserved | null;
}

const loadOf = (claim: PendingClaim): Load => claim.load as Load;
const workerOf = (claim: PendingClaim): string => claim.request.workerId ?? '';
const startOf = (lane: Lane, cost: number): bigint =>
  lane.costBounds?.startFor(cost, lane.floor) ?? lane.floor;

/**
 * One round for claims that mind costs: look at the next jobs that the roomiest could take, share them out,
 * and lease those. False when there is no lane left to try.
 */
export async function fillByCost(
  core: Core,
  cache: LaneCache,
  claims: PendingClaim[],
  rounds: Rounds,
): Promise<boolean> {
  const cost = Math.max(...claims.map((claim) => roomOf(loadOf(claim))));
  const plan = makePlan(cache.lanes, {
    total: Math.min(demandOf(claims), rounds.room),
    spare: rounds.spare,
    weightOf: cache.weightOf,
    eligible: (lane) =>
      !rounds.skipped.has(lane) &&
      (startOf(lane, cost) < END_OF_LANE || lane.costBounds?.passedOverFrom !== lane.floor),
  });
  const seen = await peek(core, cache, plan, claims, cost);
  const open = cache.learn(plan.steps, seen);
  if (seen.room === 0) return true;

  const drainers = claims.filter((claim) => workerOf(claim) === seen.reserved?.workerId);
  if (seen.reserved && drainers.length > 0) {
    await serveReserved(core, cache, seen.reserved, drainers, rounds);
    return true;
  }
  if (plan.steps.length === 0) return false;

  const jobsByStep = candidatesByStep(seen);
  const candidates: (Candidate & Place)[] = [];
  for (const index of open) {
    const step = plan.steps[index] as Step;
    const jobs = jobsByStep[index];
    if (!jobs) continue;
    if (jobs.length === 0) rounds.skipped.add(step.lane);
    if (!seen.heads?.[index]) remember(step.lane, cost, jobs[0]);
    for (const [job, candidate] of jobs.entries()) candidates.push({ ...candidate, step, job });
  }
  if (candidates.length < plan.total) widen(rounds);
  const choices = shareOut(inTurnOrder(candidates), claims).slice(0, seen.room ?? undefined);
  if (choices.length > 0) passTurns(cache.lanes, await leaseChoices(core, cache, choices, claims, rounds));
  return true;
}

function peek(core: Core, cache: LaneCache, plan: Plan, claims: PendingClaim[], cost: number): Promise<Seen> {
  return retryOnContention(() =>
    peekJobs(core.db, {
      queue: cache.queue,
      slotFloor: cache.slotFloor,
      ...planArguments(plan),
      cost,
      starts: plan.steps.map((step) => String(startOf(step.lane, cost))),
      workers: claims.map(workerOf),
      maxCosts: claims.map((claim) => loadOf(claim).maxCost),
    }),
  );
}

function candidatesByStep({ counts, ids, positions, costs }: Seen): (Candidate[] | null)[] {
  const all = (ids ?? []).map(
    (id, n) => ({ id, position: positions?.[n], cost: Number(costs?.[n]) }) as Candidate,
  );
  return (counts ?? []).map((count) => (count === null ? null : all.splice(0, count)));
}

function remember(lane: Lane, cost: number, firstAffordable: Candidate | undefined): void {
  const position = firstAffordable ? BigInt(firstAffordable.position) : END_OF_LANE;
  if (position === lane.floor) return;
  lane.costBounds ??= new CostBounds();
  lane.costBounds.learn(cost, position);
  lane.costBounds.passedOverFrom = lane.floor;
}

/** Gives each job to the first claim that has room for it. */
function shareOut(
  candidates: readonly (Candidate & Place)[],
  claims: readonly PendingClaim[],
): (Choice & Place)[] {
  const takers = claims.map((claim) => ({ claim, want: claim.want, load: { ...loadOf(claim) } }));
  return candidates.flatMap((candidate) => {
    const taker = takers.find(({ want, load }) => want > 0 && candidate.cost <= roomOf(load));
    if (taker === undefined) return [];
    taker.want--;
    taker.load.used += candidate.cost;
    return [{ ...candidate, claim: taker.claim }];
  });
}

/** Gives the choices that were leased. A lane that yields none of its choices is left alone for now. */
async function leaseChoices(
  core: Core,
  cache: LaneCache,
  choices: readonly (Choice & Place)[],
  claims: readonly PendingClaim[],
  rounds: Rounds,
): Promise<Place[]> {
  const byStep = new Map<Step, Choice[]>();
  for (const choice of choices) {
    if (!byStep.get(choice.step)?.push(choice)) byStep.set(choice.step, [choice]);
  }
  const steps = [...byStep].map(([step, list]) => ({
    ...step,
    want: list.length,
    lane: { ...step.lane, floor: BigInt((list[0] as Choice).position) },
  }));
  const plan = { steps, total: choices.length, whole: false, distinct: countDistinct(steps) };
  const { places, report } = await lease(core, cache, plan, claims, [...byStep.values()]);

  const leased = new Set(places.map((place) => place.id));
  for (const [step, list] of byStep) {
    if (report.cut || list.some((choice) => leased.has(choice.id))) continue;
    rounds.skipped.add(step.lane);
    rounds.contended = true;
  }
  return choices.filter((choice) => leased.has(choice.id));
}

/** The worker that is being left to drain gets its job once it has room, and nothing until then. */
async function serveReserved(
  core: Core,
  cache: LaneCache,
  reserved: Reserved,
  drainers: readonly PendingClaim[],
  rounds: Rounds,
): Promise<void> {
  const job = { ...reserved, cost: Number(reserved.cost) };
  const claim = drainers.find((drainer) => job.cost <= roomOf(loadOf(drainer)));
  if (claim !== undefined) {
    const { priority, group } = job;
    const lane = {
      priority,
      group,
      hash: hashOf(group),
      floor: 0n,
      parkedUntil: undefined,
      costBounds: undefined,
    };
    const choice = { ...job, claim, job: 0, step: { lane, want: 1, weight: 1, left: 1 } };
    if ((await leaseChoices(core, cache, [choice], [claim], rounds)).length > 0) return;
  }
  for (const drainer of drainers) drainer.draining = true;
}
