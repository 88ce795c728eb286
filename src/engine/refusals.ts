import { Problem, type ProblemCode } from '../contract/problem.ts';
import { DatabaseError } from '../db/database.ts';
import { isContention } from '../db/errors.ts';

const RAISED: Record<string, ProblemCode> = {
  LH400: 'invalid_request',
  LH403: 'forbidden',
  LH404: 'not_found',
  LH409: 'invalid_state',
  LH419: 'unique_conflict',
};

const PATIENCE_MS = 10_000;

/** The Problem that a SQL function raised, or that contention amounts to. Anything else comes back as it is. */
export function asProblem(error: unknown): unknown {
  if (isContention(error)) {
    return new Problem('unavailable', 'Another transaction holds a lock that this call needs. Try again.');
  }
  const code = error instanceof DatabaseError ? RAISED[error.sqlState ?? ''] : undefined;
  return code ? new Problem(code, (error as DatabaseError).message) : error;
}

/** Runs a statement, again and again for a while if it loses to other transactions. */
export async function retryOnContention<Result>(run: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await run();
    } catch (error) {
      if (!isContention(error) || performance.now() > deadline) throw asProblem(error);
    }
  }
}

export function unknownJob(id: string): Problem {
  return new Problem('not_found', `There is no job ${JSON.stringify(id)}. It may be past its retention.`);
}

export function foreignQueue(field: string, queue: string): Problem {
  return new Problem('forbidden', `${field} names the queue ${queue}, which this key may not use.`);
}
