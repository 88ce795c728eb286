import { addLaps, lapOf, type Share } from '../../policy/turns.ts';
import type { Lane, Lanes } from './lanes.ts';

export type Step = Share<Lane>;

/** Lanes of the highest priority to take jobs from, in order, until `total` are taken. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly total: number;
  /** Some step covers several turns, so that taking only the plan's beginning would be unfair. */
  readonly whole: boolean;
}

/** The plan that would do if every lane had as many jobs as it is asked for. */
export function makePlan(turns: Iterable<Step>, total: number): Plan {
  const steps: Step[] = [];
  let covered = 0;
  for (const step of turns) {
    if (covered >= total || step.lane.priority !== (steps[0] ?? step).lane.priority) break;
    steps.push(step);
    covered += step.want;
  }
  if (steps.length > 0) addLaps(steps, total);
  return { steps, total, whole: steps.length > 1 && covered < total };
}

/** The `job`-th job, from 0, of a step. */
export interface Place {
  readonly step: Step;
  readonly job: number;
}

/** `numbers` has the step of each job, from 1. */
export function placesOf(steps: readonly Step[], numbers: readonly number[]): Place[] {
  const taken = new Uint32Array(steps.length + 1);
  return numbers.map((number) => ({ step: steps[number - 1] as Step, job: (taken[number] as number)++ }));
}

/** Sorts a plan's jobs, which are in the order of their steps, into the order of their turns. */
export function inTurnOrder<Item extends Place>(items: Item[]): Item[] {
  return items.sort((a, b) => lapOf(a.step, a.job) - lapOf(b.step, b.job));
}

/** Moves each priority's turn on past these jobs, which are in turn order. */
export function passTurns(lanes: Lanes, served: readonly Place[]): void {
  for (const [index, { step, job }] of served.entries()) {
    const { priority } = step.lane;
    if (served[index + 1]?.step.lane.priority !== priority) lanes.ringAt(priority).served(step, job);
  }
}

interface LaneArguments {
  readonly priorities: number[];
  readonly groups: string[];
  readonly floors: string[];
}

export function laneArguments(steps: readonly Step[]): LaneArguments {
  return {
    priorities: steps.map((step) => step.lane.priority),
    groups: steps.map((step) => step.lane.group),
    floors: steps.map((step) => String(step.lane.floor)),
  };
}
