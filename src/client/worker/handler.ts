import type { ChildJob, ClaimedJob, ReleaseRequest } from '../../contract/index.ts';

export type WorkerJob<Payload = unknown> = Omit<ClaimedJob, 'payload'> & { payload: Payload };

/** The part of a handler's context that has no steps. See `StepContext` for the rest. */
export interface JobContext {
  /**
   * Aborted when the handler should stop. Stop by throwing. The reason is a `JobAborted`, or an error of the handler's
   * own that nothing caught.
   */
  readonly signal: AbortSignal;
  /** Shows on the job within a second. Only the latest value is sent. */
  progress(value: unknown): void;
  /** Stores state that later attempts get as `job.checkpoint`. Resolves once it is committed. */
  checkpoint(value: unknown): Promise<void>;
  /** Enqueued in the commit that completes the job, and only if the handler returns. */
  addChildren(children: readonly ChildJob[]): void;
}

/** What it returns is the job's result. What it throws fails the attempt. */
export type Handler<Payload = unknown, Context = JobContext> = (
  job: WorkerJob<Payload>,
  context: Context,
) => unknown;

export type AbortCause = 'cancelled' | 'lease_lost' | 'shutdown';

const ABORT_MESSAGES: Record<AbortCause, string> = {
  cancelled: 'The job was cancelled',
  lease_lost: 'The lease was lost, or the attempt timed out',
  shutdown: 'The worker is stopping',
};

export class JobAborted extends Error {
  override readonly name = 'JobAborted';
  readonly code: AbortCause;

  constructor(code: AbortCause) {
    super(ABORT_MESSAGES[code]);
    this.code = code;
  }
}

export interface FailOptions extends ErrorOptions {
  /** A short, stable name to count and filter failures by. */
  code?: string;
  /** False fails the job for good. */
  retryable?: boolean;
  /** In place of the job's retry policy. */
  retryAfterSeconds?: number;
}

/** Thrown by a handler to say how the job fails. */
export class FailJob extends Error {
  override readonly name = 'FailJob';
  readonly options: FailOptions;

  constructor(message: string, options: FailOptions = {}) {
    super(message, options);
    this.options = options;
  }
}

/** Fails the job for good: running it again would repeat its effects and end the same way. */
export function unstorable(detail: string | undefined): FailJob {
  const message = `The handler finished, but its result or children cannot be stored: ${detail}`;
  return new FailJob(message, { code: 'invalid_result', retryable: false });
}

/** Fails the job for good, since each delivery would end the same way. */
export function noLease(wanted: string): FailJob {
  const message = `A pushed job has no lease, so it can have no ${wanted}. Run this task in a worker.`;
  return new FailJob(message, { code: 'no_lease', retryable: false });
}

export type ReleaseOptions = Pick<ReleaseRequest, 'delaySeconds' | 'hold'>;

/** Thrown by a handler to hand the job back without spending an attempt. */
export class ReleaseJob extends Error {
  override readonly name = 'ReleaseJob';
  readonly options: ReleaseOptions;

  constructor(options: ReleaseOptions = {}) {
    super('The job was handed back');
    this.options = options;
  }
}
