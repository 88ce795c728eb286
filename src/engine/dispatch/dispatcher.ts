import type { Core } from '../core.ts';
import { createSharedLoad, type SharedLoad } from './load.ts';
import { type News, NewsReader } from './news.ts';
import { fitsOneTrip, type Trip } from './one-trip.ts';
import type { PendingClaim } from './pending-claim.ts';
import { QueueDispatcher } from './queue-dispatcher.ts';
import { inTurns } from './rivals.ts';
import { Tries } from './tries.ts';
import type { Waiter } from './waiting-list.ts';
import { WaitingRoom } from './waiting-room.ts';
import { POLL_MS } from './waker.ts';

/** A queue that nobody has claimed from for this long is forgotten. */
const IDLE_MS = 120_000;

/** A small cache is read afresh now and then, in case the database changed in a way that made no news. */
const REFRESH_MS = 30_000;
const REFRESH_LANES = 1000;
const REFRESH_SHARE = 0.001;
const QUEUES_PER_REFRESH = 500;

/** How often all queues are gone through for those two. */
const TIDY_MS = 5000;

/** Hands out jobs: keeps a dispatcher for each queue that is claimed from, and feeds them the news. */
export class Dispatcher {
  readonly news: NewsReader;
  readonly tries = new Tries();
  readonly #core: Core;
  readonly #queues = new Map<string, QueueDispatcher>();
  /** The few queues whose waiting claims may need waking without any news. */
  readonly #watched = new Set<QueueDispatcher>();
  readonly #sharedLoad: SharedLoad;
  readonly #waiters: WaitingRoom;
  readonly #poller: NodeJS.Timeout;
  #looking: Promise<void> | undefined;
  #tidying: Promise<void> | undefined;
  #tidiedAt = performance.now();
  /** The news' `readsBegun` when a change was last announced while nobody waited, so that it prompted no look. */
  #readsAtChange = -1;
  #stopped = false;

