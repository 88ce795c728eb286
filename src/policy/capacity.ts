/** What a worker has said of itself, and what its claim has been given so far. */
export interface Load {
  readonly capacity: number;
  readonly maxCost: number;
  /** The cost of the jobs that it runs and those that it has been given. */
  used: number;
}

/** The costliest job that a worker may be given next. An idle one takes even an oversize job. */
export function roomOf({ capacity, maxCost, used }: Load): number {
  return used === 0 ? maxCost : Math.max(0, Math.min(maxCost, capacity - used));
}
