import { setTimeout as pause } from 'node:timers/promises';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Changes } from '../changes.ts';

const jobsNotLive = sqlFunction('jobs_not_live', 'await_jobs');

/** The safety net for a lost wake-up, and how soon a wait that was given up is dropped. */
const POLL_MS = 500;
/** After a look it rests this many times as long as the look took, which bounds its share of a connection. */
const REST_RATIO = 3;
const LONGEST_REST_MS = 250;

interface Waiter {
  readonly id: string;
  readonly isOver: () => boolean;
  readonly end: () => void;
}

/** Looks out for the finish of every awaited job, with one query for all of them. */
export class Finishes {
  readonly #db: Queryable;
  readonly #waiters = new Set<Waiter>();
  #poll: NodeJS.Timeout | undefined;
  #looking = false;
  #stale = false;

  constructor(db: Queryable, changes: Changes) {
    this.#db = db;
    changes.subscribe(() => this.#lookAgain());
  }

  get waiting(): number {
    return this.#waiters.size;
  }

  /** Resolves when the job is no longer live, at `deadline` on the monotonic clock, or soon after `isOver`. */
  wait(id: string, deadline: number, isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#remove(waiter);
        resolve();
      };
      const waiter = { id, isOver, end };
      // A timer may fire up to a millisecond early.
      const timer = setTimeout(end, deadline - performance.now() + 2);
      this.#waiters.add(waiter);
      this.#poll ??= setInterval(() => this.#onPoll(), POLL_MS);
      // The job may have finished since the caller read it.
      this.#lookAgain();
    });
  }

  #remove(waiter: Waiter): void {
    this.#waiters.delete(waiter);
    if (this.#waiters.size > 0) return;
    clearInterval(this.#poll);
    this.#poll = undefined;
  }

  #onPoll(): void {
    for (const waiter of this.#waiters) if (waiter.isOver()) waiter.end();
    this.#lookAgain();
  }

  #lookAgain(): void {
    if (this.#waiters.size === 0) return;
    this.#stale = true;
    if (!this.#looking) void this.#lookWhileStale();
  }

  async #lookWhileStale(): Promise<void> {
    this.#looking = true;
    while (this.#stale && this.#waiters.size > 0) {
      this.#stale = false;
      const started = performance.now();
      await this.#look();
      await pause(Math.min((performance.now() - started) * REST_RATIO, LONGEST_REST_MS));
    }
    this.#looking = false;
  }

  async #look(): Promise<void> {
    const waiters = [...this.#waiters];
    const ids = [...new Set(waiters.map(({ id }) => id))];
    // While the database is away the waits go on: the poll tries again, and the final read reports it.
    const finished = new Set(await jobsNotLive(this.#db, { ids }).catch(() => []));
    for (const waiter of waiters) if (finished.has(waiter.id)) waiter.end();
  }
}
