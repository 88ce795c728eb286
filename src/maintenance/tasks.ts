import type { Engine } from '../engine/engine.ts';
import type { Task, TaskFactory } from './task.ts';
import { vacuum } from './vacuum.ts';

const ALWAYS: TaskFactory[] = [];

/** What deletes finished jobs. */
const RETENTION: TaskFactory[] = [];

const EMBEDDED: TaskFactory[] = [vacuum];

export function tasksFor(engine: Engine, { retention }: { retention: boolean }): Task[] {
  const factories = [
    ...ALWAYS,
    ...(retention ? RETENTION : []),
    ...(engine.db.kind === 'embedded' ? EMBEDDED : []),
  ];
  return factories.map((create) => create(engine));
}
