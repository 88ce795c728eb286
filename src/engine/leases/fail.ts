import type { FailItem, FailResult } from '../../contract/index.ts';
import { rawText } from '../../contract/raw-json.ts';
import type { Caller } from '../access.ts';
import type { Core, Engine } from '../engine.ts';
import { announceEnded, column, type LeaseBatches, leaseBatches, submit } from './batches.ts';
import { errorText } from './error-text.ts';
import { acceptHandedBack, type HandedBack, resultsOf } from './results.ts';

const FAIL = { label: 'fail', text: 'select * from leasehold.fail_jobs($1, $2, $3, $4, $5, $6, $7, $8, $9)' };

export async function fail(
  engine: Engine,
  caller: Caller,
  items: readonly FailItem[],
): Promise<FailResult[]> {
  const rows = await submit(engine.batches.fail, caller, items, (item) => item.checkpoint);
  return resultsOf(engine.db, caller, items, rows, acceptHandedBack);
}

export function failBatches(core: Core): LeaseBatches<FailItem, HandedBack> {
  return leaseBatches(async ({ items, leases }) => {
    const errors = items.map((item) => errorText(item.error));
    const rows = await core.db.query<HandedBack>(FAIL, [
      ...leases,
      column(items, (item) => item.retryAfterSeconds),
      column(items, (item) => rawText(item.checkpoint)),
      column(items, (item) => item.retryable),
      column(errors, (error) => error.message),
      column(errors, (error) => error.code),
      column(errors, (error) => error.stack),
    ]);
    announceEnded(core, 'fail', rows);
    return rows;
  });
}
