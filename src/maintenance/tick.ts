import { tickSchedules } from '../engine/schedules/tick.ts';
import type { TaskFactory } from './task.ts';

export const tick: TaskFactory = (engine) => ({
  name: 'tick',
  everyMs: 250,
  run: () => tickSchedules(engine),
});
