import { isContention } from '../db/errors.ts';
import { sqlFunction } from '../db/functions/call.ts';
import { takeStep } from '../sqs/queues/tasks/run.ts';
import type { TaskFactory } from './runner.ts';

const nextTask = sqlFunction('next_sqs_task').as<{ id: string | null; waitMs: number | null }>();

/** How often it looks while it knows of nothing that is due sooner. */
const IDLE_MS = 3000;
const AFTER_LOCK_MS = 250;

/** Goes on with the purges, deletions, new retentions and moves that SQS calls have begun. */
export const sqsTasks: TaskFactory = (engine) => {
  let pauseMs = IDLE_MS;
  let lock: unknown;
  return {
    name: 'sqs-tasks',
    get everyMs() {
      return pauseMs;
    },
    trouble: () => lock,
    async run() {
      pauseMs = IDLE_MS;
      lock = undefined;
      const { id, waitMs } = await nextTask(engine.db, {});
      if (id === null) {
        pauseMs = Math.min(waitMs ?? IDLE_MS, IDLE_MS);
        return false;
      }
      try {
        await takeStep(engine, id);
        return true;
      } catch (error) {
        // Most often another instance is at the same task.
        if (!isContention(error)) throw error;
        lock = error;
        pauseMs = AFTER_LOCK_MS;
        return false;
      }
    },
  };
};
