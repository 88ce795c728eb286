import { DatabaseError } from '../db/database.ts';
import { isContention } from '../db/errors.ts';
import { asProblem, retryOnContention } from './refusals.ts';

/** With this much waiting, a second statement gains more than a larger batch would. */
const SIZE_WORTH_A_STATEMENT = 200;
const MOST_IN_FLIGHT = 3;

interface Entry<Request, Answer> {
  readonly request: Request;
  readonly size: number;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/**
 * Merges concurrent requests into one statement and one commit. It sends at once when idle, and gathers
 * while a statement is in flight, so batches grow with the load and no timer is involved.
 */
export class Coalescer<Request, Answer> {
  readonly #run: (requests: Request[]) => Promise<Answer[]>;
  readonly #maxSize: number;
  #waiting: Entry<Request, Answer>[] = [];
  #waitingSize = 0;
  #inFlight = 0;
  #due = false;

  /** `run` answers in the order of the requests, and stores all of them or none. */
  constructor(run: (requests: Request[]) => Promise<Answer[]>, maxSize = Number.POSITIVE_INFINITY) {
    this.#run = run;
    this.#maxSize = maxSize;
  }

  /** `size` is in jobs, or their like in bytes. */
  submit(request: Request, size = 0): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ request, size, resolve, reject });
      this.#waitingSize += size;
      this.#sendSoon();
    });
  }

  #maySend(): boolean {
    if (this.#waiting.length === 0 || this.#inFlight >= MOST_IN_FLIGHT) return false;
    return this.#inFlight === 0 || this.#waitingSize >= SIZE_WORTH_A_STATEMENT;
  }

  /** After the other sockets that are readable in this turn of the event loop have had their say. */
  #sendSoon(): void {
    if (this.#due || !this.#maySend()) return;
    this.#due = true;
    setImmediate(() => {
      this.#due = false;
      while (this.#maySend()) void this.#send(this.#takeBatch());
    });
  }

  #takeBatch(): Entry<Request, Answer>[] {
    let size = 0;
    let count = 0;
    for (const entry of this.#waiting) {
      if (count > 0 && size + entry.size > this.#maxSize) break;
      size += entry.size;
      count++;
    }
    this.#waitingSize -= size;
    return this.#waiting.splice(0, count);
  }

  async #send(batch: Entry<Request, Answer>[]): Promise<void> {
    this.#inFlight++;
    try {
      const answers = await this.#run(batch.map((entry) => entry.request));
      for (const [index, entry] of batch.entries()) entry.resolve(answers[index] as Answer);
    } catch (error) {
      this.#recover(batch, error);
    }
    this.#inFlight--;
    this.#sendSoon();
  }

  /** One request's fault or lock must not fail its neighbours, nor hold up those behind it. */
  #recover(batch: Entry<Request, Answer>[], error: unknown): void {
    if (error instanceof DatabaseError && error.unavailable) {
      // The batch may have committed, so it cannot be run again. Those behind it need not wait to fail.
      this.#waitingSize = 0;
      for (const entry of [...batch, ...this.#waiting.splice(0)]) entry.reject(error);
    } else if (batch.length === 1 && !isContention(error)) {
      batch[0]?.reject(asProblem(error));
    } else {
      for (const { request, resolve, reject } of batch) {
        retryOnContention(() => this.#run([request])).then(([answer]) => resolve(answer as Answer), reject);
      }
    }
  }
}

/** Counts bytes as jobs, so that one limit bounds a batch of many jobs and a batch of large ones. */
export function sizeOf(jobs: number, bytes: number): number {
  return jobs + Math.floor(bytes / 2048);
}
