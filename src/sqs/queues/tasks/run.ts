// The call that begins a task works on it for a while, and maintenance on any instance does the rest.
import { isContention } from '../../../db/errors.ts';
import { sqlFunction } from '../../../db/functions/call.ts';
import type { Core } from '../../../engine/core.ts';
import { Patience } from '../../../engine/refusals.ts';
import type { Task } from '../../../maintenance/runner.ts';

/** `stalled` is a lap that left jobs which others had locked. `resting` is a wait that no call sits out. */
type Progress = 'more' | 'stalled' | 'resting' | 'done';

/** Far under the time that AWS's SDKs wait for an answer. */
const BUDGET_MS = 5000;
/** How often an instance looks for tasks while it knows of none. */
const IDLE_MS = 3000;
const BUSY_MS = 100;

export const beginTask = sqlFunction('begin_sqs_task');
const nextTask = sqlFunction('next_sqs_task').as<{ id: string | null; waitMs: number | null }>();
const advanceTask = sqlFunction('advance_sqs_task').as<{ progress: Progress; related: boolean }>();

async function step(
  { db, changes, settler }: Core,
  id: string,
  early: boolean,
): Promise<Progress | 'locked'> {
  try {
    const { progress, related } = await advanceTask(db, { id, early });
    changes.announce();
    if (related) await settler.nudge();
    return progress;
  } catch (error) {
    if (!isContention(error)) throw error;
    return 'locked';
  }
}

/** Takes at least one step. The task is on record, so a failure here is not the caller's: maintenance goes on. */
export async function workOn(engine: Core, id: string, { budgetMs = BUDGET_MS } = {}): Promise<void> {
  const patience = new Patience(performance.now() + budgetMs);
  try {
    for (;;) {
      const progress = await step(engine, id, true);
      if (progress === 'done' || progress === 'resting' || patience.isOver) return;
      if (progress !== 'more') await patience.pause();
    }
  } catch (error) {
    engine.log.warn({ reason: (error as Error).message }, 'Left the work of an SQS call to maintenance');
  }
}

export function sqsTasks(engine: Core): Task {
  let pauseMs = IDLE_MS;
  return {
    name: 'sqs-tasks',
    get everyMs() {
      return pauseMs;
    },
    async run() {
      pauseMs = IDLE_MS;
      const { id, waitMs } = await nextTask(engine.db, {});
      if (id !== null && (await step(engine, id, false)) !== 'locked') return true;
      pauseMs = id === null ? Math.min(waitMs ?? IDLE_MS, IDLE_MS) : BUSY_MS;
      return false;
    },
  };
}
