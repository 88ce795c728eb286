import { randomBytes } from 'node:crypto';

export type Payload = { n: number; text: string };

/** Brings a payload's JSON to about 200 bytes. */
export const FILLER = randomBytes(90).toString('hex');

export interface Tally {
  /** A handler returns what this does, which may be a promise that holds the job back. */
  see(payload: Payload): void | Promise<void>;
  /** Whether any job has yet to reach a worker. */
  wanted(): boolean;
}

/** Numbers the jobs of a run, and proves that each reached a worker exactly once. */
export class Ledger implements Tally {
  issued = 0;
  seen = 0;
  readonly #deliveries: number[] = [];
  #allSeen?: () => void;

  next(): Payload {
    this.#deliveries.push(0);
    return { n: this.issued++, text: FILLER };
  }

  take(count: number): Payload[] {
    return Array.from({ length: count }, () => this.next());
  }

  see({ n }: Payload): void {
    this.#deliveries[n] = (this.#deliveries[n] ?? 1) + 1;
    if (++this.seen === this.issued) this.#allSeen?.();
  }

  wanted(): boolean {
    return this.seen < this.issued;
  }

  allSeen(): Promise<void> {
    return new Promise((resolve) => {
      this.#allSeen = resolve;
      if (!this.wanted()) resolve();
    });
  }

  verify(): void {
    const wrong = this.#deliveries.filter((deliveries) => deliveries !== 1).length;
    if (wrong) throw new Error(`${wrong} of ${this.issued} jobs were not delivered exactly once.`);
  }
}
