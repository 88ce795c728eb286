// In a FIFO queue, a message's deduplication id is its job's idempotency key.
import { hash } from 'node:crypto';
import type { QueuedJob } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import type { Caller } from '../../engine/access.ts';
import type { Core } from '../../engine/core.ts';
import { retryOnContention } from '../../engine/refusals.ts';
import { missingParameter, SqsError } from '../errors.ts';
import type { SqsQueue } from '../queue-book.ts';

const WINDOW_SECONDS = 300;

const forgetDeduplication = sqlFunction('forget_deduplication');

interface FifoFields {
  readonly MessageBody: string;
  readonly MessageGroupId?: string;
  readonly MessageDeduplicationId?: string;
}

/** As in SQS, these refuse a whole batch. */
export function checkFifoFields({ isFifo, sqs }: SqsQueue, message: FifoFields): void {
  if (!isFifo) return;
  if (message.MessageGroupId === undefined) throw missingParameter('MessageGroupId');
  if (message.MessageDeduplicationId !== undefined || sqs.deduplicatesByContent) return;
  throw new SqsError(
    'InvalidParameterValue',
    'The queue should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly',
  );
}

export function deduplicationOf({ sqs }: SqsQueue, message: FifoFields): { id: string; key: string } {
  const id = message.MessageDeduplicationId ?? hash('sha256', message.MessageBody);
  // Neither can hold a space.
  return { id, key: sqs.deduplicatesByGroup ? `${message.MessageGroupId} ${id}` : id };
}

/** Before an enqueue, so that a message is a duplicate only of one from the last five minutes. */
export async function forgetOldKeys(
  core: Core,
  { keyId }: Caller,
  { name }: SqsQueue,
  jobs: readonly QueuedJob[],
): Promise<void> {
  const db = withShare(core.db, 'enqueues', [keyId]);
  const keys = jobs.map((job) => job.idempotencyKey as string);
  await retryOnContention(() => forgetDeduplication(db, { queue: name, keys, seconds: WINDOW_SECONDS }));
}
