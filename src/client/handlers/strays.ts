import { startTimer } from '../waiting.ts';
import type { Attempt } from '../worker/attempt.ts';
import { errorReport } from './error-report.ts';
import type { Notices } from './notices.ts';
import type { Owner } from './process-guard.ts';

/** The errors of one attempt that go past its handler: a rejection that nobody awaits, or a throw in a callback. */
export class Strays implements Owner {
  readonly #attempt: Attempt;
  readonly #notices: Notices;
  readonly #patienceSeconds: number;
  /** Set while the handler runs. */
  #reject: ((error: unknown) => void) | undefined;
  #first: { error: unknown; timer: ReturnType<typeof setTimeout> } | undefined;

  constructor(attempt: Attempt, notices: Notices, patienceSeconds: number) {
    this.#attempt = attempt;
    this.#notices = notices;
    this.#patienceSeconds = patienceSeconds;
  }

  get hasEnded(): boolean {
    return this.#attempt.isReported;
  }

  /** Ends as the handler's promise does, by way of `finish`, unless a stray error or a suspension has come first. */
  follow(running: unknown, finish: (result: unknown) => unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#attempt.onSuspended = () => this.#end() && resolve(undefined);
      const { onSuspended } = this.#attempt;
      Promise.resolve(running).then(
        (result) => this.#afterSteps(onSuspended, () => resolve(finish(result))),
        (error) => this.#afterSteps(onSuspended, () => reject(error)),
      );
    });
  }

  caught(error: unknown): void {
    const attempt = this.#attempt;
    if (!this.#reject || this.#first || attempt.abortedFor) {
      this.#notices.notify(
        attempt,
        `left an error that nothing caught: ${errorReport(error).message}`,
        error,
      );
      return;
    }
    // The callback that threw may have been the only one that could end the handler.
    const timer = startTimer(() => {
      this.#notices.notify(attempt, 'gives up its slot: after an uncaught error, its handler did not end');
      this.#end();
    }, this.#patienceSeconds * 1000);
    this.#first = { error, timer };
    attempt.abortSignal(error);
  }

  /** Steps in flight are recorded first. Otherwise one that throws would have the work of those beside it repeated. */
  #afterSteps(onSuspended: () => void, settle: () => void): void {
    const attempt = this.#attempt;
    // Middleware has given up on this run and begun another, whose steps must go on.
    if (attempt.onSuspended !== onSuspended) {
      if (this.#end()) settle();
      return;
    }
    attempt.takesSteps = false;
    if (attempt.journal) void attempt.journal.idle().then(() => this.#unlessSuspended(settle));
    else this.#unlessSuspended(settle);
  }

  #unlessSuspended(settle: () => void): void {
    const attempt = this.#attempt;
    if (attempt.suspendedAs) {
      this.#notices.notify(
        attempt,
        'swallowed its suspension: its handler ended without the wait, which is ignored',
      );
    } else if (this.#end()) settle();
  }

  /** False if a stray error has settled the matter. */
  #end(): boolean {
    const reject = this.#reject;
    const first = this.#first;
    this.#reject = undefined;
    if (!first) return true;
    clearTimeout(first.timer);
    reject?.(first.error);
    return false;
  }
}
