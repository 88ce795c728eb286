import type { Engine } from '../engine/engine.ts';
import { collectIdle, collectJobs } from './collect.ts';
import { rebuildIndexes } from './rebuild-indexes.ts';
import { recordWorkers } from './record-workers.ts';
import { rollUp } from './roll-up.ts';
import type { Task, TaskFactory } from './task.ts';
import { tick } from './tick.ts';
import { vacuum } from './vacuum.ts';

const ALWAYS: TaskFactory[] = [tick, rollUp, recordWorkers, rebuildIndexes];

/** What deletes finished jobs. */
const RETENTION: TaskFactory[] = [collectJobs, collectIdle];

const EMBEDDED: TaskFactory[] = [vacuum];

export function tasksFor(engine: Engine, { retention }: { retention: boolean }): Task[] {
  const factories = [
    ...ALWAYS,
    ...(retention ? RETENTION : []),
    ...(engine.db.kind === 'embedded' ? EMBEDDED : []),
  ];
  return factories.map((create) => create(engine));
}
