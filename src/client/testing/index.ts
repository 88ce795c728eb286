export type { Run } from './rehearsal.ts';
export type { TestJob } from './stored-job.ts';
export { type DrainOptions, type RunOptions, TestQueue, type TestQueueOptions } from './test-queue.ts';
