import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Database } from '../db/database.ts';
import type { Notifications } from '../db/notifications.ts';
import { withShare } from '../db/shares.ts';
import type { Caller } from './access.ts';
import { Changes } from './changes.ts';
import { OpenGroups } from './claimable/open-groups.ts';
import type { Core } from './core.ts';
import { Dispatcher } from './dispatch/dispatcher.ts';
import { createRepeatClaim, type RepeatClaim } from './dispatch/repeat.ts';
import { createEnqueues, type Enqueues } from './enqueue/enqueue.ts';
import { Lookout } from './events/lookout.ts';
import { Commits } from './health/commits.ts';
import { FailingTasks } from './health/failing-tasks.ts';
import { type SecretSettings, Secrets } from './keys/secrets.ts';
import { type Complete, createComplete } from './leases/complete.ts';
import { createFail, type Fail } from './leases/fail.ts';
import { createHeartbeat, type Heartbeat } from './leases/heartbeat.ts';
import { createRelease, type Release } from './leases/release.ts';
import { Finishes } from './lookup/finishes.ts';
import type { PushHealth } from './push/health.ts';
import { createRecordSteps, type RecordSteps } from './steps/record.ts';
import { createSuspend, type Suspend } from './steps/suspend.ts';
import { WorkerRegister } from './workers/register.ts';
import { Settler } from './workflows/settler.ts';

/**
 * One instance's state. It is all a cache or a buffer: PostgreSQL has the truth. Each of its calls gathers
 * its own batches, so that a flood of one kind never holds up another.
 */
export interface Engine extends Core, Enqueues {
  readonly repeatClaim: RepeatClaim;
  readonly heartbeat: Heartbeat;
  readonly complete: Complete;
  readonly fail: Fail;
  readonly release: Release;
  readonly steps: RecordSteps;
  readonly suspend: Suspend;
  readonly dispatcher: Dispatcher;
  readonly finishes: Finishes;
  readonly lookout: Lookout;
  readonly secrets: Secrets;
  /** By queue: where to start looking for each lane's head, as `leasehold.oldest_ready` last gave it. */
  readonly readyFloors: Map<string, object>;
  readonly openGroups: OpenGroups;
  readonly workers: WorkerRegister;
  readonly commits: Commits;
  readonly failingTasks: FailingTasks;
  readonly pushHealth: PushHealth;
}

export interface EngineOptions {
  readonly db: Database;
  readonly log: Logger;
  readonly notifications: Notifications;
  readonly maxWaitingClaims: number;
  readonly secrets: SecretSettings;
}

export function createEngine({ db, log, notifications, maxWaitingClaims, secrets }: EngineOptions): Engine {
  const changes = new Changes(notifications);
  const settler = new Settler(withShare(db, 'maintenance'), changes, log);
  const core: Core = { db, log, changes, events: new EventEmitter(), settler };
  const forClaims: Core = { ...core, db: withShare(db, 'claims') };
  const dispatcher = new Dispatcher(forClaims, maxWaitingClaims);
  return {
    ...core,
    ...createEnqueues(core, dispatcher),
    repeatClaim: createRepeatClaim(forClaims),
    heartbeat: createHeartbeat(core),
    complete: createComplete(core),
    fail: createFail(core),
    release: createRelease(core),
    steps: createRecordSteps(core),
    suspend: createSuspend(core),
    dispatcher,
    finishes: new Finishes(db, changes),
    lookout: new Lookout(withShare(db, 'instance', ['streams']), changes, log),
    secrets: new Secrets(db, secrets),
    readyFloors: new Map(),
    openGroups: new OpenGroups(withShare(db, 'other', ['open groups']), log),
    workers: new WorkerRegister(db),
    commits: new Commits(db),
    failingTasks: new FailingTasks(),
    pushHealth: new Map(),
  };
}

/** The engine for one API key's requests, whose own statements take turns at the pool with those of other keys. */
export function engineFor(engine: Engine, { keyId }: Caller): Engine {
  return { ...engine, db: withShare(engine.db, 'other', [keyId]) };
}
