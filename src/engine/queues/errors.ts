import {
  DEFAULT_PAGE_SIZE,
  type ErrorCount,
  type ErrorCountList,
  type PageQuery,
} from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';
import { idOfCursor } from '../paging.ts';
import { getQueue } from './get.ts';

const JOBS_COUNTED = 100_000;

const errorCounts = sqlFunction('error_counts', 'count_errors').as<ErrorCount>();

/** The counts are worked out for each call, so the cursor is simply how many rows to pass over. */
export async function countErrors(engine: Engine, queue: string, query: PageQuery): Promise<ErrorCountList> {
  const { limit = DEFAULT_PAGE_SIZE } = query;
  const skip = Math.min(Number(idOfCursor(query.cursor)), JOBS_COUNTED);
  const { counts } = await getQueue(engine, queue);
  const rows = await errorCounts(engine.db, {
    ofQueue: queue,
    mostJobs: JOBS_COUNTED,
    skip,
    most: limit + 1,
  });
  return {
    errors: rows.slice(0, limit),
    countsCapped: counts.failed > JOBS_COUNTED,
    nextCursor: rows.length > limit ? String(skip + limit) : null,
  };
}
