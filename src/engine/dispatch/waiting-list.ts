/** A claim that found nothing. It holds no connection. */
export interface Waiter {
  readonly want: number;
  wake(): void;
  refuse(error: Error): void;
}

/** The claims that wait for one queue, longest first. */
export class WaitingList {
  /** With the version of the queue's cache in which each found nothing. */
  readonly #waiters = new Map<Waiter, number>();

  get size(): number {
    return this.#waiters.size;
  }

  add(waiter: Waiter, version: number): void {
    this.#waiters.set(waiter, version);
  }

  delete(waiter: Waiter): void {
    this.#waiters.delete(waiter);
  }

  /** Wakes enough claims for this many jobs, among those that have not tried this version. */
  wake(version: number, jobs: number): void {
    let left = jobs;
    for (const [waiter, tried] of this.#waiters) {
      if (tried >= version) continue;
      waiter.wake();
      left -= waiter.want;
      if (left <= 0) return;
    }
  }
}
