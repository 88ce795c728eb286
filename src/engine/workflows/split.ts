import type { CompleteItem } from '../../contract/index.ts';
import { Problem } from '../../contract/problem.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { Caller } from '../access.ts';
import { sizeOf } from '../coalescer.ts';
import type { Core, Engine } from '../engine.ts';
import { isJobId } from '../ids.ts';
import { type Additions, argumentsOf, prepareJobs, withFieldName } from '../jobs/specs.ts';
import { announceEnded, column, type LeaseBatches, leaseBatches } from '../leases/batches.ts';
import type { Completed } from '../leases/complete.ts';
import type { Refusal } from '../leases/results.ts';

const QUEUES = {
  label: 'queues_of_parents',
  text: 'select id, queue from leasehold.jobs where id = any($1::bigint[]) and ($2::text is null or queue ~ $2)',
};
const SPLIT = { label: 'split', text: 'select * from leasehold.split_jobs($1, $2, $3, $4, $5, $6)' };

/** A completion with children that have passed their checks. */
export interface Split {
  readonly id: string;
  readonly leaseToken: string;
  readonly result: string | null;
  readonly children: Additions;
  readonly path: string;
}

/**
 * One entry for each item with children, undefined if its job is unknown. A bad child refuses the whole
 * request, before any of it is stored.
 */
export async function prepareSplits(
  { db }: Core,
  caller: Caller,
  items: readonly CompleteItem[],
  itemsPath: string,
): Promise<(Split | undefined)[]> {
  const ids = items.filter((item) => item.children !== undefined && isJobId(item.id)).map((item) => item.id);
  const parents = await db.query<{ id: string; queue: string }>(QUEUES, [ids, caller.reach]);
  const queues = new Map(parents.map(({ id, queue }) => [id, queue]));

  return items.flatMap(({ id, leaseToken, result, children }, index) => {
    if (children === undefined) return [];
    const queue = queues.get(id);
    if (queue === undefined) return [undefined];
    const path = itemsPath === '' ? 'children' : `${itemsPath}[${index}].children`;
    const jobs = children.map((child) => ({ queue, ...child }));
    const elsewhere = caller.mayProduce ? -1 : jobs.findIndex((job) => job.queue !== queue);
    if (elsewhere >= 0) {
      const detail = `${path}[${elsewhere}].queue is not the parent's queue, which needs the produce scope.`;
      throw new Problem('forbidden', detail);
    }
    return [{ id, leaseToken, result: rawText(result), children: prepareJobs(caller, jobs, { path }), path }];
  });
}

/** Each split is its own request, so that one with an unknown dependency is refused alone. */
export async function split(
  engine: Engine,
  caller: Caller,
  splits: readonly (Split | undefined)[],
): Promise<(Completed | Refusal | undefined)[]> {
  const rows = await Promise.all(splits.map((item) => item && splitOne(engine, caller, item)));
  if (splits.some((item) => item?.children.hasDependencies)) await engine.settler.nudge();
  return rows;
}

async function splitOne(
  engine: Engine,
  { reach }: Caller,
  item: Split,
): Promise<Completed | Refusal | undefined> {
  const size = sizeOf(item.children.specs.length, item.children.bytes + (item.result?.length ?? 0));
  try {
    const [row] = await engine.batches.split.submit({ items: [item], reach }, size);
    for (const [index, child] of (row?.queue ? item.children.specs : []).entries()) {
      if (!row?.children?.[index]?.duplicate) engine.events.emit('enqueued', child.queue);
    }
    return row;
  } catch (thrown) {
    const error = withFieldName(thrown, item.path);
    if (!(error instanceof Problem) || error.code !== 'invalid_request') throw error;
    return { id: item.id, ok: false, code: error.code, detail: error.message };
  }
}

export function splitBatches(core: Core): LeaseBatches<Split, Completed> {
  return leaseBatches(async ({ items, leases }) => {
    const children = items.map((item) => argumentsOf([item.children]));
    const rows = await core.db.query<Completed>(SPLIT, [
      ...leases,
      column(items, (item) => item.result),
      children.map(([specs]) => specs),
      children.map(([, payloads]) => payloads),
    ]);
    announceEnded(core, 'complete', rows);
    return rows;
  });
}
