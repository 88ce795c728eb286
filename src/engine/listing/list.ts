import { DEFAULT_PAGE_SIZE, type JobList, type JobListQuery, LIMITS } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { type JobRow, jobOfRow } from '../lookup/details.ts';
import { idOfCursor } from '../paging.ts';
import { filterJson, WINDOW } from './filter.ts';

const listPage = sqlFunction('list_jobs').as<Row>();

interface Row {
  readonly matched: number;
  readonly resumeBefore: string | null;
  readonly job: JobRow | null;
}

export async function listJobs(
  engine: Engine,
  caller: Caller,
  query: JobListQuery,
  window = WINDOW,
): Promise<JobList> {
  const brief = !query.full;
  const rows = await listPage(engine.db, {
    filter: filterJson(caller, query),
    before: idOfCursor(query.cursor),
    most: query.limit ?? DEFAULT_PAGE_SIZE,
    windowSize: window,
    brief,
    mostBytes: LIMITS.answerBytes,
  });
  const { matched, resumeBefore, job: last } = rows.at(-1) as Row;
  const jobs = rows.flatMap(({ job }) => (job ? jobOfRow(job, { brief }) : []));
  return { jobs, nextCursor: last && jobs.length < matched ? last.id : resumeBefore };
}
