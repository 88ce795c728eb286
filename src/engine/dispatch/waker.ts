import type { Outcome } from './follow-routes.ts';
import type { LaneCache } from './lane-cache.ts';
import type { NewsReader } from './news.ts';
import { WaitingList } from './waiting-list.ts';

const FIRST_RECHECK_MS = 5;
export const POLL_MS = 500;

/** Decides when the claims that wait for one queue are woken: on news, at a deadline, or to look again. */
export class Waker {
  readonly waiting = new WaitingList();
  readonly #news: NewsReader;
  readonly #cache: LaneCache;
  readonly #onTime: () => void;
  #timer: NodeJS.Timeout | undefined;
  /** Set while a job was seen but could not be had, for a reason that ends without news. */
  #recheckMs: number | undefined;
  #recheckAt = Number.POSITIVE_INFINITY;

  /** `onTime` is called with fresh news when something is due before the next poll. */
  constructor(news: NewsReader, cache: LaneCache, onTime: () => void) {
    this.#news = news;
    this.#cache = cache;
    this.#onTime = onTime;
  }

  /** When a waiting claim may have something to do without any news. */
  get nextDeadline(): number {
    return Math.min(this.#cache.nextDeadline, this.waiting.nextLook);
  }

  /** Wakes as many claims as there seem to be jobs for. True if each poll should come back to this queue. */
  wake(): boolean {
    const cache = this.#cache;
    const { expected } = cache;
    cache.expected = 0;
    if (this.waiting.size === 0) return false;
    if (performance.now() >= this.#recheckAt) {
      this.#recheckAt = Number.POSITIVE_INFINITY;
      cache.version++;
    }
    if (cache.mayHaveJobs) this.waiting.wake(cache.version, Math.max(1, expected));
    this.waiting.wakeGatherers(cache.mayHaveJobs ? cache.version : undefined, this.#news.now);
    this.#setTimer();
    return cache.mayHaveJobs || Number.isFinite(this.nextDeadline);
  }

  /** Neither a rolled-back lock nor a lapsed reservation makes news. */
  planRecheck({ contended, draining }: Outcome): void {
    this.#recheckMs = contended
      ? Math.min(POLL_MS, 2 * (this.#recheckMs ?? FIRST_RECHECK_MS / 2))
      : undefined;
    const delay = this.#recheckMs ?? (draining ? POLL_MS : Number.POSITIVE_INFINITY);
    this.#recheckAt = Math.min(this.#recheckAt, performance.now() + delay);
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    const delay = Math.min(this.nextDeadline - this.#news.now, this.#recheckAt - performance.now());
    if (delay >= POLL_MS) return;
    this.#timer = setTimeout(
      () => this.#news.catchUp().then(this.#onTime, () => {}),
      Math.ceil(delay),
    ).unref();
  }
}
