import {
  DEFAULT_PAGE_SIZE,
  type PageQuery,
  Problem,
  type Queue,
  type QueueList,
} from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import { withZeros } from '../counts/counts.ts';
import type { Engine } from '../engine.ts';
import { nameOfCursor, pageByName } from '../paging.ts';

const SUMMARIES = {
  label: 'queue_summaries',
  text: `select s.name,
      coalesce(q.paused, false) as paused,
      q.concurrency,
      q.rate_limit as "rateLimit",
      q.group_concurrency as "groupConcurrency",
      q.group_rate_limit as "groupRateLimit",
      coalesce(q.group_ordered, false) as "groupOrdered",
      q.group_backoff as "groupBackoff",
      coalesce(q.max_pass_over_seconds, 60) as "maxPassOverSeconds",
      coalesce(q.defaults, '{}') as defaults,
      json_build_object(
        'completedSeconds', leasehold.retention_seconds(q.retention, 'completed'),
        'failedSeconds', leasehold.retention_seconds(q.retention, 'failed')
      ) as retention,
      case when q.held_until > leasehold.now() then q.held_until end as "heldUntil",
      s.counts,
      s.floors,
      s.oldest_ready_seconds as "oldestReadySeconds",
      s.blocked_groups as "blockedGroups"
    from leasehold.queue_summaries($1, $2, $3, $4, $5) s, lateral (select (s.settings).*) q`,
};

interface Selection {
  readonly name?: string;
  readonly reach?: string | null;
  readonly after?: string;
  readonly most?: number;
}

/** Where to start looking for each lane's head, as `leasehold.oldest_ready` last gave it. */
export type ReadyFloors = Map<string, object>;

export async function readQueues(
  { db, readyFloors }: Engine,
  { name, reach, after = '', most }: Selection,
): Promise<Queue[]> {
  const known = name === undefined ? Object.fromEntries(readyFloors) : { [name]: readyFloors.get(name) };
  const values = [name ?? null, reach ?? null, after, most ?? null, JSON.stringify(known)];
  const rows = await db.query<Queue & { floors: object | null }>(SUMMARIES, values);
  return rows.map(({ floors, ...queue }) => {
    if (floors) readyFloors.set(queue.name, floors);
    else readyFloors.delete(queue.name);
    return { ...queue, counts: withZeros(queue.counts) };
  });
}

export async function getQueue(engine: Engine, name: string): Promise<Queue> {
  const [queue] = await readQueues(engine, { name });
  if (!queue) throw noSuchQueue(name);
  return queue;
}

export async function listQueues(engine: Engine, caller: Caller, query: PageQuery): Promise<QueueList> {
  const { limit = DEFAULT_PAGE_SIZE } = query;
  const selection = { reach: caller.reach, after: nameOfCursor(query.cursor), most: limit + 1 };
  const { items, nextCursor } = pageByName(await readQueues(engine, selection), limit, ({ name }) => name);
  return { queues: items, nextCursor };
}

const EXISTS = {
  label: 'queue_exists',
  text: `select from leasehold.queues where name = $1 union all select from leasehold.job_counts($1) limit 1`,
};

export async function requireQueue(engine: Engine, name: string): Promise<void> {
  if ((await engine.db.query(EXISTS, [name])).length === 0) throw noSuchQueue(name);
}

function noSuchQueue(name: string): Problem {
  return new Problem('not_found', `There is no queue "${name}". Enqueue a job or PATCH it to create it.`);
}
