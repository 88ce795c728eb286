import type { EnqueuedJob, QueuedJob } from '../../contract/index.ts';
import { ValidationError } from '../errors.ts';
import { copyOf } from '../json/copy.ts';
import { type EnqueueCall, having, type Middleware, through } from '../middleware.ts';
import { isThenable } from '../tasks/fitting.ts';
import { checkPayloads, taskOf } from '../tasks/task.ts';
import type { Attempt } from '../worker/attempt.ts';
import { type JobContext, unstorable } from '../worker/handler.ts';
import type { Link } from '../worker/link.ts';
import { STUCK_SECONDS, type WorkerSettings } from '../worker/options.ts';
import { Context, type Keeper } from './context.ts';
import { errorReport } from './error-report.ts';
import { runAs } from './process-guard.ts';
import type { Routes } from './routes.ts';
import { Strays } from './strays.ts';

type GuardSettings = Pick<WorkerSettings, 'guardProcess' | 'stuckSeconds'>;

/** The one place where a handler is run: inside its middleware, and with its children seen to afterwards. */
export class Runner {
  readonly #routes: Routes;
  readonly #link: Link;
  readonly #isGuarded: boolean;
  readonly #stuckSeconds: number;
  readonly #aroundHandlers: Required<Pick<Middleware, 'handle'>>[];
  readonly #aroundChildren: Required<Pick<Middleware, 'enqueue'>>[];

  constructor(routes: Routes, middleware: readonly Middleware[], link: Link, settings: GuardSettings) {
    this.#routes = routes;
    this.#link = link;
    this.#isGuarded = settings.guardProcess !== false;
    this.#stuckSeconds = settings.stuckSeconds ?? STUCK_SECONDS;
    this.#aroundHandlers = having('handle', middleware);
    this.#aroundChildren = having('enqueue', middleware);
  }

  /** Gives the result or a promise of it. It rejects rather than throws, so that a thousand failures do not nest. */
  run(attempt: Attempt, keeper: Keeper): unknown {
    try {
      // A job may have been cancelled or lost while it waited for a slot.
      if (attempt.abortedFor) throw attempt.signal.reason;
      const context = new Context(attempt, keeper, this.#link);
      const strays = new Strays(attempt, this.#link, this.#stuckSeconds);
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
    const returned = this.#routes.handlerFor(attempt.job.type)(attempt.job, context);
    const finish = (result: unknown): unknown => {
      attempt.takesChildren = false;
      return attempt.children ? this.#seeToChildren(attempt).then(() => result) : result;
    };
    return isThenable(returned) ? strays.follow(returned, finish) : finish(returned);
  }

  async #seeToChildren(attempt: Attempt): Promise<void> {
    const { children = [], queue } = attempt;
    if (children.length === 0 || (this.#aroundChildren.length === 0 && !children.some(taskOf))) return;
    let jobs: QueuedJob[];
    try {
      jobs = children.map((child) => copyOf({ ...(child as object), queue: child.queue ?? queue }));
    } catch (error) {
      throw unstorable(errorReport(error).message);
    }
    try {
      await checkPayloads(jobs);
    } catch (error) {
      throw error instanceof ValidationError ? unstorable(error.message) : error;
    }
    const call: EnqueueCall = { jobs, via: 'child' };
    attempt.children = undefined;
    await through(
      this.#aroundChildren,
      (layer, next) => layer.enqueue(call, next),
      (): EnqueuedJob[] => {
        attempt.children = call.jobs;
        return [];
      },
    );
  }
}
