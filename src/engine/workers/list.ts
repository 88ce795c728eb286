import { DEFAULT_PAGE_SIZE, type PageQuery, type WorkerInfo, type WorkerList } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { nameOfCursor, pageByName } from '../paging.ts';

const PAGE = { label: 'list_workers', text: 'select * from leasehold.worker_page($1, $2, $3)' };

/** Workers that give no `workerId` cannot be told apart, and are left out. */
export async function listWorkers(engine: Engine, caller: Caller, query: PageQuery): Promise<WorkerList> {
  const { limit = DEFAULT_PAGE_SIZE } = query;
  const values = [caller.reach, nameOfCursor(query.cursor), limit + 1];
  await engine.workers.flush();
  const fetched = await engine.db.query<WorkerInfo>(PAGE, values);
  const { items, nextCursor } = pageByName(fetched, limit, ({ workerId }) => workerId);
  return { workers: items, nextCursor };
}
