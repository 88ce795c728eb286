import { workOf } from './one-trip.ts';
import type { PendingClaim } from './pending-claim.ts';

/** A claim with this much work does not wait for a busy queue. It gets on with its completions meanwhile. */
const WORK_WORTH_A_HEAD_START = 400;
/** Nor do others wait for longer than this, or a slow queue would cost them the leases that they are completing. */
const LONGEST_WAIT_MS = 50;

interface Newcomer {
  readonly claim: PendingClaim;
  resolve(): void;
}

export function needsHeadStart(claim: PendingClaim): boolean {
  return workOf(claim) >= WORK_WORTH_A_HEAD_START;
}

/** The claims that wait for their turn to make one trip. They have yet to read the news and commit their completions. */
export class Newcomers<Entry extends Newcomer> {
  readonly #entries: Entry[] = [];
  #timer: NodeJS.Timeout | undefined;

  get length(): number {
    return this.#entries.length;
  }

  push(entry: Entry): void {
    this.#entries.push(entry);
    this.#timer ??= setTimeout(() => {
      for (const overdue of this.take(Number.POSITIVE_INFINITY)) overdue.resolve();
    }, LONGEST_WAIT_MS);
  }

  /** The oldest, and at least one. */
  take(mostWork: number): Entry[] {
    let work = 0;
    const end = this.#entries.findIndex(({ claim }, index) => {
      work += workOf(claim);
      return index > 0 && work > mostWork;
    });
    if (end !== -1) return this.#entries.splice(0, end);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#entries.splice(0);
  }
}
