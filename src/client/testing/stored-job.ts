import type { ClaimedJob, Job, JobError, JobState, QueuedJob, StateCounts } from '../../contract/index.ts';
import { stringifyJson } from '../json/json-text.ts';
import { type JsonMode, parseAnswer } from '../json/parse-answer.ts';

/** A job as the service would show it, and the delay that it was enqueued with. */
export type TestJob<Payload = unknown> = Omit<Job, 'payload'> & {
  payload: Payload;
  delaySeconds: number | null;
};

const LEASE_SECONDS = 30;

/** A trip through JSON. */
export function asRead<Value>(value: Value, json: JsonMode): Value {
  return parseAnswer(stringifyJson(value), json) as Value;
}

const timeOf = (ms: number | undefined): string | null =>
  ms === undefined ? null : new Date(ms).toISOString();

/** One job of a `TestQueue`. Times are in milliseconds, on the queue's clock. */
export class StoredJob {
  readonly id: string;
  readonly createdAt: number;
  readonly errors: JobError[] = [];
  readonly children: StoredJob[] = [];
  readonly dependencies: StoredJob[] = [];
  readonly dependants: StoredJob[] = [];
  /** As enqueued, less its nulls. */
  given: QueuedJob;
  parent: StoredJob | undefined;
  /** The job that it took its unique key from, and runs after however that ends. */
  follows: StoredJob | undefined;
  state: JobState = 'waiting';
  dueAt: number;
  /** Among jobs that are due together, the lowest goes first. */
  place = 0;
  attempt = 0;
  /** The attempts before its payload was last replaced, which no longer count. */
  attemptsForgiven = 0;
  startedAt: number | undefined;
  finishedAt: number | undefined;
  cancelRequested = false;
  result: unknown;
  progress: unknown;
  checkpoint: unknown;

  constructor(id: string, given: QueuedJob, now: number) {
    this.id = id;
    this.given = given;
    this.createdAt = now;
    this.dueAt = dueTime(given, now);
  }

  get isFinished(): boolean {
    return this.finishedAt !== undefined;
  }

  /** It runs, or has run and waits for its children. */
  get hasStarted(): boolean {
    return this.state === 'running' || this.children.length > 0;
  }

  get holdsUniqueKey(): boolean {
    return !this.isFinished && (this.given.uniqueUntil !== 'started' || this.startedAt === undefined);
  }

  get maxAttempts(): number {
    return this.attemptsForgiven + (this.given.maxAttempts ?? 20);
  }

  /** Without jitter. */
  get retrySeconds(): number {
    const { strategy, baseSeconds, maxSeconds } = this.#retry;
    const count = this.attempt - this.attemptsForgiven;
    const factor = { fixed: 1, linear: count, exponential: 2 ** Math.min(count - 1, 100) }[strategy];
    return Math.min(baseSeconds * factor, maxSeconds);
  }

  get #retry(): Required<Job['retry']> {
    const { strategy, baseSeconds, maxSeconds, jitter } = this.given.retry ?? {};
    return {
      strategy: strategy ?? 'exponential',
      baseSeconds: baseSeconds ?? 2,
      maxSeconds: maxSeconds ?? 3600,
      jitter: jitter ?? 0.2,
    };
  }

  asClaimed(json: JsonMode): ClaimedJob {
    const { id, queue, type, payload, group, cost, attempt, maxAttempts, checkpoint, metadata } =
      this.asShown(json);
    const fields = { id, queue, type, payload, group, cost, attempt, maxAttempts, checkpoint, metadata };
    const { timeoutSeconds } = this.given;
    // By the real clock, since that is what a handler would compare them with.
    const after = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();
    return {
      ...fields,
      leaseToken: 'test',
      leaseSeconds: LEASE_SECONDS,
      leaseExpiresAt: after(LEASE_SECONDS),
      timeoutAt: timeoutSeconds ? after(timeoutSeconds) : null,
    };
  }

  asShown(json: JsonMode): TestJob {
    const { id, state, attempt, maxAttempts, errors, cancelRequested } = this;
    const { dependsOnRefs: _, ...given } = this.given;
    const job: TestJob = {
      ...NOT_GIVEN,
      ...given,
      ...{ id, state, attempt, maxAttempts, errors, cancelRequested },
      retry: this.#retry,
      dependsOn: this.dependencies.map((dependency) => dependency.id),
      result: this.result ?? null,
      progress: this.progress ?? null,
      checkpoint: this.checkpoint ?? null,
      parentId: this.parent?.id ?? null,
      children: this.children.length > 0 ? countStates(this.children) : null,
      runAt: timeOf(this.dueAt) as string,
      createdAt: timeOf(this.createdAt) as string,
      startedAt: timeOf(this.startedAt),
      finishedAt: timeOf(this.finishedAt),
    };
    return asRead(job, json);
  }
}

export function dueTime({ runAt, delaySeconds = 0 }: QueuedJob, now: number): number {
  return Math.max(runAt ? Date.parse(runAt) : 0, now + delaySeconds * 1000);
}

function countStates(jobs: StoredJob[]): StateCounts {
  const counts = { scheduled: 0, waiting: 0, ready: 0, running: 0, completed: 0, failed: 0, cancelled: 0 };
  for (const { state } of jobs) counts[state]++;
  return counts;
}

const NOT_GIVEN = {
  ...{ priority: 0, cost: 1, type: null, payload: null, metadata: null, group: null, groupVersion: null },
  ...{ delaySeconds: null, timeoutSeconds: null, ref: null, onDependencyFailure: null },
  ...{ idempotencyKey: null, uniqueKey: null, uniqueUntil: null, onDuplicate: null },
  ...{ schedule: null, reason: null, workerId: null, leaseExpiresAt: null },
};
