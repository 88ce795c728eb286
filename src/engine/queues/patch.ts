import type { Queue, QueuePatch } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';
import { getQueue } from './get.ts';
import { changeSettings, checkBackoff, checkWaits, columnsOf } from './settings.ts';

const writeQueue = sqlFunction('patch_queue');

/** Creates the queue if need be. */
export async function patchQueue(engine: Engine, name: string, patch: QueuePatch): Promise<Queue> {
  const columns = JSON.stringify(columnsOf(patch, ['paused', 'groupOrdered']));
  checkBackoff('groupBackoff', patch.groupBackoff);
  checkWaits('defaults.retry', patch.defaults?.retry);

  await changeSettings(engine, (waitMs) => writeQueue(engine.db, { queue: name, columns, waitMs }));
  return getQueue(engine, name);
}
