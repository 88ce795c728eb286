import { startTimer } from '../waiting.ts';
import type { Attempt } from './attempt.ts';
import type { Link } from './link.ts';
import type { Slots } from './slots.ts';

interface Watched {
  toldAt: number;
  timer: ReturnType<typeof setTimeout>;
}

/** Watches the handlers that have been told to stop, and says which of them do not. */
export class StuckWatch {
  readonly #watched = new Map<Attempt, Watched>();
  readonly #seconds: number;
  readonly #link: Link;
  readonly #slots: Slots;
  readonly #onReplaced: () => void;

  constructor(seconds: number, link: Link, slots: Slots, onReplaced: () => void) {
    this.#seconds = seconds;
    this.#link = link;
    this.#slots = slots;
    this.#onReplaced = onReplaced;
  }

  watch(attempt: Attempt): void {
    if (!this.#slots.running.has(attempt) || this.#watched.has(attempt)) return;
    const timer = startTimer(() => this.#declare(attempt, watched), this.#seconds * 1000);
    const watched = { toldAt: performance.now(), timer };
    this.#watched.set(attempt, watched);
  }

  handlerEnded(attempt: Attempt): void {
    const watched = this.#watched.get(attempt);
    if (!watched) return;
    this.#watched.delete(attempt);
    clearTimeout(watched.timer);
    if (!this.#slots.stuck.has(attempt)) return;
    const seconds = ((performance.now() - watched.toldAt) / 1000).toFixed(1);
    this.#link.notify(attempt, `has ended at last, ${seconds} s after it was told to stop`);
  }

  close(): void {
    for (const { timer } of this.#watched.values()) clearTimeout(timer);
  }

  #declare(attempt: Attempt, watched: Watched): void {
    // A stop may have given it up.
    if (attempt.isReported) return;
    // If every slot awaits a promise that never settles, Node would find nothing left to do, and exit.
    watched.timer = startTimer(() => {}, Infinity);
    const isReplaced = this.#slots.markStuck(attempt);
    const slot = isReplaced ? 'A spare slot takes its place' : 'It keeps its slot';
    this.#link.notify(
      attempt,
      `is stuck: it still runs ${this.#seconds} s after it was told to stop. ${slot}`,
    );
    if (isReplaced) this.#onReplaced();
  }
}
