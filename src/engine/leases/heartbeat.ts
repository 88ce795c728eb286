import type { HeartbeatItem, HeartbeatResult } from '../../contract/index.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { Caller } from '../access.ts';
import type { Core, Engine } from '../engine.ts';
import { column, type LeaseBatches, leaseBatches, submit } from './batches.ts';
import { resultsOf } from './results.ts';

const HEARTBEAT = {
  label: 'heartbeat',
  text: 'select * from leasehold.heartbeat_jobs($1, $2, $3, $4, $5, $6)',
};

export interface Extended {
  readonly id: string;
  readonly lease_expires_at: string;
  readonly cancel_requested: boolean;
}

export async function heartbeat(
  engine: Engine,
  caller: Caller,
  items: readonly HeartbeatItem[],
): Promise<HeartbeatResult[]> {
  const rows = await submit(engine.batches.heartbeat, caller, items, (item) => item.checkpoint);
  return resultsOf(engine.db, caller, items, rows, (row) => ({
    id: row.id,
    ok: true,
    leaseExpiresAt: row.lease_expires_at,
    cancelRequested: row.cancel_requested,
  }));
}

export function heartbeatBatches({ db }: Core): LeaseBatches<HeartbeatItem, Extended> {
  return leaseBatches(({ items, leases }) =>
    db.query<Extended>(HEARTBEAT, [
      ...leases,
      column(items, (item) => item.leaseSeconds),
      column(items, (item) => rawText(item.progress)),
      column(items, (item) => rawText(item.checkpoint)),
    ]),
  );
}
