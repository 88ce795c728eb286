import type { CallOptions, Connection } from '../connection.ts';
import { ConnectionError } from '../errors.ts';

/** What a request needs of a caller, whatever its answer is. */
export type AnyCaller = Omit<Caller<unknown>, 'answer' | 'resolve'>;

/** One call that waits for its answer. It may share a request with others, but its signal and its time are its own. */
export class Caller<Answer> {
  readonly answer: Promise<Answer>;
  readonly retrySeconds: number;
  readonly timeoutSeconds: number;
  isWaiting = true;
  /** Of any try so far, on any route. */
  mayHaveArrived = false;
  /** Set by the request that the call is in. */
  onAbort: (() => void) | undefined;
  readonly #signal: AbortSignal | undefined;
  #resolve!: (answer: Answer) => void;
  #reject!: (error: unknown) => void;
  /** The time for retries starts at the first failure. */
  #deadline: number | undefined;

  constructor(connection: Connection, options: CallOptions | undefined) {
    this.#signal = options?.signal;
    this.#signal?.throwIfAborted();
    this.retrySeconds = connection.retrySeconds(options);
    this.timeoutSeconds = connection.timeoutSeconds(options);
    this.answer = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    this.#signal?.addEventListener('abort', this);
  }

  /** For going on in a request of its own, with the time that is left. */
  get options(): CallOptions {
    const leftMs = this.#deadline === undefined ? undefined : this.#deadline - performance.now();
    return {
      signal: this.#signal,
      retrySeconds: leftMs === undefined ? this.retrySeconds : Math.max(leftMs / 1000, 0),
      requestTimeoutSeconds: this.timeoutSeconds,
    };
  }

  /** Asked after a failure. */
  canRetryIn(delayMs: number): boolean {
    this.#deadline ??= performance.now() + this.retrySeconds * 1000;
    return performance.now() + delayMs <= this.#deadline;
  }

  resolve(answer: Answer): void {
    this.#leave();
    this.#resolve(answer);
  }

  reject(error: unknown): void {
    if (error instanceof ConnectionError) error.mayHaveArrived ||= this.mayHaveArrived;
    this.#leave();
    this.#reject(error);
  }

  /** The signal calls this. Being its own listener saves each call a closure. */
  handleEvent(): void {
    this.reject(this.#signal?.reason);
    this.onAbort?.();
  }

  #leave(): void {
    this.isWaiting = false;
    this.#signal?.removeEventListener('abort', this);
  }
}
