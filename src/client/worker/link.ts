import type { Leasehold } from '../client.ts';
import type { CallOptions } from '../connection.ts';
import { ApiError, isRefusedContent, isTransient } from '../errors.ts';
import { Notices } from '../handlers/notices.ts';
import { runAs } from '../handlers/process-guard.ts';
import { backoffMs, pause } from '../waiting.ts';

/** A proxy that has lost its backend may answer anything, 404 included. */
function isOutage(error: unknown): boolean {
  const isForeign = error instanceof ApiError && error.code === 'unexpected_answer';
  return isTransient(error) || (isForeign && !isRefusedContent(error));
}

/** A worker's line to the service. Its calls are all safe to repeat, and it repeats them until it is closed. */
export class Link extends Notices {
  readonly client: Leasehold;
  readonly #closing = new AbortController();
  #isDown = false;
  #hasHeard = false;
  #hasShedLines = false;

  constructor(client: Leasehold, onError?: (error: Error) => void) {
    super('worker', onError);
    this.client = client;
  }

  get isDown(): boolean {
    return this.#isDown;
  }

  get isConnected(): boolean {
    return this.#hasHeard && !this.#isDown;
  }

  async persist<Answer>(
    call: (options: CallOptions) => Promise<Answer>,
    signal: AbortSignal = this.#closing.signal,
  ): Promise<Answer> {
    for (let failures = 1; ; failures++) {
      try {
        const answer = await call({ signal, retrySeconds: 0 });
        this.#isDown = false;
        this.#hasHeard = true;
        return answer;
      } catch (error) {
        if (!isOutage(error)) throw error;
        if (!this.#isDown) this.warn(error);
        this.#isDown = true;
        await pause(backoffMs(failures), signal);
      }
    }
  }

  /** Said once, since an older service refuses the lines of every job. */
  noteShedLines(refusal: Error): void {
    if (this.#hasShedLines) return;
    this.#hasShedLines = true;
    this.warn(new Error(`A job could not send its log: ${refusal.message}`, { cause: refusal }));
  }

  /** Calls a function of the program's, which may throw or reject, and is no part of any handler. */
  callBack<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
    try {
      const returned = runAs(undefined, () => callback(...args));
      if (returned) Promise.resolve(returned).catch((error: unknown) => this.warn(error));
    } catch (error) {
      this.warn(error);
    }
  }

  close(): void {
    this.#closing.abort(new Error('The worker stopped before the service had answered'));
  }
}
