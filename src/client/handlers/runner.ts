import { having, type Middleware, through } from '../middleware.ts';
import { isThenable } from '../tasks/fitting.ts';
import type { Attempt } from '../worker/attempt.ts';
import { type JobContext, unstorable } from '../worker/handler.ts';
import { STUCK_SECONDS, type WorkerSettings } from '../worker/options.ts';
import { Children } from './children.ts';
import { type Backing, Context } from './context.ts';
import type { Notices } from './notices.ts';
import { runAs } from './process-guard.ts';
import type { Routes } from './routes.ts';
import { Strays } from './strays.ts';

type GuardSettings = Pick<WorkerSettings, 'guardProcess' | 'stuckSeconds'>;

/** The one place where a handler is run: inside its middleware, and with its children seen to afterwards. */
export class Runner {
  readonly #routes: Routes;
  readonly #notices: Notices;
  readonly #isGuarded: boolean;
  readonly #stuckSeconds: number;
  readonly #aroundHandlers: Required<Pick<Middleware, 'handle'>>[];
  readonly #children: Children;

  constructor(routes: Routes, middleware: readonly Middleware[], notices: Notices, settings: GuardSettings) {
    this.#routes = routes;
    this.#notices = notices;
    this.#isGuarded = settings.guardProcess !== false;
    this.#stuckSeconds = settings.stuckSeconds ?? STUCK_SECONDS;
    this.#aroundHandlers = having('handle', middleware);
    this.#children = new Children(middleware);
  }

  /** Gives the result or a promise of it. It rejects rather than throws, so that a thousand failures do not nest. */
  run(attempt: Attempt, backing: Backing): unknown {
    try {
      // A job may have been cancelled or lost while it waited for a slot.
      if (attempt.abortedFor) throw attempt.signal.reason;
      const context = new Context(attempt, backing, this.#notices, this.#children);
      const strays = new Strays(attempt, this.#notices, this.#stuckSeconds);
      const handle = (): unknown => this.#handle(attempt, context, strays);
      // Another worker may be guarding the process.
      attempt.owner = this.#isGuarded ? strays : undefined;
      if (this.#aroundHandlers.length === 0) return runAs(attempt.owner, handle);
      return runAs(attempt.owner, () => this.#inMiddleware(attempt, context, handle));
    } catch (thrown) {
      return Promise.reject(thrown);
    }
  }

  #inMiddleware(attempt: Attempt, context: JobContext, handle: () => unknown): Promise<unknown> {
    return through<Required<Pick<Middleware, 'handle'>>, unknown>(
      this.#aroundHandlers,
      (layer, next) => layer.handle(attempt.job, next, context),
      async () => {
        if (attempt.suspendedAs) return undefined;
        attempt.takesChildren = !attempt.isReported;
        try {
          return await handle();
        } catch (thrown) {
          // A hook may swallow the error, or try again. The children of a run that failed must not be left over.
          attempt.children = undefined;
          throw thrown;
        }
      },
    );
  }

  #handle(attempt: Attempt, context: JobContext, strays: Strays): unknown {
    attempt.journal = undefined;
    attempt.takesSteps = true;
    const returned = this.#routes.handlerFor(attempt.job.type)(attempt.job, context);
    const finish = (result: unknown): unknown => {
      attempt.takesChildren = false;
      return attempt.children ? this.#seeToChildren(attempt).then(() => result) : result;
    };
    if (isThenable(returned) || attempt.journal) return strays.follow(returned, finish);
    attempt.takesSteps = false;
    return finish(returned);
  }

  async #seeToChildren(attempt: Attempt): Promise<void> {
    attempt.children = await this.#children.prepare(attempt, attempt.children ?? [], unstorable);
  }
}
