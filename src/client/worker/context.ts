import type { ChildJob } from '../../contract/index.ts';
import type { Attempt } from './attempt.ts';
import type { JobContext } from './handler.ts';
import type { Heartbeats } from './heartbeats.ts';

/** What a handler sees of its attempt. The methods are bound, so that it can destructure them. */
export class Context implements JobContext {
  readonly #attempt: Attempt;
  readonly #heartbeats: Heartbeats;

  constructor(attempt: Attempt, heartbeats: Heartbeats) {
    this.#attempt = attempt;
    this.#heartbeats = heartbeats;
  }

  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  readonly progress = (value: unknown): void => this.#heartbeats.progress(this.#attempt, value);

  readonly checkpoint = (value: unknown): Promise<void> => {
    const stored = this.#heartbeats.checkpoint(this.#attempt, value);
    // A handler that does not await it must not bring the process down.
    stored.catch(() => {});
    return stored;
  };

  readonly addChildren = (children: readonly ChildJob[]): void => {
    this.#attempt.children ??= [];
    for (const child of children) this.#attempt.children.push(child);
  };
}
