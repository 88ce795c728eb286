// What the tests of the actions on queues share.
export const arnOf = (name) => `arn:aws:sqs:us-east-1:000000000000:${name}`;

export const redriveTo = (name, maxReceiveCount: unknown = 1) =>
  JSON.stringify({ deadLetterTargetArn: arnOf(name), maxReceiveCount });

/** Short forms of a client's calls. A queue's name will do for its URL. */
export function queuesOf(sqs) {
  return {
    async create(name, attributes = {}, tags = undefined) {
      const fifo = name.endsWith('.fifo') && { FifoQueue: 'true' };
      return (await sqs.createQueue({ QueueName: name, Attributes: { ...fifo, ...attributes }, tags }))
        .QueueUrl;
    },
    set: (name, Attributes) => sqs.setQueueAttributes({ QueueUrl: name, Attributes }),
    get: async (name, AttributeNames = ['All']) =>
      (await sqs.getQueueAttributes({ QueueUrl: name, AttributeNames })).Attributes,
    names: async (input = {}) =>
      ((await sqs.listQueues(input)).QueueUrls ?? []).map((url) => url.split('/').at(-1)),
    send: (name, MessageBody, fields = {}) => sqs.sendMessage({ QueueUrl: name, MessageBody, ...fields }),
    receive: async (name, fields = {}) =>
      (await sqs.receiveMessage({ QueueUrl: name, MaxNumberOfMessages: 10, ...fields })).Messages ?? [],
  };
}

export const bodiesOf = (messages) => messages.map(({ Body }) => Body);
