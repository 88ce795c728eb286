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
import { MOST_DELAY_SECONDS } from './values.ts';

const WINDOW_SECONDS = 300;

const prepareFifoSend = sqlFunction('prepare_fifo_send').as<{ groupName: string; runAt: string }>();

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

/**
 * Before an enqueue, so that a message is a duplicate only of one from the last five minutes. Gives the jobs, each due
 * no sooner than the messages before it in its group.
 */
export async function readyForFifo(
  core: Core,
  { keyId }: Caller,
  { name, sqs }: SqsQueue,
  jobs: readonly QueuedJob[],
): Promise<QueuedJob[]> {
  const db = withShare(core.db, 'enqueues', [keyId]);
  const given = {
    queue: name,
    keys: jobs.map((job) => job.idempotencyKey as string),
    seconds: WINDOW_SECONDS,
    groups: [...new Set(jobs.map((job) => job.group as string))],
    delay: sqs.delaySeconds ?? 0,
    mostDelay: MOST_DELAY_SECONDS,
  };
  const delayed = await retryOnContention(() => prepareFifoSend(db, given));
  return jobs.map((job) => {
    const last = delayed.find(({ groupName }) => groupName === job.group);
    return last ? { ...job, delaySeconds: undefined, runAt: last.runAt } : job;
  });
}
