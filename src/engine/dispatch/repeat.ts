import type { ClaimedJob } from '../../contract/index.ts';
import { rawOrNull } from '../../contract/raw-json.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { Coalescer } from '../coalescer.ts';
import type { Core } from '../core.ts';

const repeatClaims = sqlFunction('repeat_claims').as<Row>();

interface Row extends Omit<ClaimedJob, 'group' | 'cost' | 'metadata'> {
  readonly claimKey: string;
  readonly groupName: string | null;
  readonly cost: string;
  readonly payload: string | null;
  readonly checkpoint: string | null;
  readonly metadata: string | null;
}

/** Gives the leases that an earlier claim with this key still holds. */
export type RepeatClaim = (claimKey: string) => Promise<ClaimedJob[]>;

export function createRepeatClaim({ db }: Core): RepeatClaim {
  const batches = new Coalescer<string, ClaimedJob[]>(async (keys) => {
    const held = new Map<string, ClaimedJob[]>(keys.map((key) => [key, []]));
    for (const { claimKey, groupName, ...row } of await repeatClaims(db, { keys })) {
      held.get(claimKey)?.push({
        ...row,
        group: groupName,
        cost: Number(row.cost),
        payload: rawOrNull(row.payload),
        checkpoint: rawOrNull(row.checkpoint),
        metadata: row.metadata === null ? null : JSON.parse(row.metadata),
      });
    }
    return keys.map((key) => held.get(key) ?? []);
  });
  return (claimKey) => batches.submit(claimKey);
}
