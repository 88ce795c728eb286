/** Past every position. */
export const END_OF_LANE = 2n ** 63n - 1n;

const MOST_BOUNDS = 8;

/** What claims with little room have learnt of a lane, so that they need not walk its costly jobs again. */
export class CostBounds {
  /** No ready job of this cost or less is before the position. */
  #bounds: { cost: number; position: bigint }[] = [];
  /** The lane's floor when a claim last went through all of it, and so noted its first jobs as passed over. */
  #passedOverFrom: bigint | undefined;

  /** Whether a claim with this much room has nothing to take in the lane, and nothing new to note. */
  rulesOut(cost: number, floor: bigint): boolean {
    return (
      this.#passedOverFrom === floor &&
      this.#bounds.some((bound) => bound.cost >= cost && bound.position === END_OF_LANE)
    );
  }

  /** As `leasehold.past_costly` takes them. */
  beyond(floor: bigint): [cost: number, position: string][] {
    return this.#bounds
      .filter((bound) => bound.position > floor)
      .map((bound) => [bound.cost, String(bound.position)]);
  }

  learn(cost: number, position: bigint, floor: bigint): void {
    if (position === END_OF_LANE) this.#passedOverFrom = floor;
    const others = this.#bounds.filter((bound) => bound.cost > cost || bound.position > position);
    this.#bounds = [{ cost, position }, ...others].slice(0, MOST_BOUNDS);
  }

  arrive(position: bigint): void {
    for (const bound of this.#bounds) if (position < bound.position) bound.position = position;
  }
}
