import { DEFAULT_PAGE_SIZE, type JobList, type JobListQuery } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { type JobRow, jobOfRow } from '../lookup/details.ts';
import { idOfCursor } from '../paging.ts';
import { pageSizes, readWithin, UNLIMITED_ROOM } from '../room.ts';
import { filterJson, WINDOW } from './filter.ts';

const listPage = sqlFunction('list_jobs').as<Row>();

/** A page that may be larger keeps a processor busy for a while, so a key gets one such at a time. */
const LARGE_PAGE_BYTES = 8 * 1024 * 1024;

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
  room = UNLIMITED_ROOM,
): Promise<JobList> {
  const brief = !query.full;
  const most = query.limit ?? DEFAULT_PAGE_SIZE;
  const page = {
    filter: filterJson(caller, query),
    before: idOfCursor(query.cursor),
    most,
    windowSize: window,
    brief,
  };
  const sizes = pageSizes(most, brief ? 2048 : 32_768);
  return readWithin<JobList>(room, sizes, async (mostBytes) => {
    // A key that is short of room has many reads out, most of which will only find that they have to wait.
    const isCostly = mostBytes < sizes.usual || mostBytes > LARGE_PAGE_BYTES;
    const db = isCostly ? withShare(engine.db, 'very heavy') : engine.db;
    const rows = await listPage(db, { ...page, mostBytes });
    const { matched, resumeBefore, job: last } = rows.at(-1) as Row;
    if (last?.needsBytes) return { needs: last.needsBytes };
    const jobs = rows.flatMap(({ job }) => (job ? jobOfRow(job, { brief }) : []));
    const cut = last !== null && jobs.length < matched;
    return { answer: { jobs, nextCursor: cut ? last.id : resumeBefore }, cut };
  });
}
