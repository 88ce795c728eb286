import type { Static } from 'typebox';
import { described, flag, named, optional, text, whole } from './fields.ts';

export const SqsRedrive = named('SqsRedrive', "A queue's SQS redrive policy.", {
  queue: text('The dead-letter queue.'),
  maxReceiveCount: whole(1, 1000, 'A job moves there when it has spent this many attempts.'),
});
export type SqsRedrive = Static<typeof SqsRedrive>;

export const QueueSqs = named(
  'QueueSqs',
  "Those of a queue's SQS attributes that have an effect and no native setting. Only SQS calls change them.",
  {
    delaySeconds: optional(whole(0, 900, 'How long a message that is sent through SQS is put off.')),
    maxMessageBytes: optional(whole(1024, 1_048_576, 'The largest message that SQS calls may send.')),
    waitSeconds: optional(whole(0, 20, 'How long an SQS receive waits, unless it says otherwise.')),
    visibleAtOnce: optional(flag('The visibility timeout is 0, whatever `defaults.leaseSeconds` says.')),
    deduplicatesByContent: optional(flag("A FIFO message's body stands in for its deduplication id.")),
    deduplicatesByGroup: optional(flag('Each group has deduplication ids of its own.')),
    redrive: optional(described(SqsRedrive, 'Where jobs go that keep failing, whoever works on them.')),
  },
);
export type QueueSqs = Static<typeof QueueSqs>;
