import { Problem } from '../contract/index.ts';
import type { Room } from '../engine/room.ts';
import { Allowance, Holding } from '../policy/allowance.ts';

/** Of payloads, and as much again of answers. With the reserve for latecomers, each may come to twice this. */
const POOL_BYTES = 64 * 1024 * 1024;
/** What a delivery counts as beyond its body. This also bounds how many sockets are open. */
export const DELIVERY_BYTES = 8192;

const RECHECK_MS = 10;
/** After this a claim starts over, and asks for what is free then. */
const CLAIM_PATIENCE_MS = 1000;

/** Memory that all queues share evenly. */
export class Pool {
  readonly #allowance: Allowance;
  readonly #waiting = new Set<() => void>();
  #timer: NodeJS.Timeout | undefined;

  constructor(bytes = POOL_BYTES) {
    this.#allowance = new Allowance(bytes);
  }

  holding(queue: string): Holding {
    return new Holding(this.#allowance, queue, false);
  }

  /** Sets a holding's size, whether or not that fits. */
  resize(holding: Holding, bytes: number): void {
    const shrinks = bytes < holding.amount;
    holding.set(bytes);
    if (!shrinks || this.#waiting.size === 0) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      for (const recheck of this.#waiting) recheck();
    }, RECHECK_MS);
  }

  /** Calls back, later, when the holding has grown to this size. Gives a function that ends the wait. */
  whenFits(holding: Holding, bytes: number, grown: () => void): () => void {
    const recheck = (): void => {
      if (!holding.fits(bytes)) return;
      this.#waiting.delete(recheck);
      holding.set(bytes);
      grown();
    };
    this.#waiting.add(recheck);
    return () => this.#waiting.delete(recheck);
  }
}

/** The room of one claim: for the jobs that it may bring, and for delivering them. */
export class ClaimRoom implements Room {
  /** How many of the wanted jobs it should ask for. Half of what is free is left for their payloads. */
  readonly jobs: number;
  readonly #pool: Pool;
  readonly #holding: Holding;
  readonly #overhead: number;

  constructor(pool: Pool, queue: string, wanted: number) {
    this.#pool = pool;
    this.#holding = pool.holding(queue);
    const free = this.#holding.mostUpTo(2 * wanted * DELIVERY_BYTES);
    this.jobs = Math.max(1, Math.floor(free / (2 * DELIVERY_BYTES)));
    this.#overhead = this.jobs * DELIVERY_BYTES;
  }

  take(most: number): number {
    const bytes = this.#holding.mostUpTo(most + this.#overhead);
    if (bytes > this.#holding.amount) this.#holding.set(bytes);
    return Math.max(0, this.#holding.amount - this.#overhead);
  }

  async waitFor(least: number, most = least): Promise<number> {
    this.keep(0);
    const bytes = least + this.#overhead;
    if (this.#holding.fits(bytes)) this.#holding.set(bytes);
    else await this.#growTo(bytes);
    return this.take(most);
  }

  keep(bytes: number): void {
    this.#pool.resize(this.#holding, bytes && bytes + this.#overhead);
  }

  #growTo(bytes: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const giveUp = this.#pool.whenFits(this.#holding, bytes, () => {
        clearTimeout(timer);
        resolve();
      });
      const timer = setTimeout(() => {
        giveUp();
        reject(
          new Problem('unavailable', 'Deliveries under way hold all the memory that this queue may have.'),
        );
      }, CLAIM_PATIENCE_MS);
    });
  }
}
