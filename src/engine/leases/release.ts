import type { ReleaseItem, ReleaseResult } from '../../contract/index.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { Caller } from '../access.ts';
import type { Core, Engine } from '../engine.ts';
import { compareIds } from '../ids.ts';
import { persist } from '../refusals.ts';
import { announceEnded, column, type Lease, type LeaseBatches, leaseBatches, submit } from './batches.ts';
import { acceptHandedBack, type HandedBack, resultsOf } from './results.ts';

const RELEASE = { label: 'release', text: 'select * from leasehold.release_jobs($1, $2, $3, $4, $5, $6)' };
const RETURN = { label: 'return', text: "select * from leasehold.end_attempts('return', $1, $2)" };

export async function release(
  engine: Engine,
  caller: Caller,
  items: readonly ReleaseItem[],
): Promise<ReleaseResult[]> {
  const rows = await submit(engine.batches.release, caller, items, (item) => item.checkpoint);
  return resultsOf(engine.db, caller, items, rows, acceptHandedBack);
}

export function releaseBatches(core: Core): LeaseBatches<ReleaseItem, HandedBack> {
  return leaseBatches(async ({ items, leases }) => {
    const rows = await core.db.query<HandedBack>(RELEASE, [
      ...leases,
      items.map((item) => item.delaySeconds ?? 0),
      column(items, (item) => rawText(item.checkpoint)),
      column(items, (item) => item.hold),
    ]);
    announceEnded(core, 'release', rows);
    return rows;
  });
}

/** Puts jobs back where they were, for a caller that hung up before it could have them. */
export async function returnJobs(core: Core, jobs: readonly Lease[]): Promise<void> {
  const sorted = jobs.toSorted((a, b) => compareIds(a.id, b.id));
  const leases = [sorted.map((job) => job.id), sorted.map((job) => job.leaseToken)];
  announceEnded(core, 'release', await persist(() => core.db.query<HandedBack>(RETURN, leases)));
}
