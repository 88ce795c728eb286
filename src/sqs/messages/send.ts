import type { QueuedJob } from '../../contract/index.ts';
import { ACCOUNT, type Action, type SqsCall } from '../call.ts';
import { invalidParameter, missingParameter, SqsError } from '../errors.ts';
import type { SqsQueue } from '../queue-book.ts';
import {
  type Attributes,
  asMetadata,
  checkAttributes,
  checkSystemAttributes,
  DEDUPLICATION_ID,
  digestOf,
  SENDER_ID,
  sizeOf,
  TRACE_HEADER,
} from './attributes.ts';
import { type BatchInput, batchOutput, checkEntries, checkThenAct, onlyOutcome } from './batch.ts';
import { checkFifoFields, deduplicationOf, readyForFifo } from './deduplication.ts';
import { messageIdOf, sequenceNumberOf } from './ids.ts';
import { forbiddenCharacter, md5 } from './text.ts';
import { checkRange, checkToken, MOST_DELAY_SECONDS } from './values.ts';

const MOST_BYTES = 1_048_576;
const DELAY_RANGE = `DelaySeconds must be >= 0 and <= ${MOST_DELAY_SECONDS}.`;
const WRONG_QUEUE_TYPE = 'The request include parameter that is not valid for this queue type.';

interface NewMessage {
  readonly MessageBody: string;
  readonly DelaySeconds?: number;
  readonly MessageAttributes?: Attributes;
  readonly MessageSystemAttributes?: Attributes;
  readonly MessageDeduplicationId?: string;
  readonly MessageGroupId?: string;
}

interface Prepared {
  readonly job: QueuedJob;
  readonly digests: object;
}

export const SendMessage: Action<NewMessage & { QueueUrl: string }> = {
  access: ['produce'],
  traffic: 'enqueue',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    checkFifoFields(queue, input);
    return onlyOutcome(await store(call, queue, [prepare(call, queue, input)]));
  },
};

export const SendMessageBatch: Action<BatchInput<NewMessage>> = {
  access: ['produce'],
  traffic: 'enqueue',
  async handle(call, input) {
    const queue = await call.queues.open(call, input.QueueUrl);
    const entries = checkEntries('SendMessageBatch', input);
    const bytes = entries.reduce((sum, entry) => sum + bytesOf(entry), 0);
    if (bytes > MOST_BYTES) {
      const message = `Batch requests cannot be longer than ${MOST_BYTES} bytes. You have sent ${bytes} bytes.`;
      throw new SqsError('BatchRequestTooLong', message);
    }
    for (const entry of entries) checkFifoFields(queue, entry);
    const outcomes = await checkThenAct(
      entries,
      (entry) => prepare(call, queue, entry),
      (messages) => store(call, queue, messages),
    );
    return batchOutput(entries, outcomes);
  },
};

const bytesOf = (message: NewMessage): number =>
  Buffer.byteLength(message.MessageBody) + sizeOf(message.MessageAttributes);

function check({ isFifo, sqs }: SqsQueue, message: NewMessage): void {
  const { MessageBody, DelaySeconds, MessageDeduplicationId } = message;
  if (MessageBody === '') throw missingParameter('MessageBody');
  const most = sqs.maxMessageBytes ?? MOST_BYTES;
  if (bytesOf(message) > most) {
    const reason = `One or more parameters are invalid. Reason: Message must be shorter than ${most} bytes.`;
    throw new SqsError('InvalidParameterValue', reason);
  }
  const character = forbiddenCharacter(MessageBody);
  if (character) {
    throw new SqsError(
      'InvalidMessageContents',
      `Invalid binary character '${character}' was found in the message body.`,
    );
  }
  checkRange('DelaySeconds', DelaySeconds, 0, MOST_DELAY_SECONDS, DELAY_RANGE);
  checkToken('MessageGroupId', message.MessageGroupId);
  checkToken('MessageDeduplicationId', MessageDeduplicationId);
  if (isFifo && DelaySeconds) throw invalidParameter('DelaySeconds', DelaySeconds, WRONG_QUEUE_TYPE);
  if (!isFifo && MessageDeduplicationId !== undefined) {
    throw invalidParameter('MessageDeduplicationId', MessageDeduplicationId, WRONG_QUEUE_TYPE);
  }
}

function prepare({ key: sender }: SqsCall, queue: SqsQueue, message: NewMessage): Prepared {
  check(queue, message);
  const attributes = checkAttributes(message.MessageAttributes);
  const system = checkSystemAttributes(message.MessageSystemAttributes);
  const job: QueuedJob = { queue: queue.name, payload: message.MessageBody };
  const metadata = [[SENDER_ID, sender.id ?? ACCOUNT], ...asMetadata(attributes)];
  if (system[0]) metadata.push([TRACE_HEADER, system[0].value]);
  if (queue.isFifo) {
    const { id, key } = deduplicationOf(queue, message);
    job.idempotencyKey = key;
    metadata.push([DEDUPLICATION_ID, id]);
  }
  job.metadata = Object.fromEntries(metadata);
  if (message.MessageGroupId) job.group = message.MessageGroupId;
  // In a FIFO queue all wait alike, or one would overtake another.
  const delay = queue.isFifo ? queue.sqs.delaySeconds : (message.DelaySeconds ?? queue.sqs.delaySeconds);
  if (delay) job.delaySeconds = delay;

  const digests = {
    MD5OfMessageBody: md5(message.MessageBody),
    MD5OfMessageAttributes: digestOf(attributes),
    MD5OfMessageSystemAttributes: digestOf(system),
  };
  return { job, digests };
}

/** All or none, so that a batch which meets a full queue can be sent again in its order. */
async function store(
  { engine, caller, ticket }: SqsCall,
  queue: SqsQueue,
  messages: Prepared[],
): Promise<object[]> {
  const given = messages.map(({ job }) => job);
  ticket.addJobs(given.length);
  const jobs = queue.isFifo ? await readyForFifo(engine, caller, queue, given) : given;
  const stored = await engine.enqueue(caller, jobs, { path: '' });
  return stored.map(({ id }, index) => ({
    ...messages[index]?.digests,
    MessageId: messageIdOf(queue, id),
    SequenceNumber: queue.isFifo ? sequenceNumberOf(id) : undefined,
  }));
}
