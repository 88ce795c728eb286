import Type, { type Static } from 'typebox';
import { choice, count, decimal, list, name, named, nullable, optional, time } from './fields.ts';

export const ActivityQuery = Type.Object({
  period: optional(choice(['hour', 'day'], 'How far to look back. Default `hour`.')),
});
export type ActivityQuery = Static<typeof ActivityQuery>;

export const TotalActivityQuery = Type.Object({
  queue: optional(name('Only this queue. Default: the sum of all that the key may reach.')),
  ...ActivityQuery.properties,
});
export type TotalActivityQuery = Static<typeof TotalActivityQuery>;

export const ActivityPoint = named('ActivityPoint', 'What happened in a queue during one step of time.', {
  at: time('The start of the step.'),
  enqueued: count('Jobs that were enqueued.'),
  started: count('Attempts that started.'),
  completed: count('Jobs that completed.'),
  failed: count('Jobs that failed for good.'),
  cancelled: count('Jobs that were cancelled.'),
  retried: count('Attempts that failed or expired, with another to come.'),
  waitSeconds: nullable(decimal('The mean time that the started jobs had been ready.')),
  runSeconds: nullable(decimal('The mean time that the ended attempts had run.')),
});
export type ActivityPoint = Static<typeof ActivityPoint>;

export const QueueActivity = named('QueueActivity', "A queue's throughput, failures and waiting time.", {
  stepSeconds: decimal('The length of each step.'),
  points: list(ActivityPoint, 'One for each step, oldest first.'),
});
export type QueueActivity = Static<typeof QueueActivity>;
