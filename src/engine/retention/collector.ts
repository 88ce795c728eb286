import { setTimeout as pause } from 'node:timers/promises';
import type { Queryable } from '../../db/database.ts';
import { BatchSize } from './batch-size.ts';

const BACKLOG = {
  label: 'collection_backlog',
  text: 'select queue, state, lag_seconds as "lagSeconds", due from leasehold.collection_backlog()',
};
const COLLECT = { label: 'collect_jobs', text: 'select leasehold.collect_jobs($1, $2, $3) as more' };

/** How often it looks for other queues that have become due while it is busy. */
const REVIEW_MS = 1000;
const TOLERATED_LAG_SECONDS = 10;
const LONGEST_REST_MS = 200;

/** The finished jobs of one queue in one state. */
export interface Backlog {
  readonly queue: string;
  readonly state: string;
  readonly lagSeconds: number;
  readonly due: boolean;
}

export function collectionBacklog(db: Queryable): Promise<Backlog[]> {
  return db.query<Backlog>(BACKLOG);
}

/** Deletes jobs that have passed their retention, a batch at a time, with the queues taking turns. */
export class Collector {
  readonly #db: Queryable;
  readonly #batch = new BatchSize();
  /** Those that had a full batch in this round. */
  #busy: Backlog[] = [];
  #round: Backlog[] = [];
  /** Since the last review. It ends with another, as parents may have freed children in any queue. */
  #wasBusy = false;
  #reviewedAt = 0;
  #lagSeconds = Number.POSITIVE_INFINITY;
  #losingGround = false;

  constructor(db: Queryable) {
    this.#db = db;
  }

  /** Returns whether to call again at once. */
  async step(): Promise<boolean> {
    if (this.#round.length === 0) await this.#startRound();
    const next = this.#round.shift();
    if (!next) return false;
    if (await this.#collect(next)) {
      this.#busy.push(next);
      this.#wasBusy = true;
    }
    return this.#round.length > 0 || this.#wasBusy;
  }

  async #startRound(): Promise<void> {
    this.#round = this.#busy;
    this.#busy = [];
    if (this.#round.length > 0 && performance.now() - this.#reviewedAt < REVIEW_MS) return;
    this.#round = (await collectionBacklog(this.#db)).filter(({ due }) => due);
    this.#reviewedAt = performance.now();
    this.#wasBusy = false;
    const lag = this.#round.reduce((longest, { lagSeconds }) => Math.max(longest, lagSeconds), 0);
    this.#losingGround = lag > TOLERATED_LAG_SECONDS && lag > this.#lagSeconds;
    this.#lagSeconds = lag;
  }

  async #collect({ queue, state }: Backlog): Promise<boolean> {
    const started = performance.now();
    const [row] = await this.#db
      .query<{ more: boolean }>(COLLECT, [queue, state, this.#batch.current])
      .catch((error: unknown) => {
        this.#batch.failed();
        throw error;
      });
    const ms = performance.now() - started;
    const full = row?.more ?? false;
    this.#batch.took(ms, { full });
    // Half of the time is left to the claims, for as long as that is enough to gain on the backlog.
    if (full && !this.#losingGround) await pause(Math.min(ms, LONGEST_REST_MS));
    return full;
  }
}
