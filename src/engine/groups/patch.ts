import type { Group, GroupPatch } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';
import { requireQueue } from '../queues/get.ts';
import { changeSettings, checkBackoff, columnsOf } from '../queues/settings.ts';
import { getGroup } from './get.ts';

const writeGroup = sqlFunction('patch_group');
const clearGroup = sqlFunction('reset_group');

/** Creates the queue if need be, so that a group can be set up before its first job. */
export async function patchGroup(
  engine: Engine,
  queue: string,
  name: string,
  patch: GroupPatch,
): Promise<Group> {
  const given = columnsOf(patch, ['paused']);
  // The API shows a hold as `blockedUntil` too, so replacing that field replaces the hold.
  const columns = JSON.stringify({ ...given, ...('blocked_until' in given && { held_until: null }) });
  checkBackoff('backoff', patch.backoff);

  await changeSettings(engine, (waitMs) => writeGroup(engine.db, { queue, group: name, columns, waitMs }));
  return getGroup(engine, queue, name);
}

/** Forgets the group's failures and ends its wait. Its overrides stay. */
export async function resetGroup(engine: Engine, queue: string, name: string): Promise<Group> {
  await requireQueue(engine, queue);
  await changeSettings(engine, (waitMs) => clearGroup(engine.db, { queue, group: name, waitMs }));
  return getGroup(engine, queue, name);
}
