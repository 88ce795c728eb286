import type { Queryable } from '../../db/database.ts';
import type { Engine } from '../engine.ts';

const LOCK = { label: 'lock_settings', text: 'select leasehold.lock_settings($1)' };
const CHANGED = { label: 'settings_changed', text: 'select leasehold.settings_changed($1, $2)' };

/** Writes a queue's or a group's row while no claim reads it, and has every instance take the change in. */
export async function changeSettings(
  engine: Engine,
  { queue, group }: { queue: string; group?: string },
  write: (transaction: Queryable) => Promise<unknown>,
): Promise<void> {
  await engine.db.transaction(async (transaction) => {
    await transaction.query(LOCK, [queue]);
    await write(transaction);
    await transaction.query(CHANGED, [queue, group ?? null]);
  });
  engine.changes.announce();
}
