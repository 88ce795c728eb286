import { DEFAULT_PAGE_SIZE, type JobList, type JobListQuery, LIMITS } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { idOfCursor } from '../paging.ts';
import { type JobRow, jobOfRow } from './get-row.ts';
import { filterJson, WINDOW } from './list-filter.ts';

/** One statement, so that each job is shown in the state in which it matched. */
const LIST = {
  label: 'list_jobs',
  text: `select cardinality(page.ids) as matched, page.resume_before as "resumeBefore", job.*
    from leasehold.job_page($1, $2, $3, $4) page
    left join lateral leasehold.job_details(page.ids, $5, $6) with ordinality job on true
    order by job.ordinality`,
};

type Row = JobRow & { matched: number; resumeBefore: string | null };

export async function listJobs(
  engine: Engine,
  caller: Caller,
  query: JobListQuery,
  window = WINDOW,
): Promise<JobList> {
  const brief = !query.full;
  const rows = await engine.db.query<Row>(LIST, [
    filterJson(caller, query),
    idOfCursor(query.cursor),
    query.limit ?? DEFAULT_PAGE_SIZE,
    window,
    brief,
    LIMITS.answerBytes,
  ]);
  const last = rows.at(-1) as Row;
  const jobs = last.matched === 0 ? [] : rows.map((row) => jobOfRow(row, { brief }));
  const cutShort = jobs.length < last.matched;
  return { jobs, nextCursor: cutShort ? last.id : last.resumeBefore };
}
