import type { CompleteItem, CompleteResult, EnqueuedJob } from '../../contract/index.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { Caller } from '../access.ts';
import type { Core, Engine } from '../engine.ts';
import { prepareSplits, split } from '../workflows/split.ts';
import { announceEnded, column, type Ended, type LeaseBatches, leaseBatches, submit } from './batches.ts';
import { type Refusal, resultsOf } from './results.ts';

const COMPLETE = { label: 'complete', text: 'select * from leasehold.complete_jobs($1, $2, $3, $4)' };

export interface Completed extends Ended {
  readonly children: EnqueuedJob[] | null;
}

interface Answer {
  readonly done: { ids: string[] | null; queues: string[]; seconds: number[]; related: boolean };
  readonly repeats: Pick<Completed, 'id' | 'state' | 'children'>[] | null;
}

/** `path` is the request's array of items, to name a child in a refusal. It is empty for a single call. */
export async function complete(
  engine: Engine,
  caller: Caller,
  items: readonly CompleteItem[],
  path = '',
): Promise<CompleteResult[]> {
  const plain = items.filter((item) => item.children === undefined);
  const completePlain = () => submit(engine.batches.complete, caller, plain, (item) => item.result);
  if (plain.length === items.length)
    return resultsOf(engine.db, caller, items, await completePlain(), accept);

  const splits = await prepareSplits(engine, caller, items, path);
  const [plainRows, splitRows] = await Promise.all([completePlain(), split(engine, caller, splits)]);
  const rows = items.map((item) => (item.children === undefined ? plainRows : splitRows).shift());
  return resultsOf(engine.db, caller, items, rows, accept);
}

function accept(row: Completed | Refusal): CompleteResult {
  if ('ok' in row) return row;
  const { id, state, children } = row;
  return children === null ? { id, ok: true, state } : { id, ok: true, state, children };
}

export function completeBatches(core: Core): LeaseBatches<CompleteItem, Completed> {
  return leaseBatches(async ({ items, leases }) => {
    const results = column(items, (item) => rawText(item.result));
    const [answer] = await core.db.query<Answer>(COMPLETE, [...leases, results]);
    const rows = rowsOf(answer as Answer);
    announceEnded(core, 'complete', rows);
    return rows;
  });
}

function rowsOf({ done, repeats }: Answer): Completed[] {
  const { ids, queues, seconds, related } = done;
  const rows = (ids ?? []).map((id, index): Completed => {
    const [queue, ran] = [queues[index] as string, seconds[index] as number];
    return { id, state: 'completed', queue, seconds: ran, related, children: null };
  });
  for (const repeat of repeats ?? []) rows.push({ ...repeat, queue: null, seconds: null, related: false });
  return rows;
}
