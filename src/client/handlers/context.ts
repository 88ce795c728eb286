import type { ChildJob } from '../../contract/index.ts';
import type { Attempt } from '../worker/attempt.ts';
import type { JobContext } from '../worker/handler.ts';
import type { Link } from '../worker/link.ts';

/** Where a handler's progress and checkpoints go. */
export interface Keeper {
  progress(attempt: Attempt, value: unknown): void;
  checkpoint(attempt: Attempt, value: unknown): Promise<void>;
}

/** What a handler sees of its attempt. The methods are bound, so that it can destructure them. */
export class Context implements JobContext {
  readonly #attempt: Attempt;
  readonly #keeper: Keeper;
  readonly #link: Link;

  constructor(attempt: Attempt, keeper: Keeper, link: Link) {
    this.#attempt = attempt;
    this.#keeper = keeper;
    this.#link = link;
  }

  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  readonly progress = (value: unknown): void => this.#keeper.progress(this.#attempt, value);

  readonly checkpoint = (value: unknown): Promise<void> => {
    const stored = this.#keeper.checkpoint(this.#attempt, value);
    // A handler that does not await it must not bring the process down.
    stored.catch(() => {});
    return stored;
  };

  readonly addChildren = (children: readonly ChildJob[]): void => {
    if (!this.#attempt.takesChildren) {
      this.#link.notify(this.#attempt, 'added children after its handler had ended. They are not enqueued');
      return;
    }
    this.#attempt.children ??= [];
    for (const child of children) this.#attempt.children.push(child);
  };
}
