import type {
  BulkEnqueueRequest,
  BulkEnqueueResponse,
  EnqueuedJob,
  QueuedJob,
} from '../../contract/index.ts';
import type { CallOptions, Connection } from '../connection.ts';
import { checkCount } from '../errors.ts';
import { stringifyJson } from '../json/json-text.ts';
import { parseAnswer } from '../json/parse-answer.ts';
import { BatchRequest } from './batch-request.ts';
import type { BatchRoute } from './batch-route.ts';
import { Caller } from './caller.ts';
import { asCallerSees, hasOwnKey } from './results.ts';

/** A request's text, and how its answers become the caller's. */
interface Written {
  text: string;
  count: number;
  hasJobKeys: boolean;
  asSeen(answers: Partial<EnqueuedJob>[]): EnqueuedJob[];
}

/** Enqueues of many jobs, which are stored whole or not at all. */
export class BulkEnqueues {
  readonly #connection: Connection;
  readonly #route: BatchRoute;

  constructor(connection: Connection, route: BatchRoute) {
    this.#connection = connection;
    this.#route = route;
  }

  async enqueue(asked: BulkEnqueueRequest, options: CallOptions): Promise<EnqueuedJob[]> {
    // A call that is never repeated needs no key of any kind.
    const retrySeconds = this.#connection.retrySeconds(options);
    if (retrySeconds <= 0) return this.#postBulk(stringifyJson(asked), options);

    const written = this.#route.needsJobKeys(retrySeconds) ? this.#withKeys(asked) : asGiven(asked);
    if (this.#route.isMissing) return written.asSeen(await this.#postBulk(written.text, options));

    const caller = new Caller<EnqueuedJob[]>(this.#connection, options);
    this.#sendAtomic(written, caller).catch((error: unknown) => caller.reject(error));
    return caller.answer;
  }

  async #sendAtomic(written: Written, caller: Caller<EnqueuedJob[]>): Promise<void> {
    const { text, count, hasJobKeys } = written;
    const write = (): string => `{"atomic":true,${text.slice(1)}`;
    const ending = await new BatchRequest(this.#route, { callers: [caller], write, hasJobKeys }).send();
    if (ending.kind === 'refused') throw ending.error;
    if (ending.kind === 'answered') {
      checkCount(ending.results, count);
      caller.resolve(written.asSeen(ending.results));
    } else if (ending.kind === 'missing') {
      // Read back from the text, because the program may have changed its jobs since the call.
      const keyed = hasJobKeys ? written : this.#withKeys(parseAnswer(text, 'text') as BulkEnqueueRequest);
      caller.resolve(keyed.asSeen(await this.#postBulk(keyed.text, caller.options)));
    }
  }

  async #postBulk(body: string, options: CallOptions): Promise<EnqueuedJob[]> {
    const call = { method: 'POST', path: '/v1/jobs/bulk', body } as const;
    return (await this.#connection.send<BulkEnqueueResponse>(call, options)).jobs;
  }

  /** Gives an `idempotencyKey` to each job that has none. Each is new: two equal jobs stay two jobs. */
  #withKeys({ jobs, shuffle }: BulkEnqueueRequest): Written {
    const isKeyed = jobs.map(hasOwnKey);
    const withKey = (job: QueuedJob): QueuedJob => ({
      ...job,
      idempotencyKey: job.idempotencyKey ?? this.#route.nextKey(),
    });
    return {
      text: stringifyJson({ jobs: jobs.map(withKey), shuffle }),
      count: jobs.length,
      hasJobKeys: true,
      asSeen: (answers) => answers.map((answer, index) => asCallerSees(answer, isKeyed[index] === true)),
    };
  }
}

function asGiven(asked: BulkEnqueueRequest): Written {
  return {
    text: stringifyJson(asked),
    count: asked.jobs.length,
    hasJobKeys: asked.jobs.every((job) => job?.idempotencyKey),
    asSeen: (answers) => answers.map((answer) => asCallerSees(answer, true)),
  };
}
