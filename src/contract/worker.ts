import type { Static } from 'typebox';
import { count, list, named, nullable, text, time } from './fields.ts';
import { nextCursor } from './paging.ts';

export const WorkerInfo = named('WorkerInfo', 'A worker that has claimed lately.', {
  workerId: text('The name that it claims under.'),
  queues: list(text("A queue's name."), 'The queues that it claims from.'),
  lastSeenAt: time('About when it last claimed.'),
  capacity: nullable(count('The capacity that it last stated.')),
  running: count('How many leases it holds.'),
  jobIds: list(text("A job's id."), 'Some of the jobs that it holds.'),
});
export type WorkerInfo = Static<typeof WorkerInfo>;

export const WorkerList = named('WorkerList', 'A page of workers.', {
  workers: list(WorkerInfo, 'By name.'),
  nextCursor,
});
export type WorkerList = Static<typeof WorkerList>;
