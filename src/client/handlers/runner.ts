import type { Attempt } from '../worker/attempt.ts';
import { FailJob, type Handler } from '../worker/handler.ts';
import { Context, type Keeper } from './context.ts';

export interface Handlers<Payloads = Record<string, unknown>> {
  /** By the job's `type`. */
  handlers?: { [Type in keyof Payloads]: Handler<Payloads[Type]> };
  /** For the jobs that `handlers` does not cover. */
  handler?: Handler;
}

/** The one place where a handler is run. */
export class Runner {
  readonly #handlers: Map<string | null, Handler>;
  readonly #fallback: Handler | undefined;
  readonly #workerId: string;

  constructor({ handlers = {}, handler }: Handlers, workerId: string) {
    this.#handlers = new Map(Object.entries(handlers));
    this.#fallback = handler;
    this.#workerId = workerId;
  }

  /** Rejects rather than throws, so that a thousand jobs that fail at once do not nest. */
  run(attempt: Attempt, keeper: Keeper): unknown {
    try {
      // A job may have been cancelled or lost while it waited for a slot.
      if (attempt.abortedFor) throw attempt.signal.reason;
      return this.#handlerFor(attempt.job.type)(attempt.job, new Context(attempt, keeper));
    } catch (thrown) {
      return Promise.reject(thrown);
    }
  }

  #handlerFor(type: string | null): Handler {
    const handler = this.#handlers.get(type) ?? this.#fallback;
    if (handler) return handler;
    throw new FailJob(`Worker ${this.#workerId} has no handler for the type ${JSON.stringify(type)}`, {
      code: 'unknown_type',
    });
  }
}
