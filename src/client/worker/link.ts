import type { Leasehold } from '../client.ts';
import type { CallOptions } from '../connection.ts';
import { ApiError, isRefusedContent, isTransient } from '../errors.ts';
import { backoffMs, pause } from '../waiting.ts';

/** A proxy that has lost its backend may answer anything, 404 included. */
function isOutage(error: unknown): boolean {
  const isForeign = error instanceof ApiError && error.code === 'unexpected_answer';
  return isTransient(error) || (isForeign && !isRefusedContent(error));
}

/** A worker's line to the service. Its calls are all safe to repeat, and it repeats them until it is closed. */
export class Link {
  readonly client: Leasehold;
  readonly #onError: (error: Error) => void;
  readonly #closing = new AbortController();
  #isDown = false;

  constructor(client: Leasehold, onError?: (error: Error) => void) {
    this.client = client;
    this.#onError = onError ?? ((error) => console.error(`Leasehold worker: ${error.message}`));
  }

  async persist<Answer>(
    call: (options: CallOptions) => Promise<Answer>,
    signal: AbortSignal = this.#closing.signal,
  ): Promise<Answer> {
    for (let failures = 1; ; failures++) {
      try {
        const answer = await call({ signal, retrySeconds: 0 });
        this.#isDown = false;
        return answer;
      } catch (error) {
        if (!isOutage(error)) throw error;
        if (!this.#isDown) this.warn(error);
        this.#isDown = true;
        await pause(backoffMs(failures), signal);
      }
    }
  }

  warn(error: unknown): void {
    try {
      this.#onError(error instanceof Error ? error : new Error(String(error)));
    } catch {
      // A broken logger must not cost a lease.
    }
  }

  close(): void {
    this.#closing.abort(new Error('The worker stopped before the service had answered'));
  }
}
