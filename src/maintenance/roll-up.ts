import { rollUpCounts } from '../engine/counts/counts.ts';
import type { TaskFactory } from './task.ts';

export const rollUp: TaskFactory = ({ db }) => ({
  name: 'roll-up',
  everyMs: 1000,
  run: () => rollUpCounts(db),
});
