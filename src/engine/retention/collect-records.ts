import type { Queryable } from '../../db/database.ts';

/** Claims on a queue with limits wait while its groups are collected, so the batch is small. */
const GROUPS = { label: 'collect_groups', text: 'select leasehold.collect_groups(200) > 0 as more' };
const WORKERS = { label: 'collect_workers', text: 'select leasehold.collect_workers(2000) = 2000 as more' };
const STATISTICS = { label: 'collect_statistics', text: 'select leasehold.collect_statistics()' };

/** Forgets idle groups, departed workers and old chart points. Returns whether more is waiting. */
export async function collectRecords(db: Queryable): Promise<boolean> {
  const [groups] = await db.query<{ more: boolean }>(GROUPS);
  const [workers] = await db.query<{ more: boolean }>(WORKERS);
  if (groups?.more || workers?.more) return true;
  await db.query(STATISTICS);
  return false;
}
