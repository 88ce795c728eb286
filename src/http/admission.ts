import { Problem } from '../contract/index.ts';
import type { HttpLimits } from './limits.ts';

/** Each kind of traffic has an allowance of its own, so a flood of enqueues cannot crowd out heartbeats. */
export type Traffic = 'enqueue' | 'work' | 'await' | 'other';

/** What a request is charged besides its body, so that tiny ones cannot pile up without bound either. */
const REQUEST_BYTES = 4096;

class Allowance {
  readonly #limit: number;
  readonly #what: string;
  used = 0;

  constructor(limit: number, what: string) {
    this.#limit = limit;
    this.#what = what;
  }

  /** A request that has the allowance to itself may pass it: sending that one again would never help. */
  assertRoom(amount: number, alreadyHeld: number): void {
    if (this.used + amount <= this.#limit || this.used === alreadyHeld) return;
    const detail = `The service is at its limit of ${this.#limit} ${this.#what}. Nothing was stored; try again shortly.`;
    throw new Problem('unavailable', detail);
  }
}

/** What one request holds. The methods that add to it throw a 503 when there is no room. */
export class Ticket {
  readonly #byteAllowance: Allowance;
  readonly #jobAllowance: Allowance;
  #bytes = 0;
  #jobs = 0;

  constructor(bytes: Allowance, jobs: Allowance) {
    this.#byteAllowance = bytes;
    this.#jobAllowance = jobs;
  }

  /** Refuses early what would not fit now, and takes nothing. */
  expectBytes(bytes: number): void {
    this.#byteAllowance.assertRoom(bytes, this.#bytes);
  }

  addBytes(bytes: number): void {
    this.expectBytes(bytes);
    this.#byteAllowance.used += bytes;
    this.#bytes += bytes;
  }

  addJobs(jobs: number): void {
    this.#jobAllowance.assertRoom(jobs, this.#jobs);
    this.#jobAllowance.used += jobs;
    this.#jobs += jobs;
  }

  release(): void {
    this.#byteAllowance.used -= this.#bytes;
    this.#jobAllowance.used -= this.#jobs;
    this.#bytes = 0;
    this.#jobs = 0;
  }
}

/** Bounds the memory that unanswered requests hold, however slow the database is. */
export class Admission {
  readonly #bytesByTraffic: Readonly<Record<Traffic, Allowance>>;
  readonly #jobs: Allowance;

  constructor({ bodyBytesInFlight, queuedJobs }: HttpLimits) {
    const bytes = (): Allowance => new Allowance(bodyBytesInFlight, 'bytes of requests in flight');
    this.#bytesByTraffic = { enqueue: bytes(), work: bytes(), await: bytes(), other: bytes() };
    this.#jobs = new Allowance(queuedJobs, 'jobs waiting to be stored');
  }

  ticket(traffic: Traffic): Ticket {
    return new Ticket(this.#bytesByTraffic[traffic], this.#jobs);
  }

  admit(traffic: Traffic): Ticket {
    const ticket = this.ticket(traffic);
    ticket.addBytes(REQUEST_BYTES);
    return ticket;
  }
}
