import { DatabaseError } from '../../db/database.ts';
import type { Core } from '../core.ts';
import { giveRoomBack, setRoomAside } from './answer-room.ts';
import type { LaneCache } from './lane-cache.ts';
import type { NewsReader } from './news.ts';
import { completeAndLease, type Trip, workOf } from './one-trip.ts';
import { type PendingClaim, type Turn, wantsMore } from './pending-claim.ts';

const WORK_PER_TRIP = 2000;
/** A claim with this much work does not wait for a busy queue. It gets on with its completions meanwhile. */
const WORK_WORTH_A_HEAD_START = 400;
/** Nor do others wait for longer than this, or a slow queue would cost them the leases that they are completing. */
const LONGEST_WAIT_MS = 50;
/** A trip that fails has most likely met a lock. For this long, the shared batches find out whose fault that is. */
const PAUSE_AFTER_FAILURE_MS = 1000;

/** A queue that a claim would rather have jobs from. */
export interface PassedQueue {
  readonly cache: LaneCache;
  readonly isKnownEmpty: boolean;
}

interface Newcomer extends Turn {
  readonly claim: PendingClaim;
  readonly passed: readonly PassedQueue[];
}

/** Decides when one queue's claims make a single trip, and which of them go together. Its dispatcher gives it turns. */
export class Trips {
  readonly #core: Core;
  readonly #news: NewsReader;
  readonly #cache: LaneCache;
  /** Claims that have yet to read the news and to commit their completions. */
  readonly #newcomers: Newcomer[] = [];
  #timer: NodeJS.Timeout | undefined;
  #pausedUntil = 0;

  constructor(core: Core, news: NewsReader, cache: LaneCache) {
    this.#core = core;
    this.#news = news;
    this.#cache = cache;
  }

  get areAllowed(): boolean {
    return !this.#cache.isStale && performance.now() >= this.#pausedUntil;
  }

  get hasNewcomers(): boolean {
    return this.#newcomers.length > 0;
  }

  /** A claim that is turned away is resolved with nothing done. */
  add(newcomer: Newcomer, isBusy: boolean): void {
    if (!this.areAllowed || (isBusy && workOf(newcomer.claim) >= WORK_WORTH_A_HEAD_START)) {
      newcomer.resolve();
      return;
    }
    this.#newcomers.push(newcomer);
    if (!isBusy) return;
    this.#timer ??= setTimeout(() => {
      for (const overdue of this.#take(Number.POSITIVE_INFINITY)) overdue.resolve();
    }, LONGEST_WAIT_MS);
  }

  async serveNewcomers(): Promise<void> {
    const batch = this.#take(WORK_PER_TRIP);
    const claims = batch.map(({ claim }) => claim);
    const passed = batch.flatMap((newcomer) => newcomer.passed);
    try {
      await this.make(claims, passed, (trip) => completeAndLease(trip, claims));
      for (const newcomer of batch) newcomer.resolve();
    } catch (error) {
      for (const newcomer of batch) newcomer.reject(error);
    }
  }

  /** Gives undefined in place of a result if nothing was stored. It fails only when the statement may have committed. */
  async make<Result>(
    claims: readonly PendingClaim[],
    passedQueues: readonly PassedQueue[],
    run: (trip: Trip) => Promise<Result>,
  ): Promise<Result | undefined> {
    const cache = this.#cache;
    cache.update(this.#news.now);
    if (!this.areAllowed) return undefined;
    const passed = [...new Set(passedQueues)];
    const isNext = passed.every((queue) => queue.isKnownEmpty);
    if (isNext) setRoomAside(claims, cache.bytesPerJob);
    const takers = isNext ? claims.filter(wantsMore) : [];
    try {
      const trip = { core: this.#core, news: this.#news, cache, takers };
      return await run({ ...trip, passed: passed.map((queue) => queue.cache) });
    } catch (error) {
      if (!(error instanceof DatabaseError) || error.unavailable) throw error;
      this.#pausedUntil = performance.now() + PAUSE_AFTER_FAILURE_MS;
      return undefined;
    } finally {
      giveRoomBack(claims);
      cache.noteServed(claims, !claims.some(wantsMore));
    }
  }

  /** The oldest, and at least one. */
  #take(mostWork: number): Newcomer[] {
    let work = 0;
    const end = this.#newcomers.findIndex(({ claim }, index) => {
      work += workOf(claim);
      return index > 0 && work > mostWork;
    });
    if (end !== -1) return this.#newcomers.splice(0, end);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#newcomers.splice(0);
  }
}
