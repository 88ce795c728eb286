import { addLaps, lapOf, type Share } from '../../policy/turns.ts';
import type { Lane, Lanes } from './lanes.ts';

export type Step = Share<Lane>;

/** Lanes to take jobs from, in order, until `total` are taken. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly total: number;
  /** Some step covers several turns, so that taking only the plan's beginning would be unfair. */
  readonly whole: boolean;
  /** How many leading steps have different groups. A group's limits are checked once a statement. */
  readonly distinct: number;
}

export interface PlanOptions {
  readonly total: number;
  /** Steps beyond those that would do if every lane had its share. */
  readonly spare: number;
  weightOf(group: string): number;
  eligible(lane: Lane): boolean;
}

export function makePlan(lanes: Lanes, { total, spare, weightOf, eligible }: PlanOptions): Plan {
  const steps: Step[] = [];
  let whole = false;
  let spareLeft = spare;

  for (const { ring } of lanes.levels) {
    const isTop = steps.length === 0;
    const shares: Step[] = [];
    let covered = isTop ? 0 : total;
    let cutShort = false;
    for (const share of ring.lap(weightOf)) {
      if (!eligible(share.lane)) continue;
      cutShort = covered >= total && spareLeft-- <= 0;
      if (cutShort) break;
      shares.push(share);
      covered += share.want;
    }
    for (const share of shares) steps.push(share);

    const alone = shares.length === 1 && !cutShort;
    if (alone) (shares[0] as Step).want = total;
    else if (isTop && shares.length > 1 && covered < total) {
      addLaps(shares, total);
      whole = true;
    }
    // A lower priority may follow only a level that is sure to be empty by then.
    if (cutShort || shares.length > 1) break;
  }
  return { steps, total, whole, distinct: countDistinct(steps) };
}

export function countDistinct(steps: readonly Step[]): number {
  if (steps[0]?.lane.priority === steps.at(-1)?.lane.priority) return steps.length;
  const groups = new Set<string>();
  for (const [index, { lane }] of steps.entries()) {
    if (groups.has(lane.group)) return index;
    if (lane.group !== '') groups.add(lane.group);
  }
  return steps.length;
}

/** The `job`-th job, from 0, of a plan's step. */
export interface Place {
  readonly step: Step;
  readonly job: number;
}

/** Sorts jobs that are in the order of their steps into the order of their turns. */
export function inTurnOrder<Item extends Place>(items: Item[]): Item[] {
  return items.sort(
    (a, b) => b.step.lane.priority - a.step.lane.priority || lapOf(a.step, a.job) - lapOf(b.step, b.job),
  );
}

/** Moves each level's turn on past these jobs, which are in turn order. */
export function passTurns(lanes: Lanes, served: readonly Place[]): void {
  for (const [index, { step, job }] of served.entries()) {
    const { priority } = step.lane;
    if (served[index + 1]?.step.lane.priority !== priority) lanes.ringAt(priority).served(step, job);
  }
}

interface PlanArguments {
  readonly priorities: number[];
  readonly groups: string[];
  readonly floors: string[];
  readonly wants: number[];
  readonly distinct: number;
  readonly total: number;
}

/** A plan as `lease_jobs` and `peek_jobs` take it. */
export function planArguments({ steps, distinct, total }: Plan): PlanArguments {
  return {
    priorities: steps.map((step) => step.lane.priority),
    groups: steps.map((step) => step.lane.group),
    floors: steps.map((step) => String(step.lane.floor)),
    wants: steps.map((step) => step.want),
    distinct,
    total,
  };
}
