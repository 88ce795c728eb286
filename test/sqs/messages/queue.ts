import { newQueue } from '../../support/scenes.ts';

/** Makes a queue with these attributes, and gives short ways to call it. `dead` is its dead-letter queue. */
export async function queueOn(sqs, { dead = undefined, receives = 1, ...attributes } = {}) {
  const name = newQueue() + (attributes.FifoQueue ? '.fifo' : '');
  if (dead)
    attributes.RedrivePolicy = JSON.stringify({ deadLetterTargetArn: dead.arn, maxReceiveCount: receives });
  const Attributes = Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [key, String(value)]),
  );
  const { QueueUrl } = await sqs.createQueue({ QueueName: name, Attributes });
  const receive = async (fields = {}) =>
    (
      await sqs.receiveMessage({
        QueueUrl,
        MaxNumberOfMessages: 10,
        MessageSystemAttributeNames: ['All'],
        ...fields,
      })
    ).Messages ?? [];
  return {
    name,
    QueueUrl,
    arn: `arn:aws:sqs:us-east-1:000000000000:${name}`,
    send: (MessageBody, fields = {}) => sqs.sendMessage({ QueueUrl, MessageBody, ...fields }),
    receive,
    bodies: async (fields = {}) => bodiesOf(await receive(fields)),
    delete: ({ ReceiptHandle }) => sqs.deleteMessage({ QueueUrl, ReceiptHandle }),
    hide: ({ ReceiptHandle }, VisibilityTimeout) =>
      sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout }),
  };
}

export const bodiesOf = (messages) => messages.map((message) => message.Body);

/** As the guide says: the digits after the version's and the variant's. */
export const jobIdOf = ({ MessageId: id }) =>
  String(BigInt(id.slice(15, 18) + id.slice(20, 23) + id.slice(24)));
