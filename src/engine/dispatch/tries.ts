import type { Presence } from '../access.ts';

/** One request for a claim. Its caller counts as gone once it has been repeated. */
class Try implements Presence {
  readonly #caller: Presence;
  #isRepeated = false;
  #listener: (() => void) | undefined;

  constructor(caller: Presence) {
    this.#caller = caller;
  }

  get gone(): boolean {
    return this.#isRepeated || this.#caller.gone;
  }

  onGone(listener: () => void): void {
    this.#listener = listener;
    this.#caller.onGone(listener);
  }

  giveWay(): void {
    this.#isRepeated = true;
    this.#listener?.();
  }
}

/**
 * The claims with a `claimId` that this instance is serving. A worker that hangs up and repeats its claim may be heard
 * again before the hang-up is. Both tries would then lease jobs, and those of the first would run out unseen.
 */
export class Tries {
  readonly #latest = new Map<string, Try>();

  /** An earlier try with this key ends as if its caller had hung up: it puts back what this one does not fetch. */
  async serve<Answer>(
    key: string,
    caller: Presence,
    work: (presence: Presence) => Promise<Answer>,
  ): Promise<Answer> {
    const current = new Try(caller);
    this.#latest.get(key)?.giveWay();
    this.#latest.set(key, current);
    try {
      return await work(current);
    } finally {
      if (this.#latest.get(key) === current) this.#latest.delete(key);
    }
  }
}
