import type { BatchEnqueueResponse, EnqueueResult } from '../../contract/index.ts';
import type { CallOptions, Connection } from '../connection.ts';
import { ApiError } from '../errors.ts';
import { idSeries } from '../random-id.ts';

const MISSING_MS = 60_000;
/** Half of the hour for which the service remembers an `Idempotency-Key`. */
const LONGEST_RETRY_SECONDS = 1800;

/** The body of a request, and the headers that make it safe to repeat. */
export interface Letter {
  body: string;
  headers: Record<string, string>;
}

/**
 * `POST /v1/jobs/batch`, and what the client knows of it. Instances of the first release answer 404, and ignore
 * `Idempotency-Key` on their own routes, where only a key for each job makes a repeat safe.
 */
export class BatchRoute {
  readonly nextKey = idSeries();
  readonly #connection: Connection;
  #missingUntil: number | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** It answered 404 within the last minute, and is not worth trying. */
  get isMissing(): boolean {
    return this.#missingUntil !== undefined && performance.now() < this.#missingUntil;
  }

  /**
   * Keys of their own are honoured by both kinds of instance, and last as long as the jobs. So they get those while
   * the route has answered 404 and not worked since, or if they may be repeated for longer than the header lasts.
   */
  needsJobKeys(retrySeconds: number): boolean {
    return this.#missingUntil !== undefined || retrySeconds > LONGEST_RETRY_SECONDS;
  }

  /** One try. */
  async post(letter: Letter, options: CallOptions): Promise<EnqueueResult[]> {
    try {
      const answer = await this.#connection.send<BatchEnqueueResponse>(
        { method: 'POST', path: '/v1/jobs/batch', ...letter },
        { ...options, retrySeconds: 0, json: 'plain' },
      );
      if (!this.isMissing) this.#missingUntil = undefined;
      return answer.results;
    } catch (error) {
      if (isMissingRoute(error)) this.#missingUntil = performance.now() + MISSING_MS;
      throw error;
    }
  }
}

/** The route itself never answers 404. */
export function isMissingRoute(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}
