import type { ErrorReport, FailItem, JobState } from '../../contract/index.ts';
import { ApiError } from '../errors.ts';
import type { StoredJob } from './stored-job.ts';

/** How the jobs of a `TestQueue` go from state to state, on a clock that moves only when nothing is due. */
export class Lifecycle {
  now = Date.now();
  readonly #inLine = new Set<StoredJob>();
  #places = 0;

  /** Starts the job that the service would hand out next. Without `queues`, all queues are one. */
  startNext(queues: readonly string[] | undefined): StoredJob | undefined {
    const rankOf = ({ given }: StoredJob): number => queues?.indexOf(given.queue) ?? 0;
    const candidates = [...this.#inLine].filter((job) => rankOf(job) >= 0);
    if (candidates.length === 0) return undefined;
    this.now = Math.max(
      this.now,
      candidates.reduce((first, { dueAt }) => Math.min(first, dueAt), Infinity),
    );
    for (const job of this.#inLine) if (job.dueAt <= this.now) job.state = 'ready';

    const compare = (a: StoredJob, b: StoredJob): number =>
      rankOf(a) - rankOf(b) ||
      (b.given.priority ?? 0) - (a.given.priority ?? 0) ||
      a.dueAt - b.dueAt ||
      a.place - b.place;
    const job = candidates
      .filter(({ state }) => state === 'ready')
      .reduce((a, b) => (compare(a, b) <= 0 ? a : b));
    this.#inLine.delete(job);
    job.state = 'running';
    job.startedAt = this.now;
    job.attempt++;
    return job;
  }

  /** At the back of the line. */
  lineUp(job: StoredJob, dueAt: number): void {
    job.dueAt = Math.max(dueAt, this.now);
    job.state = job.dueAt > this.now ? 'scheduled' : 'ready';
    job.place = ++this.#places;
    this.#inLine.add(job);
  }

  /** Its children have been stored. */
  complete(job: StoredJob): void {
    job.state = 'waiting';
    if (job.children.length === 0) this.#finish(job, 'completed');
    else if (job.cancelRequested) this.cancel(job);
    else this.review(job);
  }

  fail(job: StoredJob, { error = { message: '' }, retryable, retryAfterSeconds }: FailItem): void {
    this.#record(job, error);
    if (job.cancelRequested) this.#finish(job, 'cancelled');
    else if (retryable === false || job.attempt >= job.maxAttempts) this.#finish(job, 'failed');
    else this.lineUp(job, this.now + (retryAfterSeconds ?? job.retrySeconds) * 1000);
  }

  release(job: StoredJob, delaySeconds: number): void {
    job.attempt--;
    if (job.cancelRequested) this.#finish(job, 'cancelled');
    else this.lineUp(job, this.now + delaySeconds * 1000);
  }

  cancel(job: StoredJob): void {
    if (job.state === 'cancelled') return;
    if (job.isFinished) throw new ApiError(409, 'invalid_state', `Job ${job.id} is ${job.state}.`);
    if (job.state === 'running') job.cancelRequested = true;
    else this.#finish(job, 'cancelled');
    for (const child of job.children) if (!child.isFinished) this.cancel(child);
  }

  /** Moves a job on if its wait is over, and then the relatives that waited for it. */
  review(first: StoredJob): void {
    // A list rather than recursion, since a chain may be thousands long.
    const due = [first];
    for (const job of due) {
      const ending = job.state === 'waiting' && this.#endOfWait(job);
      if (ending) due.push(...this.#close(job, ending));
    }
  }

  #endOfWait(job: StoredJob): JobState | undefined {
    const isBroken = ({ isFinished, state }: StoredJob): boolean => isFinished && state !== 'completed';
    if (job.children.length > 0) {
      if (job.children.findLast(({ isFinished }) => !isFinished)) return undefined;
      const broken = job.children.find(isBroken);
      if (broken)
        this.#record(job, { message: `Child ${broken.id} did not complete.`, code: 'child_failed' });
      return broken ? 'failed' : 'completed';
    }
    const broken = job.dependencies.find((other) => other !== job.follows && isBroken(other));
    if (broken && job.given.onDependencyFailure !== 'run') {
      this.#record(job, { message: `Dependency ${broken.id} did not complete.`, code: 'dependency_failed' });
      return 'cancelled';
    }
    if (job.dependencies.every(({ isFinished }) => isFinished)) this.lineUp(job, job.dueAt);
    return undefined;
  }

  #finish(job: StoredJob, state: JobState): void {
    for (const relative of this.#close(job, state)) this.review(relative);
  }

  /** Gives the jobs that may have waited for it. */
  #close(job: StoredJob, state: JobState): StoredJob[] {
    this.#inLine.delete(job);
    job.state = state;
    job.finishedAt = this.now;
    return job.parent ? [...job.dependants, job.parent] : job.dependants;
  }

  #record({ errors, attempt }: StoredJob, { message, code, stack }: ErrorReport): void {
    const at = new Date(this.now).toISOString();
    errors.push({ attempt, message, code: code ?? null, stack: stack ?? null, at, workerId: null });
  }
}
