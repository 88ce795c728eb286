import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import { announceEnded, type Ended } from '../../engine/leases/batches.ts';
import { retryOnContention } from '../../engine/refusals.ts';
import type { Action, SqsCall } from '../call.ts';
import { invalidParameter } from '../errors.ts';
import type { SqsQueue } from '../queue-book.ts';
import {
  type BatchInput,
  batchOutput,
  checkEntries,
  checkThenAct,
  type Outcomes,
  onlyOutcome,
} from './batch.ts';
import { Handles, type Receipt } from './ids.ts';
import { SQS_WORKER } from './values.ts';

const deleteLate = sqlFunction('delete_late').as<Omit<Ended, 'id'>>();

interface Deletion {
  readonly ReceiptHandle: string;
}

export const DeleteMessage: Action<Deletion & { QueueUrl: string }> = {
  access: ['work'],
  traffic: 'work',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    return onlyOutcome(await deleteEach(call, queue, [input]));
  },
};

export const DeleteMessageBatch: Action<BatchInput<Deletion>> = {
  access: ['work'],
  traffic: 'work',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    const entries = checkEntries('DeleteMessageBatch', input);
    return batchOutput(entries, await deleteEach(call, queue, entries));
  },
};

async function deleteEach(
  call: SqsCall,
  queue: SqsQueue,
  entries: readonly Deletion[],
): Promise<Outcomes<object>> {
  const handles = await Handles.of(call.engine.secrets);
  return checkThenAct(
    entries,
    (entry) => handles.read(queue.name, entry.ReceiptHandle, 'Id' in entry),
    (receipts) => complete(call, queue, receipts),
  );
}

/** A message that has gone counts as deleted. */
async function complete(
  { engine, caller }: SqsCall,
  queue: SqsQueue,
  receipts: Receipt[],
): Promise<Outcomes<object>> {
  const results = await engine.complete(caller, receipts);
  if (queue.isFifo) {
    return receipts.map(({ handle }, index) =>
      results[index]?.code === 'lease_lost'
        ? invalidParameter('ReceiptHandle', handle, 'The receipt handle has expired.')
        : {},
    );
  }
  const late = receipts.filter((_, index) => !results[index]?.ok);
  if (late.length > 0) {
    const given = {
      queue: queue.name,
      ids: late.map(({ id }) => id),
      attempts: late.map(({ attempt }) => attempt),
      worker: SQS_WORKER,
    };
    const db = withShare(engine.db, 'contended', [caller.keyId]);
    announceEnded(engine, 'complete', await retryOnContention(() => deleteLate(db, given)));
  }
  return receipts.map(() => ({}));
}
