import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Database } from '../db/database.ts';
import type { Changes } from './changes.ts';
import type { Settler } from './workflows/settler.ts';

/** What the engine's parts stand on. They import this, and engine.ts puts them together. */
export interface Core {
  readonly db: Database;
  readonly log: Logger;
  readonly changes: Changes;
  readonly events: EventEmitter<EngineEvents>;
  readonly settler: Settler;
}

/** What ended an attempt. */
export type AttemptEnding = 'complete' | 'fail' | 'release' | 'suspend' | 'expire';

/** What became of a push. One is `deferred` by `Retry-After`, and `rejected` by any other status but 2xx. */
export type DeliveryOutcome = 'completed' | 'deferred' | 'rejected' | 'timeout' | 'unreachable' | 'aborted';

/** What this instance did, for metrics. Each is emitted after its commit. */
export interface EngineEvents {
  enqueued: [queue: string];
  started: [queue: string, waitedSeconds: number];
  ended: [queue: string, ending: AttemptEnding, state: string, ranSeconds: number];
  /** A job that was not running reached its `expiresAt`. */
  expired: [queue: string];
  /** This one comes before the commit that records it. */
  delivered: [queue: string, outcome: DeliveryOutcome, seconds: number];
  /** Its `push` was set. */
  pushChanged: [queue: string];
}
