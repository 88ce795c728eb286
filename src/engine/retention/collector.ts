import { setTimeout as pause } from 'node:timers/promises';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { BatchSize } from './batch-size.ts';

const readBacklog = sqlFunction('collection_backlog').as<Backlog>();
const collectJobs = sqlFunction('collect_jobs').as<boolean>();
const collectGroups = sqlFunction('collect_groups').as<number>();
const collectWorkers = sqlFunction('collect_workers');
const collectStatistics = sqlFunction('collect_statistics');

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
  return readBacklog(db, {});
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
    const batch = this.#batch.current;
    const full = await collectJobs(this.#db, { ofQueue: queue, ofState: state, batch }).catch(
      (error: unknown) => {
        this.#batch.failed();
        throw error;
      },
    );
    const ms = performance.now() - started;
    this.#batch.took(ms, { full });
    // Half of the time is left to the claims, for as long as that is enough to gain on the backlog.
    if (full && !this.#losingGround) await pause(Math.min(ms, LONGEST_REST_MS));
    return full;
  }
}

/** Claims on a queue with limits wait while its groups are collected, so the batch is small. */
const GROUPS_PER_BATCH = 200;
const WORKERS_PER_BATCH = 2000;

/** Forgets idle groups, departed workers and old chart points. Returns whether more is waiting. */
export async function collectRecords(db: Queryable): Promise<boolean> {
  const groups = await collectGroups(db, { batch: GROUPS_PER_BATCH });
  const workers = await collectWorkers(db, { batch: WORKERS_PER_BATCH });
  if (groups > 0 || workers === WORKERS_PER_BATCH) return true;
  await collectStatistics(db, {});
  return false;
}
