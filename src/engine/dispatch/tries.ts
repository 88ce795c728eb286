import type { Presence } from '../access.ts';

/** One request for a claim. Its caller counts as gone once it has been repeated. */
class Try implements Presence {
  ended: Promise<unknown> | undefined;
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

  giveWay(): Promise<unknown> | undefined {
    this.#isRepeated = true;
    this.#listener?.();
    return this.ended;
  }
}

/**
 * The claims with a `claimId` that this instance is serving. A worker that hangs up and repeats its claim may be heard
 * again before the hang-up is. Both tries would then lease jobs, and those of the first would run out unseen.
 */
export class Tries {
  readonly #latest = new Map<string, Try>();

  /** Ends any earlier try with this key, which puts back what it has leased, and then serves this one. */
  async serve<Answer>(
    key: string,
    caller: Presence,
    work: (presence: Presence) => Promise<Answer>,
  ): Promise<Answer> {
    const earlier = this.#latest.get(key);
    const current = new Try(caller);
    this.#latest.set(key, current);
    const answer = earlier
      ? Promise.allSettled([earlier.giveWay()]).then(() => work(current))
      : work(current);
    current.ended = answer;
    try {
      return await answer;
    } finally {
      if (this.#latest.get(key) === current) this.#latest.delete(key);
    }
  }
}
