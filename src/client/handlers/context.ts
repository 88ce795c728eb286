import type { ChildJob } from '../../contract/index.ts';
import { type JobLogger, jobLogger, type LoggingContext } from '../logging/logger.ts';
import { UnsentLines } from '../logging/unsent-lines.ts';
import { Calls, type Wanted } from '../steps/calls.ts';
import type { ChildOptions, SignalOptions, StepContext } from '../steps/context.ts';
import { Journal } from '../steps/journal.ts';
import type { StepKeeper } from '../steps/keeper.ts';
import { sleep, sleepUntil, waitForSignal } from '../steps/pauses.ts';
import { Waits } from '../steps/waits.ts';
import { type Batch, JOIN, type Member } from '../tasks/batch.ts';
import type { TaskJobOptions } from '../tasks/job-options.ts';
import type { Task } from '../tasks/task.ts';
import type { Attempt } from '../worker/attempt.ts';
import { noLease } from '../worker/handler.ts';
import type { Batches } from './batches.ts';
import type { Children } from './children.ts';
import { inheriting } from './inheritance.ts';
import type { Notices } from './notices.ts';

/** Where a handler's progress and checkpoints go. */
export interface Keeper {
  progress(attempt: Attempt, value: unknown): void;
  checkpoint(attempt: Attempt, value: unknown): Promise<void>;
}

/** All that a handler's calls lead to: the service, or a test's stand-in for it. */
export interface Backing {
  keeper: Keeper;
  /** Absent for a pushed job, which has no lease to store steps or children under. */
  steps?: StepKeeper;
  batches: Pick<Batches, 'join'>;
  /** Told of each line that is added to `attempt.log`. */
  onLogged?(attempt: Attempt): void;
}

/** What a handler sees of its attempt, as a `StepContext`. The methods are bound, so that it can destructure them. */
export class Context implements LoggingContext {
  readonly #attempt: Attempt;
  readonly #backing: Backing;
  readonly #notices: Notices;
  readonly #children: Children;
  #latestWaits: Waits | undefined;
  #logger: JobLogger | undefined;

  constructor(attempt: Attempt, backing: Backing, notices: Notices, children: Children) {
    this.#attempt = attempt;
    this.#backing = backing;
    this.#notices = notices;
    this.#children = children;
  }

  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  get log(): JobLogger {
    const attempt = this.#attempt;
    this.#logger ??= jobLogger((line) => {
      if (attempt.isReported || attempt.isLost) return;
      attempt.log ??= new UnsentLines();
      attempt.log.add(line);
      this.#backing.onLogged?.(attempt);
    });
    return this.#logger;
  }

  readonly progress = (value: unknown): void => this.#backing.keeper.progress(this.#attempt, value);

  readonly checkpoint = (value: unknown): Promise<void> => {
    const stored = this.#backing.keeper.checkpoint(this.#attempt, value);
    // A handler that does not await it must not bring the process down.
    stored.catch(() => {});
    return stored;
  };

  readonly addChildren = (children: readonly ChildJob[], options?: ChildOptions): void => {
    const attempt = this.#attempt;
    if (!attempt.takesChildren) {
      this.#notices.notify(attempt, 'added children after its handler had ended. They are not enqueued');
      return;
    }
    if (!this.#backing.steps) {
      if (children.length > 0) throw noLease('children');
      return;
    }
    attempt.children ??= [];
    for (const child of children)
      attempt.children.push(options?.inherit ? inheriting(attempt.job, child) : child);
  };

  // These are getters, so that a job without steps does not pay for nine functions.

  get step(): (name: string, run: () => unknown) => Promise<unknown> {
    return (name, run) => this.#waits.journal.step(name, run);
  }

  get sleep(): StepContext['sleep'] {
    return (name, seconds) => sleep(this.#waits, name, seconds);
  }

  get sleepUntil(): StepContext['sleepUntil'] {
    return (name, time) => sleepUntil(this.#waits, name, time);
  }

  get waitForSignal(): (name: string | readonly string[], options?: SignalOptions) => Promise<unknown> {
    return (name, options) => waitForSignal(this.#waits, name, options);
  }

  get call(): (
    name: string,
    task: Task<unknown>,
    payload: unknown,
    options?: TaskJobOptions,
  ) => Promise<unknown> {
    return async (name, task, payload, options) =>
      (await this.#calls.all(name, [task, [payload], options]))[0];
  }

  get callAll(): (name: string, ...wanted: Wanted) => Promise<unknown[]> {
    return (name, ...wanted) => this.#calls.all(name, wanted);
  }

  get callAllSettled(): (name: string, ...wanted: Wanted) => Promise<unknown[]> {
    return (name, ...wanted) => this.#calls.settled(name, wanted);
  }

  get start(): (name: string, ...wanted: Wanted) => Promise<string[]> {
    return (name, ...wanted) => this.#calls.start(name, wanted);
  }

  get inputs(): StepContext['inputs'] {
    return () => this.#waits.journal.inputs();
  }

  [JOIN](batch: Batch, member: Member): void {
    this.#backing.batches.join(batch, this.#attempt, member);
  }

  /** Made on first use in each run. */
  get #waits(): Waits {
    const attempt = this.#attempt;
    if (!this.#backing.steps) throw noLease('steps, waits, calls or inputs');
    if (!this.#latestWaits || !attempt.journal) {
      this.#latestWaits = new Waits(new Journal(attempt, this.#backing.steps));
      attempt.journal = this.#latestWaits.journal;
    }
    return this.#latestWaits;
  }

  get #calls(): Calls {
    return new Calls(this.#waits, this.#children);
  }
}
