import { Problem } from '../../contract/problem.ts';
import type { Core } from '../core.ts';
import { type News, NewsReader } from './news.ts';
import type { PendingClaim } from './pending-claim.ts';
import { POLL_MS, QueueDispatcher } from './queue-dispatcher.ts';
import type { Waiter } from './waiting-list.ts';

/** A queue that nobody has claimed from for this long is forgotten. */
const IDLE_MS = 120_000;

/** A small cache is read afresh now and then, in case the database changed in a way that made no news. */
const REFRESH_MS = 30_000;
const REFRESH_LANES = 1000;
const REFRESH_SHARE = 0.001;

/** Hands out jobs: keeps a dispatcher for each queue that is claimed from, and feeds them the news. */
export class Dispatcher {
  readonly news: NewsReader;
  readonly #core: Core;
  readonly #maxWaiting: number;
  readonly #queues = new Map<string, QueueDispatcher>();
  readonly #waiters = new Set<Waiter>();
  readonly #poller: NodeJS.Timeout;
  #looking: Promise<void> | undefined;
  /** A change was announced while nobody waited, so it has prompted no look. */
  #behind = false;
  #stopped = false;

  constructor(core: Core, maxWaiting: number) {
    this.#core = core;
    this.#maxWaiting = maxWaiting;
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
      else this.#behind = true;
    });
    this.#poller = setInterval(() => void this.#poll(), POLL_MS).unref();
  }

  /** How many claims are waiting. */
  get waiting(): number {
    return this.#waiters.size;
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  queue(name: string): QueueDispatcher {
    let queue = this.#queues.get(name);
    if (queue === undefined) {
      queue = new QueueDispatcher(this.#core, this.news, name);
      this.#queues.set(name, queue);
    }
    return queue;
  }

  /**
   * Resolves when one of the queues may have a job, given the version of each in which the claim found none;
   * or, with false, when the time is up or the caller has gone.
   */
  wait(claim: PendingClaim, tried: ReadonlyMap<QueueDispatcher, number>, deadline: number): Promise<boolean> {
    if (this.#waiters.size >= this.#maxWaiting) {
      const detail = `${this.#maxWaiting} claims are waiting on this instance, which is its limit. Try again.`;
      throw new Problem('unavailable', detail);
    }
    return new Promise((resolve) => {
      const end = (woken: boolean): void => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        for (const queue of tried.keys()) queue.waiting.delete(waiter);
        resolve(woken);
      };
      const timer = setTimeout(end, deadline - performance.now(), false);
      const waiter: Waiter = { want: claim.want, wake: () => end(!this.#stopped) };
      this.#waiters.add(waiter);
      claim.presence.onGone(() => end(false));
      for (const [queue, version] of tried) queue.waiting.add(waiter, version);
      for (const queue of tried.keys()) queue.offer();
      if (this.#behind) void this.#look();
    });
  }

  /** Answers the waiting claims now, and later claims without a wait. */
  stop(): void {
    this.#stopped = true;
    clearInterval(this.#poller);
    for (const waiter of this.#waiters) waiter.wake();
  }

  async close(): Promise<void> {
    this.stop();
    await this.#looking;
  }

  /** A failure is left for claims and maintenance to report. The next poll tries again. */
  #look(): Promise<void> {
    this.#behind = false;
    this.#looking = this.news.catchUp().then(
      () => this.#offerDue(),
      () => {},
    );
    return this.#looking;
  }

  /** A refilled rate or an ended wait makes no news: only the time that came with the news shows it. */
  #offerDue(): void {
    for (const queue of this.#queues.values()) {
      if (queue.waiting.size > 0 && queue.cache.nextDeadline <= this.news.now) queue.offer();
    }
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
    const now = performance.now();
    for (const [name, queue] of this.#queues) {
      const { cache } = queue;
      if (queue.isIdle && now - queue.usedAt > IDLE_MS) this.#queues.delete(name);
      const refreshAt = cache.loadedAt + Math.max(REFRESH_MS, cache.loadMs / REFRESH_SHARE);
      if (now > refreshAt && !cache.isStale && cache.lanes.size < REFRESH_LANES) cache.forget();
      queue.offer();
    }
  }
}
