import type { Queue, QueuePatch } from '../../contract/index.ts';
import { queues } from '../../db/tables/index.ts';
import type { Engine } from '../engine.ts';
import { getQueue } from './get.ts';
import { changeSettings, checkBackoff, checkOrder, checkWaits, columnsOf } from './settings.ts';

/** Creates the queue if need be. */
export async function patchQueue(engine: Engine, name: string, patch: QueuePatch): Promise<Queue> {
  const columns = { ...columnsOf(patch, ['paused', 'groupOrdered']), name };
  checkBackoff('groupBackoff', patch.groupBackoff);
  checkWaits('defaults.retry', patch.defaults?.retry);

  await changeSettings(engine, { queue: name }, async (transaction) => {
    const [merged] = await transaction.orm('patch_queue', (orm) =>
      orm
        .insert(queues)
        .values(columns)
        .onConflictDoUpdate({ target: queues.name, set: columns })
        .returning({ ordered: queues.groupOrdered, concurrency: queues.groupConcurrency }),
    );
    checkOrder(merged?.ordered, 'groupConcurrency', merged?.concurrency);
  });
  return getQueue(engine, name);
}
