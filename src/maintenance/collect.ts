import { collectRecords } from '../engine/retention/collect-records.ts';
import { Collector } from '../engine/retention/collector.ts';
import type { TaskFactory } from './task.ts';

export const collectJobs: TaskFactory = ({ db }) => {
  const collector = new Collector(db);
  return { name: 'collect-jobs', everyMs: 1000, run: () => collector.step() };
};

export const collectIdle: TaskFactory = ({ db }) => ({
  name: 'collect-idle',
  everyMs: 5000,
  run: () => collectRecords(db),
});
