import type { LaneCache } from './lane-cache.ts';
import type { Lane } from './lanes.ts';
import { laneArguments, type Step } from './plan.ts';

/** A queue's lanes in the order of their turns, over all priorities, for the database to walk. */
export interface Route {
  readonly cache: LaneCache;
  readonly steps: readonly Step[];
  /** No lane that might give a job is left out. */
  readonly whole: boolean;
}

/** So that many small queues fit into one statement, however few jobs are wanted. */
const FREE_LANES_PER_QUEUE = 4;

/** Routes through the first queues, with about `most` lanes in all. Only the last may not be whole. */
export function makeRoutes(
  caches: readonly LaneCache[],
  most: number,
  eligible: (lane: Lane) => boolean,
): Route[] {
  const routes: Route[] = [];
  let left = most + FREE_LANES_PER_QUEUE * caches.length;
  for (const cache of caches) {
    const steps: Step[] = [];
    let whole = true;
    for (const step of cache.turns()) {
      if (!eligible(step.lane)) continue;
      whole = left-- > 0;
      if (!whole) break;
      steps.push(step);
    }
    whole &&= !cache.isPartlyLoaded;
    routes.push({ cache, steps, whole });
    if (!whole) break;
  }
  return routes;
}

/** As the type `leasehold.route`. */
export function routeArgument({ cache, steps, whole }: Route): object {
  const firstSteps = new Map<string, number>();
  const bounds: Record<number, unknown> = {};
  for (const [index, { lane }] of steps.entries()) {
    if (!firstSteps.has(lane.group)) firstSteps.set(lane.group, index + 1);
    if (lane.costBounds) bounds[index + 1] = lane.costBounds.beyond(lane.floor);
  }
  return {
    queue: cache.queue,
    slotFloor: cache.slotFloor,
    whole,
    ...laneArguments(steps),
    kin: steps.map((step) => firstSteps.get(step.lane.group)),
    lefts: steps.map((step) => step.left),
    weights: steps.map((step) => step.weight),
    bounds,
  };
}
