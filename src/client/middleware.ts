import type { EnqueuedJob, QueuedJob } from '../contract/index.ts';
import type { JobContext, WorkerJob } from './worker/handler.ts';

export interface EnqueueCall {
  /** Copies of the caller's jobs. What the list holds when `next` is called is what is enqueued. */
  jobs: QueuedJob[];
  readonly via: 'http' | 'transaction' | 'child';
}

/** Runs around each enqueue, each handler, or both. A hook returns what `next` gave it, or something in its place. */
export interface Middleware {
  /** For children, `next` answers an empty list: they are stored only with their parent's completion. */
  enqueue?(call: EnqueueCall, next: () => Promise<EnqueuedJob[]>): Promise<EnqueuedJob[]>;
  /** A task's payload is checked inside `next`, so `job.payload` is still as it came. */
  handle?(job: WorkerJob, next: () => Promise<unknown>, context: JobContext): unknown;
}

/** Those that have the hook. One that is given twice, as to a worker and to its client, runs once. */
export function having<Hook extends keyof Middleware>(
  hook: Hook,
  middleware: readonly Middleware[],
): Required<Pick<Middleware, Hook>>[] {
  const isSound = (one: Middleware): boolean =>
    typeof one?.enqueue === 'function' || typeof one?.handle === 'function';
  if (!Array.isArray(middleware) || !middleware.every(isSound)) {
    throw new TypeError('`middleware` must be a list of objects, each with `enqueue`, `handle` or both.');
  }
  return [...new Set(middleware)].filter((one) => one[hook]);
}

/** The first layer is the outermost. */
export function through<Layer, Answer>(
  layers: readonly Layer[],
  enter: (layer: Layer, next: () => Promise<Answer>) => Answer | Promise<Answer>,
  core: () => Answer | Promise<Answer>,
): Promise<Answer> {
  const from = async (index: number): Promise<Answer> =>
    index < layers.length ? enter(layers[index] as Layer, () => from(index + 1)) : core();
  return from(0);
}
