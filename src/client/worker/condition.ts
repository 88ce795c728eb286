import { startTimer } from '../waiting.ts';

/** Lets one part wait for a state that another part changes. */
export class Condition {
  readonly #checks = new Set<() => void>();

  /** Resolves once `holds` is true, or the signal is aborted. */
  until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    if (signal.aborted || holds()) return Promise.resolve();
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal.aborted && !holds()) return;
        this.#checks.delete(check);
        signal.removeEventListener('abort', check);
        resolve();
      };
      this.#checks.add(check);
      signal.addEventListener('abort', check);
    });
  }

  /** Resolves once `holds` is true, or the time is up. */
  async within(seconds: number, holds: () => boolean): Promise<void> {
    const timeout = new AbortController();
    const timer = startTimer(() => timeout.abort(), seconds * 1000);
    await this.until(holds, timeout.signal);
    clearTimeout(timer);
  }

  changed(): void {
    for (const check of this.#checks) check();
  }
}
