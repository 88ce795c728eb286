import { isContention } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../../engine/core.ts';
import { announceEnded, type Ended } from '../../engine/leases/batches.ts';

const catchUpQueue = sqlFunction('catch_up_queue').as<Omit<Ended, 'id'>>();

/**
 * Makes visible what has just become so. The sweeps take up to a quarter of a second over that, and a program that
 * sleeps for its timeout and then looks once would miss the message.
 */
export async function catchUp(core: Core, queue: string): Promise<void> {
  try {
    const rows = await catchUpQueue(core.db, { queue });
    if (rows.length > 0) announceEnded(core, 'expire', rows);
  } catch (error) {
    if (!isContention(error)) throw error;
  }
}
