import type { QueueDefaults } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../../engine/core.ts';
import { changeSettings } from '../../engine/queues/settings.ts';
import { lockedOut, Patience } from '../../engine/refusals.ts';
import type { SqsCall } from '../call.ts';
import { noSuchQueue, SqsError } from '../errors.ts';
import { reachedName, type SqsSettings } from '../queue-book.ts';
import { workOn } from './tasks/run.ts';

/** What SQS calls may change of a queue. */
export interface Settings {
  /** Null in a queue that only the native API has touched. */
  readonly sqs: SqsSettings | null;
  readonly defaults: QueueDefaults;
  readonly groupOrdered: boolean;
}

interface Row extends Settings {
  readonly present: boolean;
  readonly limits: string[];
  /** The task that is still deleting an earlier queue of this name. */
  readonly deletion: string | null;
  /** In seconds since 1970, as is the time of reading. Null in a queue without settings. */
  readonly createdAt: number | null;
  readonly moment: number;
  readonly version: string;
}

/** Unlike an `SqsQueue`, it has just been read from the database. */
export interface StoredQueue extends Row {
  readonly name: string;
}

const storedQueue = sqlFunction('stored_sqs_queue').as<Row>();
const writeQueue = sqlFunction('write_sqs_queue').as<{ written: boolean; task: string | null }>();

export const isFifo = ({ name, sqs }: Pick<StoredQueue, 'name' | 'sqs'>): boolean =>
  sqs !== null && name.endsWith('.fifo');

export async function readQueue({ db }: Core, name: string): Promise<StoredQueue> {
  return { name, ...(await storedQueue(db, { queue: name })) };
}

/** Throws unless the queue exists and the caller reaches it. */
export async function existingQueue({ engine, caller }: SqsCall, queueUrl: string): Promise<StoredQueue> {
  const queue = await readQueue(engine, reachedName(caller, queueUrl));
  if (!queue.present) throw noSuchQueue();
  return queue;
}

/** False if the queue is no longer as it was read. A new retention goes on to apply to the jobs that it has. */
export async function writeSettings(
  { engine, queues }: SqsCall,
  before: StoredQueue,
  { sqs, defaults, groupOrdered }: Settings,
  { appliesRetention = false } = {},
): Promise<boolean> {
  const retention = { from: [before.defaults.expiresInSeconds], to: defaults.expiresInSeconds };
  const change = {
    queue: before.name,
    version: before.version,
    sqs: JSON.stringify({ createdAt: before.createdAt ?? before.moment, ...sqs }),
    columns: JSON.stringify({ defaults, group_ordered: groupOrdered }),
    retention: appliesRetention && retention.from[0] !== retention.to ? JSON.stringify(retention) : null,
  };
  const { written, task } = await changeSettings(engine, (waitMs) =>
    writeQueue(engine.db, { ...change, waitMs }),
  );
  queues.forget(before.name);
  if (task !== null) await workOn(engine, task);
  return written;
}

/** Repeats a read and its write until no other change has come between the two. */
export async function untilWritten(attempt: () => Promise<boolean>): Promise<void> {
  for (const patience = new Patience(); !(await attempt()); await patience.pause()) {
    if (patience.isOver) throw lockedOut();
  }
}

/** Changes an existing queue. `change` may be called several times, and always gets the latest settings. */
export function changeQueue(
  call: SqsCall,
  queueUrl: string,
  change: (queue: StoredQueue) => Settings | Promise<Settings>,
): Promise<void> {
  return untilWritten(async () => {
    const queue = await existingQueue(call, queueUrl);
    // Any SQS setting would make it a FIFO queue, which its producers may not be ready for.
    if (queue.sqs === null && queue.name.endsWith('.fifo')) {
      const cure = 'Call CreateQueue with FifoQueue set to true first.';
      throw new SqsError('UnsupportedOperation', `${queue.name} is not yet a FIFO queue. ${cure}`);
    }
    return writeSettings(call, queue, await change(queue), { appliesRetention: true });
  });
}
