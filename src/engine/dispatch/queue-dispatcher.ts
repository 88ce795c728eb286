import type { Core } from '../core.ts';
import { fillByCost } from './fill-by-cost.ts';
import { fillInTurn, newRounds } from './fill-in-turn.ts';
import { LaneCache } from './lane-cache.ts';
import type { NewsReader } from './news.ts';
import { type PendingClaim, wantsMore } from './pending-claim.ts';
import { WaitingList } from './waiting-list.ts';

const JOBS_PER_BATCH = 2000;
const FIRST_RECHECK_MS = 5;
export const POLL_MS = 500;

interface Entry {
  readonly claim: PendingClaim;
  resolve(version: number): void;
  reject(error: unknown): void;
}

/** Serves one queue's claims on this instance, a batch at a time, and wakes those that wait for it. */
export class QueueDispatcher {
  readonly cache: LaneCache;
  readonly waiting = new WaitingList();
  usedAt = performance.now();
  readonly #core: Core;
  readonly #news: NewsReader;
  readonly #entries: Entry[] = [];
  #busy = false;
  #timer: NodeJS.Timeout | undefined;
  /** Set while a job was seen but could not be had, for a reason that ends without news. */
  #recheckMs: number | undefined;
  #recheckAt = Number.POSITIVE_INFINITY;

  constructor(core: Core, news: NewsReader, queue: string) {
    this.#core = core;
    this.#news = news;
    this.cache = new LaneCache(queue);
  }

  get isIdle(): boolean {
    return !this.#busy && this.waiting.size === 0;
  }

  /** Adds to the claim's jobs. Gives the version of the cache in which it found no more. */
  take(claim: PendingClaim): Promise<number> {
    return new Promise((resolve, reject) => {
      // The next batch's statement goes out first, so that the database works while this answer is written.
      const answer = (version: number): void => {
        if (this.#entries.length > 0) setImmediate(resolve, version);
        else resolve(version);
      };
      this.#entries.push({ claim, resolve: answer, reject });
      if (this.#busy) return;
      this.#busy = true;
      setImmediate(() => void this.#serveAll());
    });
  }

  /** Wakes as many waiting claims as there seem to be jobs for. */
  offer(): void {
    if (this.#busy) return;
    const { cache } = this;
    cache.update(this.#news.now);
    if (this.waiting.size === 0) {
      cache.expected = 0;
      return;
    }
    if (performance.now() >= this.#recheckAt) {
      this.#recheckAt = Number.POSITIVE_INFINITY;
      cache.version++;
    }
    if (cache.mayHaveJobs) this.waiting.wake(cache.version, Math.max(1, cache.expected));
    cache.expected = 0;
    this.#setTimer();
  }

  /** For what is due before the next poll. */
  #setTimer(): void {
    clearTimeout(this.#timer);
    const delay = Math.min(this.cache.nextDeadline - this.#news.now, this.#recheckAt - performance.now());
    if (delay >= POLL_MS) return;
    const look = (): void => this.offer();
    this.#timer = setTimeout(() => this.#news.catchUp().then(look, () => {}), Math.ceil(delay)).unref();
  }

  async #serveAll(): Promise<void> {
    while (this.#entries.length > 0) {
      const batch = new Set(this.#takeBatch());
      try {
        await this.#serve(batch);
      } catch (error) {
        for (const entry of batch) entry.reject(error);
      }
    }
    this.#busy = false;
    this.usedAt = performance.now();
    this.offer();
  }

  /** The oldest entries of one kind: those that mind costs, or those that do not. */
  #takeBatch(): Entry[] {
    const entries = this.#entries.splice(0);
    const kind = entries[0]?.claim.load === undefined;
    let jobs = 0;
    return entries.filter((entry) => {
      const fits = (entry.claim.load === undefined) === kind && jobs + entry.claim.want <= JOBS_PER_BATCH;
      if (fits) jobs += entry.claim.want;
      else this.#entries.push(entry);
      return fits;
    });
  }

  /** Resolves each entry, and takes it out of the batch, as soon as its claim is full. */
  async #serve(batch: Set<Entry>): Promise<void> {
    const { cache } = this;
    const served = [...batch].map((entry) => entry.claim);
    await this.#news.readAfter(
      Math.max(...served.map((claim) => (cache.hasBlocked ? claim.readsAtCompletion : claim.readsAtArrival))),
    );
    const fill = served[0]?.load === undefined ? fillInTurn : fillByCost;
    const rounds = newRounds();
    cache.update(this.#news.now);
    const { version } = cache;

    for (let more = true; more && batch.size > 0; ) {
      if (cache.isStale) await cache.load(this.#core.db);
      for (const entry of batch) if (!wantsMore(entry.claim) && batch.delete(entry)) entry.resolve(version);
      const claims = [...batch].map((entry) => entry.claim);
      more = claims.length > 0 && cache.mayHaveJobs && (await fill(this.#core, cache, claims, rounds));
      cache.update(this.#news.now);
    }

    // When every claim was filled there may be many more jobs, so the next waking is twice as large.
    cache.expected = batch.size === 0 ? 2 * served.reduce((jobs, claim) => jobs + claim.jobs.length, 0) : 0;
    for (const entry of batch) {
      entry.claim.contended ||= rounds.contended;
      entry.resolve(version);
    }
    this.#planRecheck(
      rounds.contended,
      served.some((claim) => claim.draining),
    );
  }

  /** Neither a rolled-back lock nor a lapsed reservation makes news. */
  #planRecheck(contended: boolean, draining: boolean): void {
    this.#recheckMs = contended
      ? Math.min(POLL_MS, 2 * (this.#recheckMs ?? FIRST_RECHECK_MS / 2))
      : undefined;
    const delay = this.#recheckMs ?? (draining ? POLL_MS : Number.POSITIVE_INFINITY);
    this.#recheckAt = Math.min(this.#recheckAt, performance.now() + delay);
  }
}
