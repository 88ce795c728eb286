import { and, eq, sql } from 'drizzle-orm';
import type { Group, GroupPatch } from '../../contract/index.ts';
import { groups, queues } from '../../db/tables/index.ts';
import type { Engine } from '../engine.ts';
import { requireQueue } from '../queues/get.ts';
import { changeSettings, checkBackoff, checkOrder, columnsOf } from '../queues/settings.ts';
import { getGroup } from './get.ts';

const changedAt = sql`leasehold.now()`;

/** Creates the queue if need be, so that a group can be set up before its first job. */
export async function patchGroup(
  engine: Engine,
  queue: string,
  name: string,
  patch: GroupPatch,
): Promise<Group> {
  const given = columnsOf(patch, ['paused']);
  // The API shows a hold as `blockedUntil` too, so replacing that field replaces the hold.
  const columns = { ...given, changedAt, ...('blockedUntil' in given && { heldUntil: null }) };
  checkBackoff('backoff', patch.backoff);

  await changeSettings(engine, { queue, group: name }, async (transaction) => {
    const [settings] = await transaction.orm('queue_order', (orm) =>
      orm.select({ ordered: queues.groupOrdered }).from(queues).where(eq(queues.name, queue)),
    );
    checkOrder(settings?.ordered, 'concurrency', patch.concurrency);
    await transaction.orm('patch_group', (orm) =>
      orm
        .insert(groups)
        .values({ ...columns, queue, name })
        .onConflictDoUpdate({ target: [groups.queue, groups.name], set: columns }),
    );
  });
  return getGroup(engine, queue, name);
}

const CLEAN_SLATE = {
  failures: 0,
  recent: '',
  blockedUntil: null,
  heldUntil: null,
  probing: false,
  suspended: false,
};

/** Forgets the group's failures and ends its wait. Its overrides stay. */
export async function resetGroup(engine: Engine, queue: string, name: string): Promise<Group> {
  await requireQueue(engine, queue);
  await changeSettings(engine, { queue, group: name }, (transaction) =>
    transaction.orm('reset_group', (orm) =>
      orm
        .update(groups)
        .set({ ...CLEAN_SLATE, changedAt })
        .where(and(eq(groups.queue, queue), eq(groups.name, name))),
    ),
  );
  return getGroup(engine, queue, name);
}
