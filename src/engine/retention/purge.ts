import { DatabaseError } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../core.ts';
import { retryOnContention } from '../refusals.ts';

const purgeSome = sqlFunction('purge_some', 'purge_jobs').as<{ deleted: number; dealtWith: number }>();

/** The collector waits while one statement runs. */
const ROWS_PER_STATEMENT = 10_000;
/** Under the patience of common proxies. */
const BUDGET_MS = 20_000;

/**
 * Deletes those of the jobs that are finished and that nothing needs, as far as it gets by the deadline. A parent
 * must come before its children. Returns how many were deleted.
 */
export async function purgeJobs(
  { db }: Core,
  ids: readonly string[],
  deadline: number = performance.now() + BUDGET_MS,
): Promise<number> {
  let deleted = 0;
  let mostRows = ROWS_PER_STATEMENT;
  let left = ids;
  do {
    const step = await retryOnContention(() => purgeSome(db, { ids: left, mostRows }).catch(unlessTimedOut));
    deleted += step?.deleted ?? 0;
    // A job that takes too long even alone is passed over.
    left = left.slice(step ? step.dealtWith : Number(mostRows === 1));
    mostRows = step ? Math.min(2 * mostRows, ROWS_PER_STATEMENT) : Math.ceil(mostRows / 100);
  } while (left.length > 0 && performance.now() < deadline);
  return deleted;
}

function unlessTimedOut(error: unknown): undefined {
  if (!(error instanceof DatabaseError && error.timedOut)) throw error;
}
