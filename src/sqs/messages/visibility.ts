import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import type { Lease } from '../../engine/leases/batches.ts';
import { retryOnContention } from '../../engine/refusals.ts';
import type { Action, SqsCall } from '../call.ts';
import { invalidParameter, missingParameter, SqsError } from '../errors.ts';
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
import { checkVisibility, SQS_WORKER } from './values.ts';

const hideLate = sqlFunction('hide_late').as<{ isHidden: boolean; leaseToken: string }>();

const HANDED_BACK = { code: 'not_deleted', message: 'It was received and made visible again.' };

interface Change {
  readonly ReceiptHandle: string;
  readonly VisibilityTimeout?: number;
}

export const ChangeMessageVisibility: Action<Change & { QueueUrl: string }> = {
  access: ['work'],
  traffic: 'work',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    return onlyOutcome(await changeEach(call, queue, [input]));
  },
};

export const ChangeMessageVisibilityBatch: Action<BatchInput<Change>> = {
  access: ['work'],
  traffic: 'work',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    const entries = checkEntries('ChangeMessageVisibilityBatch', input);
    return batchOutput(entries, await changeEach(call, queue, entries));
  },
};

/** A failure and not a release, because the receive counts towards the redrive policy. */
export function makeVisible(
  { engine, caller }: SqsCall,
  leases: readonly Lease[],
): Promise<{ ok: boolean }[]> {
  const items = leases.map(({ id, leaseToken }) => ({
    id,
    leaseToken,
    error: HANDED_BACK,
    retryAfterSeconds: 0,
  }));
  return engine.fail(caller, items);
}

async function changeEach(
  call: SqsCall,
  queue: SqsQueue,
  entries: readonly Change[],
): Promise<Outcomes<object>> {
  const handles = await Handles.of(call.engine.secrets);
  return checkThenAct(
    entries,
    (entry) => {
      const { ReceiptHandle, VisibilityTimeout: seconds } = entry;
      if (seconds === undefined) throw missingParameter('VisibilityTimeout');
      checkVisibility(seconds);
      return { receipt: handles.read(queue.name, ReceiptHandle, 'Id' in entry), seconds };
    },
    // The engine merges them into a statement or two.
    (changes) => Promise.all(changes.map(({ receipt, seconds }) => change(call, queue, receipt, seconds))),
  );
}

async function change(
  call: SqsCall,
  queue: SqsQueue,
  receipt: Receipt,
  seconds: number,
): Promise<object | SqsError> {
  if (await hideFor(call, receipt, seconds)) return {};
  const refusal = (reason: string): SqsError => invalidParameter('ReceiptHandle', receipt.handle, reason);
  if (queue.isFifo) return refusal('The receipt handle has expired.');

  const { engine, caller } = call;
  const { id, attempt } = receipt;
  const db = withShare(engine.db, 'contended', [caller.keyId]);
  const [message] = await retryOnContention(() =>
    hideLate(db, { queue: queue.name, id, attempt, worker: SQS_WORKER, seconds }),
  );
  if (!message) return refusal('Message does not exist or is not available for visibility timeout change.');
  if (message.isHidden) engine.changes.announce();
  else if (!(await hideFor(call, { id, leaseToken: message.leaseToken }, seconds))) {
    return new SqsError('MessageNotInflight', 'The message is not in flight.');
  }
  return {};
}

/** False if the lease has ended. */
async function hideFor(call: SqsCall, { id, leaseToken }: Lease, seconds: number): Promise<boolean> {
  const [result] = await (seconds === 0
    ? makeVisible(call, [{ id, leaseToken }])
    : call.engine.heartbeat(call.caller, [{ id, leaseToken, leaseSeconds: seconds }]));
  return result?.ok === true;
}
