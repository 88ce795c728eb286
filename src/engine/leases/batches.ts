import type { JobState } from '../../contract/index.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { ArrayLiteral } from '../../db/functions/call-types.ts';
import type { Caller } from '../access.ts';
import { Coalescer, sizeOf } from '../coalescer.ts';
import type { AttemptEnding, Core } from '../core.ts';
import { compareIds, isJobId } from '../ids.ts';

const TOKEN = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export interface Lease {
  readonly id: string;
  readonly leaseToken: string;
}

export interface LeaseRequest<Item> {
  readonly items: readonly Item[];
  readonly reach: string | null;
}

/** One statement's items, sorted by id with no id twice, and the arguments that every lease call has. */
export interface LeaseStatement<Item> {
  readonly items: readonly Item[];
  readonly leases: { ids: ArrayLiteral; tokens: ArrayLiteral; reaches: (string | null)[] | null };
}

/** Each request's rows are in the order of its items, with a gap for an item that was refused. */
export type LeaseBatches<Item, Row> = Coalescer<LeaseRequest<Item>, (Row | undefined)[]>;

interface Call<Item, Row> {
  readonly item: Item;
  readonly reach: string | null;
  readonly answers: (Row | undefined)[];
  readonly index: number;
}

export function leaseBatches<Item extends Lease, Row extends { id: string }>(
  send: (statement: LeaseStatement<Item>) => Promise<Row[]>,
): LeaseBatches<Item, Row> {
  return new Coalescer(async (requests) => {
    let calls: Call<Item, Row>[] = [];
    const answersByRequest = requests.map(({ items, reach }) => {
      const answers = new Array<Row | undefined>(items.length).fill(undefined);
      for (const [index, item] of items.entries()) {
        if (isJobId(item.id) && TOKEN.test(item.leaseToken)) calls.push({ item, reach, answers, index });
      }
      return answers;
    });
    // In id order, statements lock rows without deadlock, and SQL finds an item by binary search.
    calls.sort((a, b) => compareIds(a.item.id, b.item.id));

    // A statement can change a row only once, so a second call about the same job waits for the next.
    while (calls.length > 0) {
      const now = new Map<string, Call<Item, Row>>();
      const later: Call<Item, Row>[] = [];
      for (const call of calls) {
        if (now.has(call.item.id)) later.push(call);
        else now.set(call.item.id, call);
      }
      for (const row of await send(statementOf([...now.values()]))) {
        const call = now.get(row.id) as Call<Item, Row>;
        call.answers[call.index] = row;
      }
      calls = later;
    }
    return answersByRequest;
  }, 2000);
}

function statementOf<Item extends Lease>(calls: readonly Call<Item, unknown>[]): LeaseStatement<Item> {
  const items = calls.map((call) => call.item);
  const reaches = column(calls, (call) => call.reach);
  // Ids and tokens have been checked, so they need none of the driver's escaping.
  const array = (field: keyof Lease): ArrayLiteral => `{${items.map((item) => item[field]).join()}}`;
  return { items, leases: { ids: array('id'), tokens: array('leaseToken'), reaches } };
}

/** One field of every item, as an array argument. Null when no item has it, which SQL then skips. */
export function column<Item, Value>(
  items: readonly Item[],
  field: (item: Item) => Value | null | undefined,
): (Value | null)[] | null {
  const values = items.map((item) => field(item) ?? null);
  return values.some((value) => value !== null) ? values : null;
}

export function submit<Item, Row>(
  batches: LeaseBatches<Item, Row>,
  caller: Caller,
  items: readonly Item[],
  largeField: (item: Item) => unknown,
): Promise<(Row | undefined)[]> {
  let bytes = 0;
  for (const item of items) bytes += rawText(largeField(item))?.length ?? 0;
  return batches.submit({ items, reach: caller.reach }, sizeOf(items.length, bytes));
}

/** A row for an attempt that has ended. For a repeated call, `queue` and `seconds` are null. */
export interface Ended {
  readonly id: string;
  readonly state: JobState;
  readonly queue: string | null;
  readonly seconds: number | null;
  /** Its finish may have left a follow-up. */
  readonly related: boolean;
}

/** What follows the commit of ended attempts. */
export function announceEnded(core: Core, ending: AttemptEnding, rows: readonly Omit<Ended, 'id'>[]): void {
  let related = false;
  for (const row of rows) {
    if (row.queue !== null) core.events.emit('ended', row.queue, ending, row.state, row.seconds ?? 0);
    related ||= row.related;
  }
  core.changes.announce();
  if (related) void core.settler.nudge();
}
