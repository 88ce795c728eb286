/** However many queues there are, each is looked at about this often, or more often. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** What a look at some queues says about itself. */
export interface Stretch {
  /** The last queue that it covered, or null if that was the last of all. */
  readonly upto: string | null;
  /** The database's time. */
  readonly moment: string;
}

/** Goes round all queues by name, a stretch at a time, so that a step costs the same for any number of them. */
export class Tour {
  #after = '';
  #lapBeganAt = 0;
  /** Every queue has been looked at since then. */
  #lastLapBeganAt = Number.NEGATIVE_INFINITY;
  /** The database's time at the last stretch, in milliseconds. */
  now = 0;

  /** Whether to go on without the usual pause: after a start, a gap or a change of the clock. */
  get isBehind(): boolean {
    return Math.abs(this.now - this.#lastLapBeganAt) > LONGEST_WAIT_MS;
  }

  async next<Found extends Stretch>(look: (after: string) => Promise<Found>): Promise<Found> {
    const found = await look(this.#after);
    this.now = Date.parse(found.moment);
    if (this.#after === '') this.#lapBeganAt = this.now;
    if (found.upto === null) this.#lastLapBeganAt = this.#lapBeganAt;
    this.#after = found.upto ?? '';
    return found;
  }
}
