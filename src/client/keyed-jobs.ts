import type { EnqueuedJob, NewJob } from '../contract/index.ts';
import { randomId } from './random-id.ts';

/**
 * Copies the jobs, giving an `idempotencyKey` to each that has none, so that the call can be repeated. The keys
 * are new for each call and each job: two equal jobs stay two jobs. A shared prefix keeps them together in
 * the service's index.
 */
export function withKeys<Job extends NewJob>(jobs: readonly Job[]): Job[] {
  const prefix = randomId();
  return jobs.map((job, index) => ({ ...job, idempotencyKey: job.idempotencyKey ?? `${prefix}-${index}` }));
}

/** The answer to a repeat calls a job a duplicate of itself. Without a key of the caller's, it was none. */
export function asCallerSees(asked: NewJob, answer: EnqueuedJob): EnqueuedJob {
  const hasOwnKey = (asked.idempotencyKey ?? asked.uniqueKey ?? undefined) !== undefined;
  return hasOwnKey || !answer.duplicate ? answer : { ...answer, duplicate: false };
}
