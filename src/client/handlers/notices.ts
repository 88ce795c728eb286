import type { Attempt } from '../worker/attempt.ts';
import { errorReport, unlessThrowing } from './error-report.ts';
import { runAs } from './process-guard.ts';

const MAX_LINE_LENGTH = 2000;

/** A message may quote a payload, which must not forge a line of the log or steer a terminal. */
export function asLine(text: string): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.slice(0, MAX_LINE_LENGTH).replace(/[\p{Cc}\u2028\u2029]/gu, escaped);
}

/** Tells the program of trouble that has no caller to be thrown at. */
export class Notices {
  readonly #onError: (error: Error) => unknown;

  constructor(speaker: 'worker' | 'receiver', onError?: (error: Error) => void) {
    this.#onError = onError ?? ((error) => console.error(`Leasehold ${speaker}: ${asLine(error.message)}`));
  }

  /** `news` goes on from "Job 12". */
  notify({ lease }: Attempt, news: string, cause?: unknown): void {
    this.warn(new Error(`Job ${lease.id} ${asLine(news)}`, cause === undefined ? {} : { cause }));
  }

  warn(thrown: unknown): void {
    const isError = unlessThrowing(() => thrown instanceof Error);
    const error = isError ? (thrown as Error) : new Error(errorReport(thrown).message);
    // A broken logger must not cost a lease.
    unlessThrowing(() => Promise.resolve(runAs(undefined, () => this.#onError(error))).catch(() => {}));
  }
}
