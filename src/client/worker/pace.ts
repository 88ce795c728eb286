import type { WorkerSettings } from './options.ts';

/** With slower laps, waiting for a claim costs the slots too little to be worth leasing early. */
const LONGEST_LAP_MS = 200;
/** A job claimed ahead goes back after this long. Waiting for two laps means that the laps have become too slow. */
export const LONGEST_WAIT_MS = 2 * LONGEST_LAP_MS;
/** A slot may have to sit out the claim in flight and then its own. The third is for jobs that end in bunches. */
const CLAIMS_COVERED = 3;
const LEAST_SLOTS = 4;
/** Claims this large are as quick for each job as any, so more would only be leased for longer. */
const MOST_AHEAD = 500;
/** How far one claim moves the average. */
const CLAIM_WEIGHT = 0.2;

/**
 * Judges how many jobs to claim ahead, for the slots that will come free while claims are on their way.
 * A lap is the time in which as many jobs end as there are slots.
 */
export class Pace {
  /** False for a worker that is small, or was told how to fetch. */
  readonly mayClaimAhead: boolean;
  readonly #slots: number;
  #hasBacklog = false;
  #claimMs = 0;
  #lapMs = Infinity;
  #lapStart = performance.now();
  #endedInLap = 0;

  constructor({ concurrency = 1, prefetch, capacity, pollIntervalSeconds, cooldownSeconds }: WorkerSettings) {
    const isTold = prefetch !== undefined || capacity !== undefined || pollIntervalSeconds || cooldownSeconds;
    this.mayClaimAhead = !isTold && concurrency >= LEAST_SLOTS;
    this.#slots = concurrency;
  }

  /** As many jobs as end in the time of a few claims, up to one for each slot. */
  get ahead(): number {
    if (!this.mayClaimAhead || !this.#hasBacklog || this.#claimMs === 0) return 0;
    // The lap under way counts once it is the slower one, so jobs that turn long are noticed before they end.
    const lapMs = Math.max(this.#lapMs, performance.now() - this.#lapStart);
    if (lapMs >= LONGEST_LAP_MS) return 0;
    return Math.min(
      Math.ceil((this.#slots * CLAIMS_COVERED * this.#claimMs) / lapMs),
      this.#slots,
      MOST_AHEAD,
    );
  }

  jobEnded(): void {
    if (++this.#endedInLap < this.#slots) return;
    const now = performance.now();
    this.#lapMs = now - this.#lapStart;
    this.#lapStart = now;
    this.#endedInLap = 0;
  }

  answered(isFull: boolean): void {
    this.#hasBacklog = isFull;
  }

  /** For claims that did not wait for jobs. One that sat out an outage must not sway the average for long. */
  claimTook(ms: number): void {
    const counted = Math.min(ms, LONGEST_LAP_MS);
    this.#claimMs += (counted - this.#claimMs) * (this.#claimMs === 0 ? 1 : CLAIM_WEIGHT);
  }
}
