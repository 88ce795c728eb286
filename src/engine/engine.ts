import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Database } from '../db/database.ts';
import type { Notifications } from '../db/notifications.ts';
import { Changes } from './changes.ts';
import { Dispatcher } from './dispatch/dispatcher.ts';
import { repeatBatches } from './dispatch/repeat.ts';
import type { EngineEvents } from './events.ts';
import { Finishes } from './jobs/await-finishes.ts';
import { enqueueBatches } from './jobs/enqueue.ts';
import { completeBatches } from './leases/complete.ts';
import { failBatches } from './leases/fail.ts';
import { heartbeatBatches } from './leases/heartbeat.ts';
import { releaseBatches } from './leases/release.ts';
import type { ReadyFloors } from './queues/get.ts';
import { WorkerRegister } from './workers/register.ts';
import { Settler } from './workflows/settler.ts';
import { splitBatches } from './workflows/split.ts';

/** What the engine's parts stand on. */
export interface Core {
  readonly db: Database;
  readonly log: Logger;
  readonly changes: Changes;
  readonly events: EventEmitter<EngineEvents>;
  readonly settler: Settler;
}

/** One instance's state. It is all a cache or a buffer: PostgreSQL has the truth. */
export interface Engine extends Core {
  readonly batches: ReturnType<typeof batchesOn>;
  readonly dispatcher: Dispatcher;
  readonly finishes: Finishes;
  readonly readyFloors: ReadyFloors;
  readonly workers: WorkerRegister;
}

export interface EngineOptions {
  readonly db: Database;
  readonly log: Logger;
  readonly notifications: Notifications;
  readonly maxWaitingClaims: number;
}

export function createEngine({ db, log, notifications, maxWaitingClaims }: EngineOptions): Engine {
  const changes = new Changes(notifications);
  const core: Core = { db, log, changes, events: new EventEmitter(), settler: new Settler(db, changes) };
  return {
    ...core,
    batches: batchesOn(core),
    dispatcher: new Dispatcher(core, maxWaitingClaims),
    finishes: new Finishes(db, changes),
    readyFloors: new Map(),
    workers: new WorkerRegister(db),
  };
}

/** Each kind of call has its own line, so that a flood of one never holds up another. */
function batchesOn(core: Core) {
  return {
    enqueue: enqueueBatches(core),
    repeat: repeatBatches(core),
    heartbeat: heartbeatBatches(core),
    complete: completeBatches(core),
    split: splitBatches(core),
    fail: failBatches(core),
    release: releaseBatches(core),
  };
}
