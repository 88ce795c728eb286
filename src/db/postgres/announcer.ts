/** So many announcements may go without a pause; after that, one for each `REFILL_MS`. */
const BURST = 8;
const REFILL_MS = 20;

/** Sends at once while traffic is light, and folds a flood into a few sends a second. */
export class Announcer {
  readonly #send: () => Promise<unknown>;
  #allowance = BURST;
  #refilledAt = performance.now();
  #wanted = false;
  #sending: Promise<void> | undefined;

  constructor(send: () => Promise<unknown>) {
    this.#send = send;
  }

  announce(): void {
    this.#wanted = true;
    this.#sending ??= this.#sendWhileWanted();
  }

  /** Resolves when nothing is left to send. */
  async settled(): Promise<void> {
    await this.#sending;
  }

  async #sendWhileWanted(): Promise<void> {
    while (this.#wanted) {
      const pauseMs = this.#takeTurn();
      if (pauseMs > 0) await new Promise((resolve) => setTimeout(resolve, pauseMs));
      this.#wanted = false;
      // The other instances' poll makes up for one that is lost.
      await this.#send().catch(() => {});
    }
    this.#sending = undefined;
  }

  #takeTurn(): number {
    const now = performance.now();
    this.#allowance = Math.min(BURST, this.#allowance + (now - this.#refilledAt) / REFILL_MS) - 1;
    this.#refilledAt = now;
    return -this.#allowance * REFILL_MS;
  }
}
