// The call that begins a task works on it for a while, and maintenance on any instance does the rest.
import { isContention } from '../../../db/errors.ts';
import { sqlFunction } from '../../../db/functions/call.ts';
import type { Core } from '../../../engine/core.ts';
import { Patience } from '../../../engine/refusals.ts';

/** `stalled` is a lap that left jobs which others had locked. `resting` is a wait that no call sits out. */
type Progress = 'more' | 'stalled' | 'resting' | 'done';

/** Far under the time that AWS's SDKs wait for an answer. */
const BUDGET_MS = 5000;

export const beginTask = sqlFunction('begin_sqs_task');
const advanceTask = sqlFunction('advance_sqs_task').as<{ progress: Progress; related: boolean }>();

export async function takeStep(engine: Core, id: string, { early = false } = {}): Promise<Progress> {
  const { progress, related } = await advanceTask(engine.db, { id, early });
  engine.changes.announce();
  if (related) await engine.settler.nudge();
  return progress;
}

/** Takes at least one step. The task is on record, so a failure here is not the caller's: maintenance goes on. */
export async function workOn(engine: Core, id: string, { budgetMs = BUDGET_MS } = {}): Promise<void> {
  const patience = new Patience(performance.now() + budgetMs);
  do {
    const progress = await takeStep(engine, id, { early: true }).catch((error: Error): Progress => {
      if (isContention(error)) return 'stalled';
      engine.log.warn({ reason: error.message }, 'Left the work of an SQS call to maintenance');
      return 'resting';
    });
    if (progress === 'done' || progress === 'resting') return;
    if (progress === 'stalled') await patience.pause();
  } while (!patience.isOver);
}
