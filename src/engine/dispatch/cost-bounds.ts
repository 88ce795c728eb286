/** Past every position. */
export const END_OF_LANE = 2n ** 63n - 1n;

const MOST_BOUNDS = 8;

/** What claims with little room have learnt of a lane, so that they need not walk its costly jobs again. */
export class CostBounds {
  /** No ready job of this cost or less is before the position. */
  #bounds: { cost: number; position: bigint }[] = [];
  /** The lane's floor when its first jobs were last noted as passed over. */
  passedOverFrom: bigint | undefined;

  /** Where to look for a job of at most this cost, if that is known. */
  startFor(cost: number, floor: bigint): bigint {
    let start = floor;
    for (const bound of this.#bounds)
      if (bound.cost >= cost && bound.position > start) start = bound.position;
    return start;
  }

  learn(cost: number, position: bigint): void {
    const others = this.#bounds.filter((bound) => bound.cost > cost || bound.position > position);
    this.#bounds = [{ cost, position }, ...others].slice(0, MOST_BOUNDS);
  }

  arrive(position: bigint): void {
    for (const bound of this.#bounds) if (position < bound.position) bound.position = position;
  }
}
