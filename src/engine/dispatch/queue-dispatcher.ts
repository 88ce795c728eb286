import { PUSHER } from '../access.ts';
import type { Core } from '../core.ts';
import { giveRoomBack, setRoomAside } from './answer-room.ts';
import { followRoutes, type Outcome } from './follow-routes.ts';
import { LaneCache } from './lane-cache.ts';
import type { Lane } from './lanes.ts';
import { lease } from './lease.ts';
import { load, type SharedLoad } from './load.ts';
import type { NewsReader } from './news.ts';
import type { Trip } from './one-trip.ts';
import { demandOf, type PendingClaim, type Turn, wantsMore, widen } from './pending-claim.ts';
import { emptyTally, Tallies, type Tally } from './tallies.ts';
import { Trips } from './trips.ts';
import type { WaitingList } from './waiting-list.ts';
import { Waker } from './waker.ts';

const JOBS_PER_BATCH = 2000;

/** A claim that has come to one of its queues. */
export interface Visit {
  readonly claim: PendingClaim;
  /** The claim's later queues. */
  readonly following: readonly QueueDispatcher[];
  /** Gets each queue that the claim is through with, and the version of its cache in which it found no more. */
  readonly tried: Map<QueueDispatcher, number>;
}

interface Entry extends Visit, Turn {}

/**
 * Serves one queue's claims on this instance, a batch at a time, and wakes those that wait for it. A cache is in one
 * statement at a time. So to take a batch on through its following queues, a dispatcher borrows those that are idle.
 */
export class QueueDispatcher {
  readonly cache: LaneCache;
  readonly waiting: WaitingList;
  usedAt = performance.now();
  readonly #core: Core;
  readonly #news: NewsReader;
  readonly #watched: Set<QueueDispatcher>;
  readonly #sharedLoad: SharedLoad;
  readonly #entries: Entry[] = [];
  readonly #trips: Trips;
  readonly #tallies: Tallies;
  readonly #waker: Waker;
  #busy = false;

  constructor(
    core: Core,
    news: NewsReader,
    watched: Set<QueueDispatcher>,
    sharedLoad: SharedLoad,
    queue: string,
  ) {
    this.#core = core;
    this.#news = news;
    this.#watched = watched;
    this.#sharedLoad = sharedLoad;
    this.cache = new LaneCache(queue);
    this.#trips = new Trips(core, news, this.cache);
    this.#tallies = new Tallies(core, news, this.cache);
    this.#waker = new Waker(news, this.cache, () => this.offer());
    this.waiting = this.#waker.waiting;
  }

  /** Reads these queues' caches afresh, in one statement. One that is busy is read by its next claims. */
  static refresh(core: Core, queues: readonly QueueDispatcher[]): Promise<void> {
    for (const queue of queues) queue.cache.forget();
    const idle = queues.filter((queue) => !queue.#busy);
    return QueueDispatcher.#borrow(idle, (caches) => load(core.db, caches));
  }

  static async #borrow<Result>(
    idle: readonly QueueDispatcher[],
    use: (caches: LaneCache[]) => Promise<Result>,
  ): Promise<Result> {
    for (const queue of idle) queue.#busy = true;
    try {
      return await use(idle.map((queue) => queue.cache));
    } finally {
      for (const queue of idle) void queue.#serveAll();
    }
  }

  get isIdle(): boolean {
    return !this.#busy && this.waiting.size === 0;
  }

  /** Up to the last news that was read. */
  get isKnownEmpty(): boolean {
    return !this.#busy && !this.cache.mayHaveJobs;
  }

  /** As far as it knows, a job that came now would be the next to go. */
  get isReadyToHandOver(): boolean {
    return !this.#busy && this.#trips.areAllowed && this.cache.lanes.open === 0;
  }

  get nextDeadline(): number {
    return this.#waker.nextDeadline;
  }