  constructor(core: Core, maxWaiting: number) {
    this.#core = core;
    this.#sharedLoad = createSharedLoad(core.db);
    this.#waiters = new WaitingRoom(maxWaiting);
    this.news = new NewsReader(core.db, {
      hear: (news) => this.#hear(news),
      forget: () => {
        for (const queue of this.#queues.values()) {
          queue.cache.forget();
          queue.offer();
        }
      },
    });
    core.changes.subscribe(() => {
      if (this.#waiters.size > 0) void this.#look();
      else this.#readsAtChange = this.news.readsBegun;
    });
    this.#poller = setInterval(() => void this.#poll(), POLL_MS).unref();
  }

  /** How many claims are waiting. */
  get waiting(): number {
    return this.#waiters.size;
  }

  /** The same without those for push. */
  get waitingCallers(): number {
    return this.#waiters.ofCallers;
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  queue(name: string): QueueDispatcher {
    let queue = this.#queues.get(name);
    if (queue === undefined) {
      queue = new QueueDispatcher(this.#core, this.news, this.#watched, this.#sharedLoad, name);
      this.#queues.set(name, queue);
    }
    queue.usedAt = performance.now();
    return queue;
  }

  /** In the order in which to try them. */
  queuesOf({ request }: PendingClaim): QueueDispatcher[] {
    return inTurns([...new Set(request.queues)].map((name) => this.queue(name)));
  }

  /** Takes a claim that has just arrived to the first of its queues that has a lane. It may do nothing. */
  async tryOneTrip(claim: PendingClaim): Promise<void> {
    if (!fitsOneTrip(claim)) return;
    const queues = this.queuesOf(claim);
    const first = queues.findIndex(({ cache }) => cache.isStale || cache.lanes.open > 0);
    // Claims that will most likely find nothing share their statements with those of all other queues.
    if (first === -1 && !claim.request.complete) return;
    await queues[Math.max(0, first)]?.tryOneTrip(claim, queues.slice(0, Math.max(0, first)));
  }

  /**
   * Lends the claims that wait for a queue, enough for this many jobs, to a statement that makes those jobs. Gives
   * undefined if no claim waits, or other jobs may be next, or the statement stored nothing.
   */
  async withWaitingClaims<Result>(
    name: string,
    jobs: number,
    run: (trip: Trip) => Promise<Result>,
  ): Promise<Result | undefined> {
    const queue = this.#queues.get(name);
    if (!queue?.isReadyToHandOver) return undefined;
    const waiters = queue.waiting.first(jobs);
    if (waiters.length === 0) return undefined;
    const claims = waiters.map(({ claim }) => claim);
    const passed = claims.flatMap(({ request: { queues } }) => queues.slice(0, queues.indexOf(name)));
    const trip = queue.handOver(
      claims,
      passed.map((other) => this.queue(other)),
      run,
    );
    for (const waiter of waiters) waiter.wake(trip);
    return trip;
  }

  /**
   * Resolves when one of the queues may have a job, given the version of each in which the claim found none;
   * or, with false, when the time is up or the caller has gone. A claim that gathers gives a `lookAt`.
   */
  wait(
    claim: PendingClaim,
    tried: ReadonlyMap<QueueDispatcher, number>,
    deadline: number,
    lookAt?: number,
  ): Promise<boolean> {
    this.#waiters.makeRoom(claim.caller.keyId);
    return new Promise((resolve, reject) => {
      const end = <Value>(settle: (value: Value) => void, value: Value): void => {
        clearTimeout(timer);
        this.#waiters.delete(claim.caller.keyId, waiter);
        for (const queue of tried.keys()) queue.waiting.delete(waiter);
        settle(value);
      };
      const goesOn = (): boolean => !this.#stopped;
      const giveUp = (): void => end(resolve, false);
      const timer = setTimeout(giveUp, deadline - performance.now());
      const waiter: Waiter = {
        claim,
        lookAt,
        wake: (after) => end(resolve, after ? after.then(goesOn) : goesOn()),
        refuse: (error) => end(reject, error),
      };
      this.#waiters.add(claim.caller.keyId, waiter);
      claim.presence.onGone(giveUp);
      for (const [queue, version] of tried) queue.waiting.add(waiter, version);
      for (const queue of tried.keys()) queue.offer();
      if (!this.news.hasReadAfter(this.#readsAtChange)) void this.#look();
    });
  }

  /** Answers the waiting claims now, and later claims without a wait. */
  stop(): void {
    this.#stopped = true;
    clearInterval(this.#poller);
    this.#waiters.wakeAll();
  }

  async close(): Promise<void> {
    this.stop();
    // That ends the loading of lanes in the background.
    for (const { cache } of this.#queues.values()) cache.forget();
    await Promise.all([this.#looking, this.#tidying]);
  }

  /** A failure is left for claims and maintenance to report. The next poll tries again. */
  #look(): Promise<void> {
    this.#readsAtChange = -1;
    this.#looking = this.news.catchUp().then(
      () => this.#offerDue(),
      () => {},
    );
    return this.#looking;
  }

  /** A refilled rate or an ended wait makes no news: only the time that came with the news shows it. */
  #offerDue(): void {
    for (const queue of this.#watched) if (queue.nextDeadline <= this.news.now) queue.offer();
  }

  #hear(news: readonly News[]): void {
    const told = new Set<QueueDispatcher>();
    for (const item of news) {
      const queue = this.#queues.get(item[0]);
      if (queue === undefined) continue;
      queue.cache.hear(item);
      told.add(queue);
    }
    for (const queue of told) queue.offer();
  }

  async #poll(): Promise<void> {
    if (this.#queues.size === 0) return;
    await this.#look();
    for (const queue of this.#watched) queue.offer();
    if (this.#tidying || performance.now() < this.#tidiedAt + TIDY_MS) return;
    this.#tidying = this.#tidy();
    await this.#tidying;
    this.#tidying = undefined;
  }

  async #tidy(): Promise<void> {
    const now = performance.now();
    this.#tidiedAt = now;
    const due: QueueDispatcher[] = [];
    for (const [name, queue] of this.#queues) {
      const { cache } = queue;
      const refreshAt = cache.loadedAt + Math.max(REFRESH_MS, cache.loadMs / REFRESH_SHARE);
      if (queue.isIdle && now - queue.usedAt > IDLE_MS) this.#queues.delete(name);
      else if (now > refreshAt && !cache.isStale && cache.lanes.size < REFRESH_LANES) due.push(queue);
    }
    while (due.length > 0 && !this.#stopped) {
      // After a failure the caches are stale, and the next claims load them or report it.
      await QueueDispatcher.refresh(this.#core, due.splice(0, QUEUES_PER_REFRESH)).catch(() => {});
    }
  }
}
