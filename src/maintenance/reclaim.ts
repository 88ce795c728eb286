import { announceEnded, type Ended } from '../engine/leases/batches.ts';
import { Sweep } from './sweep.ts';
import type { TaskFactory } from './task.ts';

const RECLAIM = { label: 'reclaim', text: 'select * from leasehold.reclaim_jobs($1, $2, $3)' };
const BATCH = 1000;

export const reclaim: TaskFactory = (engine) => {
  const sweep = new Sweep();
  let suspect = true;

  async function scan(from: string): Promise<{ upto: string; more: boolean }> {
    const values = [from, BATCH, suspect];
    suspect = true;
    const [row] = await engine.db.query<{ upto: string; ended: Ended[] | null }>(RECLAIM, values);
    suspect = false;
    if (row?.ended) announceEnded(engine, 'expire', row.ended);
    return { upto: row?.upto ?? from, more: row?.ended?.length === BATCH };
  }

  return { name: 'reclaim', everyMs: 250, run: () => sweep.pass(scan) };
};
