import { Problem } from '../contract/index.ts';
import { Allowance, Holding } from '../policy/allowance.ts';
import type { HttpLimits } from './limits.ts';

/**
 * Each kind of traffic has an allowance of its own, so a flood of enqueues cannot crowd out heartbeats. An SQS
 * request is `unverified` while its body arrives.
 */
export type Traffic = 'enqueue' | 'work' | 'await' | 'streams' | 'unverified' | 'other';

/** What a request is charged besides its body, so that tiny ones cannot pile up without bound either. */
const REQUEST_BYTES = 4096;
/** Enough for a claim that names the most queues. */
const WAITING_BODY_BYTES = 16_384;

function noRoom({ limit }: Allowance, what: string): Problem {
  const detail = `The service is at its limit of ${limit} ${what}, and this call is beyond its key's share. Nothing was stored; try again shortly.`;
  return new Problem('unavailable', detail);
}

/** What one request holds. The methods that add to it throw a 503 when there is no room. */
export class Ticket {
  readonly #byteAllowance: Allowance;
  readonly #jobAllowance: Allowance;
  readonly #bytes: Holding;
  readonly #jobs: Holding;

  constructor(bytes: Allowance, jobs: Allowance, keyId: string) {
    this.#byteAllowance = bytes;
    this.#jobAllowance = jobs;
    this.#bytes = new Holding(bytes, keyId);
    this.#jobs = new Holding(jobs, keyId);
  }

  /** Refuses early what would not fit now, and takes nothing. */
  expectBytes(bytes: number): void {
    if (this.#bytes.fits(this.#bytes.amount + bytes)) return;
    throw noRoom(this.#byteAllowance, 'bytes of requests in flight');
  }

  addBytes(bytes: number): void {
    this.expectBytes(bytes);
    this.#bytes.set(this.#bytes.amount + bytes);
  }

  addJobs(jobs: number): void {
    const total = this.#jobs.amount + jobs;
    if (!this.#jobs.fits(total)) throw noRoom(this.#jobAllowance, 'jobs waiting to be stored');
    this.#jobs.set(total);
  }

  /** For a request that goes on under another limit. A padded body stays in memory, so it stays counted. */
  releaseIfSmall(): void {
    if (this.#bytes.amount <= REQUEST_BYTES + WAITING_BODY_BYTES) this.release();
  }

  /** Holds the bytes of the answer in place of the request. Until they are read, they keep its key's next ones out. */
  holdAnswer(bytes: number): void {
    this.#bytes.set(bytes);
    this.#jobs.set(0);
  }

  release(): void {
    this.holdAnswer(0);
  }
}

/** Bounds the memory that unanswered requests hold, however slow the database is, and shares it between keys. */
export class Admission {
  readonly #bytesByTraffic: Readonly<Record<Traffic, Allowance>>;
  readonly #jobs: Allowance;

  constructor({ bodyBytesInFlight, queuedJobs }: HttpLimits) {
    const bytes = (): Allowance => new Allowance(bodyBytesInFlight);
    this.#bytesByTraffic = {
      enqueue: bytes(),
      work: bytes(),
      await: bytes(),
      streams: bytes(),
      unverified: bytes(),
      other: bytes(),
    };
    this.#jobs = new Allowance(queuedJobs);
  }

  ticket(traffic: Traffic, keyId: string): Ticket {
    return new Ticket(this.#bytesByTraffic[traffic], this.#jobs, keyId);
  }

  admit(traffic: Traffic, keyId: string): Ticket {
    const ticket = this.ticket(traffic, keyId);
    ticket.addBytes(REQUEST_BYTES);
    return ticket;
  }
}
