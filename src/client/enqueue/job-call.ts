import type { EnqueuedJob, NewJob } from '../../contract/index.ts';
import type { CallOptions, Connection } from '../connection.ts';
import { stringifyJson } from '../json/json-text.ts';
import { path } from '../resources/resource.ts';
import { Caller } from './caller.ts';
import { asCallerSees, hasOwnKey } from './results.ts';

/** One call of `enqueue`. Its job is written at once, so the program may go on to change the object. */
export class JobCall extends Caller<EnqueuedJob> {
  /** Of the single route. */
  readonly path: string;
  /** The job as that route takes it. */
  text: string;
  /** A job may not name a queue of its own. Only the single route would notice that it does. */
  readonly isMergeable: boolean;
  hasIdempotencyKey: boolean;
  readonly #queue: string;
  readonly #hasOwnKey: boolean;

  constructor(connection: Connection, queue: string, job: NewJob, options: CallOptions | undefined) {
    // Both may throw, which must happen before anything listens to the signal.
    const single = path`/v1/queues/${queue}/jobs`;
    const text = stringifyJson({ ...job });
    super(connection, options);
    this.path = single;
    this.text = text;
    this.#queue = String(queue);
    this.isMergeable = (job as { queue?: unknown } | null)?.queue === undefined;
    this.#hasOwnKey = Boolean(job) && hasOwnKey(job);
    this.hasIdempotencyKey = (job?.idempotencyKey ?? undefined) !== undefined;
  }

  /** The job as the batch route takes it. */
  get item(): string {
    return `{"queue":${JSON.stringify(this.#queue)}${this.text === '{}' ? '' : ','}${this.text.slice(1)}`;
  }

  /** Gives the job an `idempotencyKey`, unless it has one. Coming last, it overrides a null. */
  addKey(nextKey: () => string): void {
    if (this.hasIdempotencyKey) return;
    this.hasIdempotencyKey = true;
    this.text = `${this.text.slice(0, -1)}${this.text === '{}' ? '' : ','}"idempotencyKey":"${nextKey()}"}`;
  }

  stored(answer: Partial<EnqueuedJob>): void {
    this.resolve(asCallerSees(answer, this.#hasOwnKey));
  }
}
