import type { ClaimedJob } from '../../contract/index.ts';
import { rawOrNull } from '../../contract/raw-json.ts';
import { Coalescer } from '../coalescer.ts';
import type { Core } from '../engine.ts';

const REPEAT = { label: 'repeat_claims', text: 'select * from leasehold.repeat_claims($1)' };

interface Row extends Omit<ClaimedJob, 'metadata'> {
  readonly claimKey: string;
  readonly payload: string | null;
  readonly checkpoint: string | null;
  readonly metadata: string | null;
}

/** For each claim key, the leases that an earlier claim with that key still holds. */
export function repeatBatches({ db }: Core): Coalescer<string, ClaimedJob[]> {
  return new Coalescer(async (keys) => {
    const held = new Map<string, ClaimedJob[]>(keys.map((key) => [key, []]));
    for (const { claimKey, ...row } of await db.query<Row>(REPEAT, [keys])) {
      held.get(claimKey)?.push({
        ...row,
        payload: rawOrNull(row.payload),
        checkpoint: rawOrNull(row.checkpoint),
        metadata: row.metadata === null ? null : JSON.parse(row.metadata),
      });
    }
    return keys.map((key) => held.get(key) ?? []);
  });
}
