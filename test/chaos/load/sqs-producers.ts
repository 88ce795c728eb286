import { choosePlan } from './queues.ts';
import { urlOf } from './sqs-client.ts';
import { keyOf, verbatim } from './verbatim.ts';

/** Well within the five minutes for which a deduplication id is remembered. */
const REPEAT_WITHIN_MS = 60_000;

/** The dead-letter queue comes first, since the other's policy names it. */
export async function createSqsQueues({ name, names, sqs: { visibilitySeconds, ...sqs } }, client) {
  const redrive = {
    deadLetterTargetArn: `arn:aws:sqs:us-east-1:000000000000:${sqs.deadLetterQueue}`,
    maxReceiveCount: sqs.maxReceiveCount,
  };
  for (const QueueName of names.toReversed()) {
    const Attributes = {
      VisibilityTimeout: String(visibilitySeconds),
      ...(sqs.fifo && { FifoQueue: 'true' }),
      ...(sqs.deadLetterQueue && QueueName === names[0] && { RedrivePolicy: JSON.stringify(redrive) }),
    };
    const { status, answer } = await client.insist(name, 'createQueue', { QueueName, Attributes });
    if (status !== 200) throw new Error(`Creating ${QueueName} gave ${JSON.stringify(answer)}`);
  }
}

/** One message or a batch. A FIFO queue is also sent messages again, most of which have been deleted by then. */
export function sendMessages(queue, { sqsClient, random }) {
  const QueueUrl = urlOf(queue.names[0]);
  let recent = [];
  let made = 0;

  function newMessage() {
    const MessageBody = verbatim(`message-${++made}`, choosePlan(queue.plans, random), random);
    return {
      MessageBody,
      MessageAttributes: { copy: { DataType: 'String', StringValue: MessageBody } },
      ...(queue.sqs.fifo && {
        MessageGroupId: `group-${random.between(1, queue.groups)}`,
        MessageDeduplicationId: keyOf(MessageBody),
      }),
    };
  }

  function send(messages) {
    const Entries = messages.map((message, index) => ({ Id: String(index), ...message }));
    const [method, input] =
      messages.length === 1 ? ['sendMessage', messages[0]] : ['sendMessageBatch', { Entries }];
    return sqsClient.insist(queue.name, method, { QueueUrl, ...input }, { lose: random.chance(0.1) });
  }

  return async () => {
    const messages = Array.from({ length: random.pick([1, 4, 10]) }, newMessage);
    const at = Date.now();
    await send(messages);
    if (!queue.sqs.fifo) return;
    recent = [...recent, { at, messages }].filter(({ at }) => at > Date.now() - REPEAT_WITHIN_MS);
    if (recent.length > 0 && random.chance(0.4)) await send(random.pick(recent).messages);
  };
}
