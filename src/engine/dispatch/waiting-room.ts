import { Problem } from '../../contract/problem.ts';
import { PUSHER } from '../access.ts';
import type { Waiter } from './waiting-list.ts';

/** All the claims that wait on this instance. When it is full, the API keys share it evenly. Push takes none of their places. */
export class WaitingRoom {
  readonly #most: number;
  /** Oldest first. */
  readonly #byKey = new Map<string, Set<Waiter>>();
  #size = 0;

  constructor(most: number) {
    this.#most = most;
  }

  get size(): number {
    return this.#size;
  }

  get ofCallers(): number {
    return this.#size - (this.#byKey.get(PUSHER.keyId)?.size ?? 0);
  }

  /** If it is full, the newest claim of the key that has the most gives way. Throws if that would be this one. */
  makeRoom(keyId: string): void {
    if (this.ofCallers < this.#most || keyId === PUSHER.keyId) return;
    let fullest: Set<Waiter> | undefined;
    let toBeat = (this.#byKey.get(keyId)?.size ?? 0) + 1;
    for (const [key, waiters] of this.#byKey) {
      if (waiters.size <= toBeat || key === PUSHER.keyId) continue;
      fullest = waiters;
      toBeat = waiters.size;
    }
    const detail = `${this.#most} claims are waiting on this instance, which is its limit, and this key has its share of them. Try again.`;
    const refusal = new Problem('unavailable', detail);
    if (fullest === undefined) throw refusal;
    [...fullest].at(-1)?.refuse(refusal);
  }

  add(keyId: string, waiter: Waiter): void {
    this.#byKey.set(keyId, (this.#byKey.get(keyId) ?? new Set()).add(waiter));
    this.#size++;
  }

  delete(keyId: string, waiter: Waiter): void {
    const waiters = this.#byKey.get(keyId);
    if (!waiters?.delete(waiter)) return;
    this.#size--;
    if (waiters.size === 0) this.#byKey.delete(keyId);
  }

  wakeAll(): void {
    for (const waiters of this.#byKey.values()) for (const waiter of waiters) waiter.wake();
  }
}
