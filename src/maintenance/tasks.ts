import type { Engine } from '../engine/engine.ts';
import { collectIdle, collectJobs } from './collect.ts';
import { promote } from './promote.ts';
import { rebuildIndexes } from './rebuild-indexes.ts';
import { reclaim } from './reclaim.ts';
import { recordWorkers } from './record-workers.ts';
import { rollUp } from './roll-up.ts';
import { settle } from './settle.ts';
import type { Task, TaskFactory } from './task.ts';
import { tick } from './tick.ts';
import { trimNews } from './trim-news.ts';
import { trimStarts } from './trim-starts.ts';
import { vacuum } from './vacuum.ts';

const ALWAYS: TaskFactory[] = [
  reclaim,
  tick,
  promote,
  settle,
  rollUp,
  trimNews,
  trimStarts,
  recordWorkers,
  rebuildIndexes,
];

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
