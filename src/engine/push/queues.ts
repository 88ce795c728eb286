import type { NewPush } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';
import { changeSettings } from '../queues/settings.ts';

const pushQueues = sqlFunction('push_queues').as<PushQueue>();
const limitPushQueue = sqlFunction('limit_push_queue');

export interface PushQueue {
  readonly queue: string;
  readonly push: NewPush;
  /** False only after an earlier release has changed its settings, and then `push.concurrency` does not bind. */
  readonly limited: boolean;
  readonly installation: string;
  readonly salt: string;
  readonly formerSalt: string | null;
  /** In milliseconds of the database's clock. */
  readonly formerUntil: number | null;
}

/** Those of the named queues that have `push`, or all that do. */
export async function readPushQueues(engine: Engine, names?: readonly string[]): Promise<PushQueue[]> {
  const rows = await pushQueues(engine.db, { names });
  for (const { queue, limited } of rows) {
    if (!limited) await changeSettings(engine, (waitMs) => limitPushQueue(engine.db, { queue, waitMs }));
  }
  return rows;
}
