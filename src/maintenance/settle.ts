import type { TaskFactory } from './task.ts';

/** Finishes what the pass after a write left over, and what an instance that died never began. */
export const settle: TaskFactory = ({ settler }) => ({
  name: 'settle',
  everyMs: 400,
  run: () => settler.pass(),
});