  /** Whether that is known without asking the database. */
  hasNothingFor(claim: PendingClaim): boolean {
    if (this.#busy || !this.#news.hasReadAfter(this.#readsNeeded(claim))) return false;
    return !this.cache.mayHaveJobs && this.cache.nextDeadline > this.#news.now;
  }

  /** Adds to the claim's jobs. */
  take(visit: Visit): Promise<void> {
    return this.#join((turn) => this.#entries.push({ ...visit, ...turn }));
  }

  /** Counts the jobs that are ready for the claim, and takes none. */
  async tally(claim: PendingClaim): Promise<Tally> {
    let tally = emptyTally(this.cache, this.#news.now);
    if (this.hasNothingFor(claim)) return tally;
    await this.#join((turn) => this.#tallies.add({ claim, hear: (counted) => (tally = counted), ...turn }));
    return tally;
  }

  /** Does all that the claim needs in one statement, or some of it, or nothing. */
  tryOneTrip(claim: PendingClaim, passed: readonly QueueDispatcher[]): Promise<void> {
    return this.#join((turn) => this.#trips.add({ claim, passed, ...turn }, this.#busy));
  }

  /** Call it only while `isReadyToHandOver`. */
  handOver<Result>(
    claims: readonly PendingClaim[],
    passed: readonly QueueDispatcher[],
    run: (trip: Trip) => Promise<Result>,
  ): Promise<Result | undefined> {
    return QueueDispatcher.#borrow([this], () => this.#trips.make(claims, passed, run));
  }

  /** Wakes as many waiting claims as there seem to be jobs for. */
  offer(): void {
    if (this.#busy) return;
    this.cache.update(this.#news.now);
    if (this.#waker.wake()) this.#watched.add(this);
    else this.#watched.delete(this);
  }

  get #hasCallers(): boolean {
    return this.#entries.length > 0 || this.#trips.hasNewcomers || this.#tallies.hasAskers;
  }

  #join(lineUp: (turn: Turn) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      // The next batch's statement goes out first, so that the database works while this answer is written.
      const answer = (): void => {
        if (this.#hasCallers) setImmediate(resolve);
        else resolve();
      };
      lineUp({ resolve: answer, reject });
      if (this.#busy || !this.#hasCallers) return;
      this.#busy = true;
      setImmediate(() => void this.#serveAll());
    });
  }

  #readsNeeded(claim: PendingClaim): number {
    return this.cache.hasBlocked ? claim.readsAtCompletion : claim.readsAtArrival;
  }

  async #serveAll(): Promise<void> {
    while (this.#hasCallers) {
      if (this.#trips.hasNewcomers) await this.#trips.serveNewcomers();
      if (this.#tallies.hasAskers) await this.#tallies.serve();
      if (this.#entries.length === 0) continue;
      const batch = new Set(this.#takeBatch());
      try {
        await this.#serve(batch);
      } catch (error) {
        for (const entry of batch) entry.reject(error);
      }
    }
    this.#busy = false;
    this.offer();
    if (!this.cache.isPartlyLoaded) return;
    // A page at a time, between claims. After a failure the next claim starts over, or reports it.
    void QueueDispatcher.#borrow([this], (caches) =>
      load(this.#core.db, caches).catch(() => this.cache.forget()),
    );
  }

  /** The oldest entries of one kind: those that mind costs, or those that do not. One that has gathered goes alone. */
  #takeBatch(): Entry[] {
    if (this.#entries[0]?.claim.counted !== undefined) return this.#entries.splice(0, 1);
    const entries = this.#entries.splice(0);
    const kind = entries[0]?.claim.load === undefined;
    let jobs = 0;
    return entries.filter((entry) => {
      const { load, counted, want } = entry.claim;
      const fits = (load === undefined) === kind && counted === undefined && jobs + want <= JOBS_PER_BATCH;
      if (fits) jobs += want;
      else this.#entries.push(entry);
      return fits;
    });
  }

  /** Resolves each entry, and takes it out of the batch, as soon as its claim is full. */
  async #serve(batch: Set<Entry>): Promise<void> {
    const { cache } = this;
    const served = [...batch].map((entry) => entry.claim);
    const following = commonStart([...batch].map((entry) => entry.following));
    const strictest = following.find((queue) => queue.cache.hasBlocked) ?? this;
    await this.#news.readAfter(Math.max(...served.map((claim) => strictest.#readsNeeded(claim))));
    cache.update(this.#news.now);
    const { version } = cache;
    const answer = (entry: Entry): void => {
      batch.delete(entry);
      entry.tried.set(this, version);
      entry.resolve();
    };

    const skipped = new Set<Lane>();
    let outcome: Outcome = { finished: false, contended: false, draining: false };
    let mayBorrow = true;
    for (let round = 0; ; round++) {
      for (const entry of batch) if (!wantsMore(entry.claim)) answer(entry);
      if (batch.size === 0 || outcome.finished) break;
      const likelyEnough =
        cache.hadEnough && !cache.isStale && served.every((claim) => claim.spareLanes === 0);
      const others = mayBorrow && !likelyEnough ? following : [];
      // Push claims from all its queues at once, after a start or an outage, and there may be thousands.
      if (cache.isStale && served[0]?.caller === PUSHER) await this.#sharedLoad(cache);
      if (cache.isStale || (round === 0 && others.length > 0)) await this.#loadWith(others);
      // Another round means that the lanes at hand were not enough.
      if (round > 0 && cache.isPartlyLoaded) await load(this.#core.db, [cache]);
      while (!cache.admit(demandOf(served))) await load(this.#core.db, [cache]);
      if (!cache.mayHaveJobs) break;

      setRoomAside(
        [...batch].map((entry) => entry.claim),
        cache.bytesPerJob,
      );
      for (const entry of batch) if (!wantsMore(entry.claim)) answer(entry);
      if (batch.size === 0) break;

      const claims = [...batch].map((entry) => entry.claim);
      const borrowed = this.#nextWithJobs(others);
      const isPlain = claims[0]?.load === undefined && claims[0]?.counted === undefined;
      if (round === 0 && borrowed.length === 0 && isPlain) {
        await lease(this.#core, cache, claims);
        widen(claims, 0);
      } else {
        const own = await this.#followRoutes(batch, borrowed, skipped);
        // Its lock was taken, and only a statement that has nothing borrowed may wait for it.
        if (own === undefined) mayBorrow = false;
        else outcome = { ...own, contended: own.contended || outcome.contended };
      }
      giveRoomBack(claims);
      cache.update(this.#news.now);
    }

    cache.noteServed(served, batch.size === 0);
    this.#planRecheck(outcome, batch);
    for (const entry of batch) answer(entry);
  }

  /** Reads what this cache lacks together with those of the others that are idle, if there are any to read. */
  async #loadWith(others: readonly QueueDispatcher[]): Promise<void> {
    const stale = others.filter((queue) => !queue.#busy && queue.cache.isStale);
    if (stale.length === 0) return;
    await QueueDispatcher.#borrow(stale, (caches) => load(this.#core.db, [this.cache, ...caches]));
  }

  /** Those of the others that may have jobs, up to the first that cannot be borrowed now. */
  #nextWithJobs(others: readonly QueueDispatcher[]): QueueDispatcher[] {
    const next: QueueDispatcher[] = [];
    for (const queue of others) {
      if (queue.#busy) break;
      queue.cache.update(this.#news.now);
      if (!queue.cache.mayHaveJobs) continue;
      if (queue.cache.isStale) break;
      next.push(queue);
    }
    return next;
  }

  /** Gives this queue's outcome, unless the statement could not begin with it. */
  #followRoutes(
    batch: Set<Entry>,
    borrowed: QueueDispatcher[],
    skipped: Set<Lane>,
  ): Promise<Outcome | undefined> {
    return QueueDispatcher.#borrow(borrowed, async (caches) => {
      const claims = [...batch].map((entry) => entry.claim);
      const versions = caches.map((cache) => cache.version);
      const [own, ...rest] = await followRoutes(this.#core, [this.cache, ...caches], claims, skipped);
      for (const [index, outcome] of rest.entries()) {
        const queue = borrowed[index] as QueueDispatcher;
        queue.#planRecheck(outcome, batch);
        if (outcome.finished) for (const { tried } of batch) tried.set(queue, versions[index] as number);
      }
      return own;
    });
  }

  #planRecheck(outcome: Outcome, batch: ReadonlySet<Entry>): void {
    for (const { claim } of batch) claim.contended ||= outcome.contended;
    this.#waker.planRecheck(outcome);
  }
}

function commonStart<Item>([first = [], ...others]: readonly (readonly Item[])[]): readonly Item[] {
  const end = first.findIndex((item, index) => others.some((other) => other[index] !== item));
  return end === -1 ? first : first.slice(0, end);
}
