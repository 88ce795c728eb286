import type { TaskFactory } from './task.ts';

export const recordWorkers: TaskFactory = ({ workers }) => ({
  name: 'record-workers',
  everyMs: 3000,
  run: () => workers.flush().then(() => false),
});
