import { setTimeout as pause } from 'node:timers/promises';
import type { ClaimedJob } from '../../contract/index.ts';
import { rawOrNull } from '../../contract/raw-json.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { Coalescer } from '../coalescer.ts';
import type { Core } from '../core.ts';

const repeatClaims = sqlFunction('repeat_claims').as<Row>();

/**
 * A lease that could not be marked may be on its way back, for the first caller who hung up. One that stays locked
 * through these pauses is held by an application's transaction, and is handed over as it is.
 */
const PAUSES_MS = [2, 8, 32, 64];

interface Row extends Omit<ClaimedJob, 'group' | 'cost' | 'metadata'> {
  readonly claimKey: string;
  readonly groupName: string | null;
  readonly cost: string;
  readonly payload: string | null;
  readonly checkpoint: string | null;
  readonly metadata: string | null;
  readonly marked: boolean;
}

/** Gives the leases that an earlier claim with this key still holds. */
export type RepeatClaim = (claimKey: string) => Promise<ClaimedJob[]>;

export function createRepeatClaim({ db }: Core): RepeatClaim {
  const batches = new Coalescer<string, Row[]>(async (keys) => {
    const held = new Map<string, Row[]>(keys.map((key) => [key, []]));
    for (const row of await repeatClaims(db, { keys })) held.get(row.claimKey)?.push(row);
    return keys.map((key) => held.get(key) ?? []);
  });
  return async (claimKey) => {
    let rows = await batches.submit(claimKey);
    for (const ms of PAUSES_MS) {
      if (rows.every((row) => row.marked)) break;
      await pause(ms);
      rows = await batches.submit(claimKey);
    }
    return rows.map(jobOf);
  };
}

function jobOf({ claimKey: _key, marked: _marked, groupName, ...row }: Row): ClaimedJob {
  return {
    ...row,
    group: groupName,
    cost: Number(row.cost),
    payload: rawOrNull(row.payload),
    checkpoint: rawOrNull(row.checkpoint),
    metadata: row.metadata === null ? null : JSON.parse(row.metadata),
  };
}
