import { type Load, roomOf } from '../../policy/admission.ts';
import { hashOf } from '../../policy/turns.ts';
import type { Core } from '../engine.ts';
import { persist } from '../refusals.ts';
import { type Ask, demandOf } from './ask.ts';
import { type Rounds, widen } from './fill-in-turn.ts';
import type { Lane } from './lanes.ts';
import { type Choice, lease } from './lease.ts';
import { END_OF_LANE, Passed } from './passed.ts';
import {
  countDistinct,
  inTurnOrder,
  makePlan,
  type Place,
  type Plan,
  passTurns,
  type Step,
  stepArguments,
} from './plan.ts';
import type { Findings, QueueView } from './view.ts';

const PEEK = {
  label: 'peek',
  text: 'select leasehold.peek_jobs($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) as seen',
};

type Candidate = Omit<Choice, 'ask'>;

interface Reserved extends Candidate {
  readonly workerId: string;
  readonly priority: number;
  readonly group: string;
}

interface Seen extends Findings {
  /** By step; null for a step that was not looked into. */
  readonly jobs?: readonly (readonly Candidate[] | null)[];
  readonly reserved?: Reserved | null;
}

const loadOf = (ask: Ask): Load => ask.load as Load;
const workerOf = (ask: Ask): string => ask.request.workerId ?? '';
const startOf = (lane: Lane, cost: number): bigint => lane.passed?.startFor(cost, lane.floor) ?? lane.floor;

/**
 * One round for asks that mind costs: look at the next jobs that the roomiest could take, share them out,
 * and lease those. False when there is no lane left to try.
 */
export async function fillByCost(core: Core, view: QueueView, asks: Ask[], rounds: Rounds): Promise<boolean> {
  const cost = Math.max(...asks.map((ask) => roomOf(loadOf(ask))));
  const plan = makePlan(view.lanes, {
    total: Math.min(demandOf(asks), rounds.room),
    spare: rounds.spare,
    weightOf: view.weightOf,
    eligible: (lane) =>
      !rounds.skipped.has(lane) &&
      (startOf(lane, cost) < END_OF_LANE || lane.passed?.markedAt !== lane.floor),
  });
  const seen = await peek(core, view, plan, asks, cost);
  const open = view.learn(plan.steps, seen);
  if (seen.room === 0) return true;

  const drainers = asks.filter((ask) => workerOf(ask) === seen.reserved?.workerId);
  if (seen.reserved && drainers.length > 0) {
    await serveReserved(core, view, seen.reserved, drainers, rounds);
    return true;
  }
  if (plan.steps.length === 0) return false;

  const candidates: (Candidate & Place)[] = [];
  for (const index of open) {
    const step = plan.steps[index] as Step;
    const jobs = seen.jobs?.[index];
    if (!jobs) continue;
    if (jobs.length === 0) rounds.skipped.add(step.seat);
    if (!seen.heads?.[index]) remember(step.seat, cost, jobs[0]);
    for (const [job, candidate] of jobs.entries()) candidates.push({ ...candidate, step, job });
  }
  if (candidates.length < plan.total) widen(rounds);
  const choices = admit(inTurnOrder(candidates), asks).slice(0, seen.room ?? undefined);
  if (choices.length > 0) passTurns(view.lanes, await leaseChoices(core, view, choices, asks, rounds));
  return true;
}

async function peek(core: Core, view: QueueView, plan: Plan, asks: Ask[], cost: number): Promise<Seen> {
  const values = [
    view.queue,
    view.slotFloor,
    ...stepArguments(plan),
    plan.total,
    cost,
    plan.steps.map((step) => String(startOf(step.seat, cost))),
    asks.map(workerOf),
    asks.map((ask) => loadOf(ask).maxCost),
  ];
  const [row] = await persist(() => core.db.query<{ seen: Seen }>(PEEK, values));
  return (row as { seen: Seen }).seen;
}

function remember(lane: Lane, cost: number, firstAffordable: Candidate | undefined): void {
  const position = firstAffordable ? BigInt(firstAffordable.position) : END_OF_LANE;
  if (position === lane.floor) return;
  lane.passed ??= new Passed();
  lane.passed.learn(cost, position);
  lane.passed.markedAt = lane.floor;
}

/** Gives each job to the first ask that has room for it. */
function admit(candidates: readonly (Candidate & Place)[], asks: readonly Ask[]): (Choice & Place)[] {
  const takers = asks.map((ask) => ({ ask, want: ask.want, load: { ...loadOf(ask) } }));
  return candidates.flatMap((candidate) => {
    const taker = takers.find(({ want, load }) => want > 0 && candidate.cost <= roomOf(load));
    if (taker === undefined) return [];
    taker.want--;
    taker.load.used += candidate.cost;
    return [{ ...candidate, ask: taker.ask }];
  });
}

/** Gives the choices that were leased. A lane that yields none of its choices is left alone for now. */
async function leaseChoices(
  core: Core,
  view: QueueView,
  choices: readonly (Choice & Place)[],
  asks: readonly Ask[],
  rounds: Rounds,
): Promise<Place[]> {
  const byStep = new Map<Step, Choice[]>();
  for (const choice of choices) {
    if (!byStep.get(choice.step)?.push(choice)) byStep.set(choice.step, [choice]);
  }
  const steps = [...byStep].map(([step, list]) => ({
    ...step,
    want: list.length,
    seat: { ...step.seat, floor: BigInt((list[0] as Choice).position) },
  }));
  const plan = { steps, total: choices.length, whole: false, distinct: countDistinct(steps) };
  const { places, report } = await lease(core, view, plan, asks, [...byStep.values()]);

  const leased = new Set(places.map((place) => place.id));
  for (const [step, list] of byStep) {
    if (report.cut || list.some((choice) => leased.has(choice.id))) continue;
    rounds.skipped.add(step.seat);
    rounds.contended = true;
  }
  return choices.filter((choice) => leased.has(choice.id));
}

/** The worker that is being left to drain gets its job once it has room, and nothing until then. */
async function serveReserved(
  core: Core,
  view: QueueView,
  job: Reserved,
  drainers: readonly Ask[],
  rounds: Rounds,
): Promise<void> {
  const ask = drainers.find((drainer) => job.cost <= roomOf(loadOf(drainer)));
  if (ask !== undefined) {
    const { priority, group } = job;
    const seat = {
      priority,
      group,
      hash: hashOf(group),
      floor: 0n,
      parkedUntil: undefined,
      passed: undefined,
    };
    const choice = { ...job, ask, job: 0, step: { seat, want: 1, weight: 1, left: 1 } };
    if ((await leaseChoices(core, view, [choice], [ask], rounds)).length > 0) return;
  }
  for (const drainer of drainers) drainer.draining = true;
}
