import type { Logger } from 'pino';
import { DatabaseError } from '../db/database.ts';
import { isJobId } from '../engine/ids.ts';
import type { Route } from './route.ts';

/** All that is logged of a request. There is no body, header, query or `detail`: any could hold a secret. */
export interface RequestFacts {
  readonly route: Pick<Route, 'operationId' | 'method' | 'traffic'>;
  readonly keyId: string | null | undefined;
  /** Only those that passed their checks. */
  readonly params: unknown;
  readonly seconds: number;
}

/** An id may be any text, and people do put a key or a lease token where the id belongs. */
function withoutStrayId(params: unknown): unknown {
  const id = (params as { id?: string } | undefined)?.id;
  return id === undefined || isJobId(id) ? params : undefined;
}

const entry = ({ route, keyId, params, seconds }: RequestFacts, status: number) => ({
  operation: route.operationId,
  params: withoutStrayId(params),
  keyId: keyId ?? undefined,
  status,
  ms: Math.round(seconds * 10_000) / 10,
});

export class RequestLog {
  readonly #log: Logger;
  #unavailable = 0;
  #quietUntil = 0;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** An operator's changes are on record at `info`. A line for each job would cost more than the job. */
  succeeded(facts: RequestFacts): void {
    const level = facts.route.method === 'GET' || facts.route.traffic ? 'debug' : 'info';
    if (this.#log.isLevelEnabled(level)) this.#log[level](entry(facts, 200), 'request answered');
  }

  failed(facts: RequestFacts, problem: { status: number; code: string }, error: unknown): void {
    const line = { ...entry(facts, problem.status), code: problem.code };
    if (problem.code === 'internal') {
      this.#log.error({ ...line, error: describeError(error) }, 'request failed');
    } else if (problem.code !== 'unavailable') {
      this.#log.info(line, 'request refused');
    } else {
      // An overloaded service should not spend itself on saying so.
      this.#unavailable++;
      if (performance.now() < this.#quietUntil) return;
      const cause = error instanceof Error ? error.message : undefined;
      this.#log.warn({ ...line, cause, requests: this.#unavailable }, 'requests turned away');
      this.#unavailable = 0;
      this.#quietUntil = performance.now() + 1000;
    }
  }
}

/** Without the error's other properties, or the message of a `SyntaxError`, which quotes its input. */
export function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  return {
    type: error.name,
    message: error instanceof SyntaxError ? undefined : error.message,
    ...(error instanceof DatabaseError && { statement: error.label, sqlState: error.sqlState }),
    stack: error.stack?.split('\n').filter((line) => line.startsWith('    at ')),
  };
}
