/** A holding of up to this part of the limit is small. */
const SMALL_PART = 1 / 256;

/**
 * A limit that keys share. Up to the limit, whoever comes first is served, so a lone key can use all of it. What
 * has been given out cannot be taken back for a key that comes later, so there is a reserve of the same size. A
 * key may draw on it while it holds no more than an equal part of all that the others have left.
 *
 * The total therefore stays under twice the limit, and however greedy `n` keys are, about limit / n² is left for
 * the next. As the greedy ones give back, they are refused until each is down to about limit / n.
 *
 * A key's small holdings are counted apart from its large ones, as if they were another key's, so they get by.
 */
export class Allowance {
  readonly limit: number;
  used = 0;
  /** What each key holds. One that holds nothing is left out. */
  readonly small = new Map<unknown, number>();
  readonly large = new Map<unknown, number>();

  constructor(limit: number) {
    this.limit = limit;
  }
}

/** What one request holds of an allowance. */
export class Holding {
  /** The most that is small. */
  readonly smallUpTo: number;
  readonly #allowance: Allowance;
  readonly #key: unknown;
  #amount = 0;

  constructor(allowance: Allowance, key: unknown, smallApart = true) {
    this.#allowance = allowance;
    this.#key = key;
    this.smallUpTo = smallApart ? Math.floor(allowance.limit * SMALL_PART) : 0;
  }

  get amount(): number {
    return this.#amount;
  }

  /** Whether it may come to this much. One that is alone may pass the limit: asking again would never help. */
  fits(amount: number): boolean {
    const { used, limit } = this.#allowance;
    if (used + amount <= limit) return true;
    return used === this.#counted || amount <= this.#most(this.#tallyFor(amount));
  }

  /** The most that it may come to, up to `wanted`. */
  mostUpTo(wanted: number): number {
    if (this.#allowance.used + wanted <= this.#allowance.limit) return wanted;
    const large = Math.min(wanted, this.#most(this.#allowance.large));
    if (large > this.smallUpTo) return large;
    return Math.min(wanted, this.smallUpTo, this.#most(this.#allowance.small));
  }

  /** Whether with this amount its key would hold no more than an equal part of the limit. */
  isWithinShare(amount: number): boolean {
    const tally = this.#tallyFor(amount);
    return this.#heldBeside(tally) + amount <= this.#allowance.limit / this.#holders(tally);
  }

  /** Whether other requests of its key hold large amounts. */
  get hasLargeNeighbours(): boolean {
    return this.#heldBeside(this.#allowance.large) > 0;
  }

  /** Without asking whether it fits. */
  set(amount: number): void {
    if (amount === this.#amount) return;
    const before = this.#counted;
    const changesTally = this.#tallyFor(amount) !== this.#tallyFor(this.#amount);
    if (changesTally) this.#count(-before);
    this.#amount = amount;
    this.#count(changesTally ? this.#counted : this.#counted - before);
  }

  /** One that has passed the limit must not use up the reserve too. */
  get #counted(): number {
    return Math.min(this.#amount, this.#allowance.limit);
  }

  #count(change: number): void {
    if (change === 0) return;
    const tally = this.#tallyFor(this.#amount);
    const held = (tally.get(this.#key) ?? 0) + change;
    if (held === 0) tally.delete(this.#key);
    else tally.set(this.#key, held);
    this.#allowance.used += change;
  }

  #tallyFor(amount: number): Map<unknown, number> {
    return amount <= this.smallUpTo ? this.#allowance.small : this.#allowance.large;
  }

  /** By the other requests of its key. */
  #heldBeside(tally: Map<unknown, number>): number {
    return (tally.get(this.#key) ?? 0) - (tally === this.#tallyFor(this.#amount) ? this.#counted : 0);
  }

  /** How many there would be if it were counted in this tally. */
  #holders(tally: Map<unknown, number>): number {
    const { small, large } = this.#allowance;
    const other = tally === small ? large : small;
    const leavesOther = other.has(this.#key) && this.#heldBeside(other) === 0;
    return small.size + large.size + (tally.has(this.#key) ? 0 : 1) - (leavesOther ? 1 : 0);
  }

  #most(tally: Map<unknown, number>): number {
    const { limit, used } = this.#allowance;
    const own = this.#heldBeside(tally);
    const others = used - this.#counted - own;
    const share = Math.floor((2 * limit - others) / Math.max(2, this.#holders(tally)));
    return Math.max(0, Math.max(limit - others, share) - own);
  }
}
