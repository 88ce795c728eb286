import { DEFAULT_PAGE_SIZE, type Group, type GroupList, type GroupListQuery } from '../../contract/index.ts';
import type { Engine } from '../engine.ts';
import { WINDOW } from '../jobs/list-filter.ts';
import { cursorOfName, nameOfCursor, pageByName } from '../paging.ts';
import { requireQueue } from '../queues/get.ts';

/** How many jobs of each state one call counts, shared among its groups. */
const JOBS_COUNTED = 100_000;

const SUMMARIES = {
  label: 'group_summaries',
  text: `select $1::text as queue, s.name, s.counts,
      coalesce(g.failures, 0) as failures,
      coalesce(g.suspended, false) as suspended,
      coalesce(g.probing, false) as probing,
      g.version,
      coalesce(g.weight, 1) as weight,
      g.concurrency,
      g.rate_limit as "rateLimit",
      g.backoff,
      coalesce(g.paused, false) as paused,
      s.blocked_until as "blockedUntil"
    from leasehold.group_summaries($1, $2, $3) s, lateral (select (s.settings).*) g`,
};

const NAMES = {
  label: 'group_names',
  text: 'select leasehold.group_names($1, $2, $3) as names, null as resume_after',
};
const BLOCKED = {
  label: 'blocked_groups',
  text: `select * from leasehold.blocked_group_page($1, $2, $3, ${WINDOW})`,
};

/** Any name is a group of an existing queue: one that was never used has no jobs and no overrides. */
export async function getGroup(engine: Engine, queue: string, name: string): Promise<Group> {
  await requireQueue(engine, queue);
  const [group] = await summaries(engine, queue, [name]);
  return group as Group;
}

export async function listGroups(engine: Engine, queue: string, query: GroupListQuery): Promise<GroupList> {
  const { limit = DEFAULT_PAGE_SIZE } = query;
  const values = [queue, nameOfCursor(query.cursor), limit + 1];
  await requireQueue(engine, queue);
  const [found] = await engine.db.query<{ names: string[]; resume_after: string | null }>(
    query.blocked ? BLOCKED : NAMES,
    values,
  );
  const { items, nextCursor } = pageByName(found?.names ?? [], limit, (name) => name);
  return {
    groups: items.length === 0 ? [] : await summaries(engine, queue, items),
    nextCursor: nextCursor ?? (found?.resume_after ? cursorOfName(found.resume_after) : null),
  };
}

async function summaries(engine: Engine, queue: string, names: readonly string[]): Promise<Group[]> {
  const most = Math.floor(JOBS_COUNTED / names.length);
  const rows = await engine.db.query<Omit<Group, 'countsCapped'>>(SUMMARIES, [queue, names, most]);
  return rows.map((row) => {
    const { scheduled, waiting, ready, failed } = row.counts;
    return { ...row, countsCapped: Math.max(scheduled, waiting, ready, failed) >= most };
  });
}
