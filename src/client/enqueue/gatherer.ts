import { nextTurn, startTimer } from '../waiting.ts';
import type { JobCall } from './job-call.ts';

/** One keeps calls in order. It is also faster than two, whose requests are each half as large. */
const MOST_IN_FLIGHT = 1;
/** Half of what the service treats as a heavy request, which it would not merge with others. */
export const MOST_JOBS = 500;
/** In characters. At three bytes each, that is still under the mebibyte that proxies commonly allow. */
const MOST_SIZE = 256 * 1024;
/** How long calls wait behind a request that is not answered. */
const LONGEST_HOLD_MS = 250;

/** Sends a batch, and calls `makeWay` once later calls need no longer wait for it. */
type Send = (calls: JobCall[], makeWay: () => void) => void;

/** Forms batches of calls. It sends at once when idle, and gathers while a request is in flight. */
export class Gatherer {
  readonly #send: Send;
  readonly #inFlight = new Set<JobCall[]>();
  readonly #pending: JobCall[] = [];
  #isDue = false;
  #holdTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: Send) {
    this.#send = send;
  }

  add(call: JobCall): void {
    this.#pending.push(call);
    if (this.#isDue) return;
    this.#isDue = true;
    // Callers who resume together share a request.
    void Promise.resolve().then(() => {
      this.#isDue = false;
      this.#dispatch(MOST_IN_FLIGHT);
    });
  }

  #dispatch(mostInFlight: number): void {
    while (this.#pending.length > 0 && this.#inFlight.size < mostInFlight) {
      const batch = this.#take();
      if (batch.length === 0) continue;
      this.#inFlight.add(batch);
      this.#send(batch, () => this.#makeWay(batch));
    }
    if (this.#pending.length > 0) this.#holdTimer ??= startTimer(() => this.#overtake(), LONGEST_HOLD_MS);
  }

  #makeWay(batch: JobCall[]): void {
    if (!this.#inFlight.delete(batch)) return;
    clearTimeout(this.#holdTimer);
    this.#holdTimer = undefined;
    // The callers who were just answered get a turn to call again, and join those who wait.
    if (this.#pending.length > 0) void nextTurn().then(() => this.#dispatch(MOST_IN_FLIGHT));
  }

  /** Stops waiting for what is in flight, and sends all that it has held up. */
  #overtake(): void {
    this.#holdTimer = undefined;
    this.#inFlight.clear();
    this.#dispatch(Infinity);
  }

  /** The longest run that fits in one request, less those who have left. A large job goes alone. */
  #take(): JobCall[] {
    let count = 0;
    let size = 0;
    for (const call of this.#pending) {
      size += call.path.length + call.text.length;
      if (count === MOST_JOBS || (count > 0 && size > MOST_SIZE)) break;
      count++;
    }
    return this.#pending.splice(0, count).filter((call) => call.isWaiting);
  }
}
