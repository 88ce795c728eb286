import type { Database, Queryable } from '../../db/database.ts';
import { oldestSnapshot } from './storage.ts';

/** A smaller index costs too little to be worth a rebuild, however empty it is. */
const LEAST_BYTES = 32 * 2 ** 20;

/** A rebuild waits for every older snapshot, and keeps vacuum off its table while it does. */
const TOLERATED_SNAPSHOT = { seconds: 10, transactions: 100_000 };

const BLOATED = { label: 'bloated_indexes', text: 'select * from leasehold.bloated_indexes($1)' };
const TAKE = { label: 'take_index_work', text: 'select leasehold.take_index_work($1) as statement' };

export interface BloatedIndex {
  readonly name: string;
  readonly bytes: number;
  readonly neededBytes: number;
}

export function bloatedIndexes(db: Queryable, leastBytes = LEAST_BYTES): Promise<BloatedIndex[]> {
  return db.query<BloatedIndex>(BLOATED, [leastBytes]);
}

/** Rebuilds one bloated index, or drops what an interrupted rebuild left. Returns what it ran, if anything. */
export async function tendIndexes(db: Database, leastBytes = LEAST_BYTES): Promise<string | null> {
  const { seconds, transactions } = await oldestSnapshot(db);
  if (seconds > TOLERATED_SNAPSHOT.seconds || transactions > TOLERATED_SNAPSHOT.transactions) return null;
  const [work] = await db.query<{ statement: string | null }>(TAKE, [leastBytes]);
  if (!work?.statement) return null;
  await db.runAlone({ label: 'rebuild_index', text: work.statement });
  return work.statement;
}
