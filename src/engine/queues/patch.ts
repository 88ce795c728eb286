import { Problem, type Queue, type QueuePatch } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { type Caller, reaches } from '../access.ts';
import type { Engine } from '../engine.ts';
import { requireSigning } from '../push/secret.ts';
import { checkPushUrl } from '../push/setting.ts';
import { foreignQueue } from '../refusals.ts';
import { getQueue } from './get.ts';
import { changeSettings, checkBackoff, checkWaits, columnsOf } from './settings.ts';

const writeQueue = sqlFunction('patch_queue');

/** Creates the queue if need be. */
export async function patchQueue(
  engine: Engine,
  caller: Caller,
  name: string,
  patch: QueuePatch,
): Promise<Queue> {
  checkQueuePatch(caller, patch);
  if (patch.push) await requireSigning(engine);
  const columns = JSON.stringify(columnsOf(patch, ['paused', 'groupOrdered']));
  await changeSettings(engine, (waitMs) => writeQueue(engine.db, { queue: name, columns, waitMs }));
  if (patch.push) engine.events.emit('pushChanged', name);
  return getQueue(engine, name);
}

/** The rules that need no database. */
export function checkQueuePatch(caller: Caller, patch: QueuePatch): void {
  checkAccess(caller, patch);
  checkBackoff('groupBackoff', patch.groupBackoff);
  checkWaits('defaults.retry', patch.defaults?.retry);
  checkLimits(patch);
  if (patch.push) checkPushUrl(patch.push.url);
}

/** These two settings act on other queues. */
function checkAccess(caller: Caller, { limits, onFinish, reset }: QueuePatch): void {
  if (onFinish && !reaches(caller, onFinish.queue)) throw foreignQueue('onFinish.queue', onFinish.queue);
  if (caller.reach !== null && (limits || reset?.includes('limits'))) {
    throw new Problem('forbidden', 'Changing `limits` needs a key that is not restricted to some queues.');
  }
}

function checkLimits({ limits = [] }: QueuePatch): void {
  const repeated = limits.find((limit, index) => limits.indexOf(limit) < index);
  if (repeated) throw new Problem('invalid_request', `\`limits\` names "${repeated}" twice. Name it once.`);
}
