import type { ChildJob, ClaimedJob } from '../../contract/index.ts';
import { type Owner, runAs } from '../handlers/process-guard.ts';
import { type AbortCause, JobAborted } from './handler.ts';

/** One claimed job, from its claim to its report. */
export class Attempt {
  readonly job: ClaimedJob;
  // These are copied, because the handler may change `job`.
  readonly lease: { readonly id: string; readonly leaseToken: string };
  readonly queue: string;
  readonly cost: number;
  readonly leaseSeconds: number;
  readonly timeoutAt: string | null;
  leaseExpiresAt: string;
  /** On the clock of `performance.now()`. */
  readonly claimedAt: number;
  children: ChildJob[] | undefined;
  takesChildren = true;
  /** Set once the handler has started. */
  owner: Owner | undefined;
  abortedFor: AbortCause | undefined;
  isLost = false;
  isReported = false;
  /** Claimed ahead in vain. The program never asked for it and never saw it, so it hears of no outcome. */
  isSurplus = false;
  /** Made on first use: it costs more than all the rest of a short job. */
  #controller: AbortController | undefined;

  constructor(job: ClaimedJob, claimedAt: number) {
    this.claimedAt = claimedAt;
    this.job = job;
    this.lease = { id: job.id, leaseToken: job.leaseToken };
    this.queue = job.queue;
    this.cost = job.cost;
    this.leaseSeconds = job.leaseSeconds;
    this.timeoutAt = job.timeoutAt;
    this.leaseExpiresAt = job.leaseExpiresAt;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  abort(cause: AbortCause): void {
    if (this.abortedFor) return;
    this.abortedFor = cause;
    this.abortSignal(new JobAborted(cause));
  }

  abortSignal(reason: unknown): void {
    this.#controller ??= new AbortController();
    // What an abort listener throws is then known to be the handler's.
    runAs(this.owner, () => this.#controller?.abort(reason));
  }
}
