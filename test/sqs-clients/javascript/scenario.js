// The scenario of sdks.test.ts.
import * as aws from '@aws-sdk/client-sqs';

const { AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: accessKeyId, PREFIX, TEXT } = process.env;
if (!endpoint) throw new Error('Set AWS_ENDPOINT_URL.');
const sqs = new aws.SQS({ endpoint });

const create = async (name, Attributes) =>
  (await sqs.createQueue({ QueueName: PREFIX + name, Attributes })).QueueUrl;
const receive = async (QueueUrl, options) =>
  (await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, ...options })).Messages ?? [];
const hex = (value) => Buffer.from(value).toString('hex');
const bodies = (messages) => messages.map(({ Body }) => Body).join();
const entries = (messages) => messages.map(({ Body, ReceiptHandle }) => ({ Id: Body, ReceiptHandle }));

function report(name, { Successful, Failed }) {
  const failed = Failed.map(({ Id, Code, SenderFault }) => `${Id} ${Code} ${SenderFault}`);
  console.log(
    name,
    Successful.map(({ Id }) => Id)
      .sort()
      .join(),
    'but',
    ...failed,
  );
}

const QueueUrl = await create('standard');
const sent = await sqs.sendMessage({
  QueueUrl,
  MessageBody: TEXT,
  MessageAttributes: {
    text: { DataType: 'String', StringValue: TEXT },
    price: { DataType: 'Number.euro', StringValue: '12.5' },
    bytes: { DataType: 'Binary', BinaryValue: Uint8Array.from({ length: 256 }, (_, byte) => byte) },
  },
});
const [message] = await receive(QueueUrl, { MessageAttributeNames: ['All'] });
console.log('body', hex(message.Body));
console.log('text', hex(message.MessageAttributes.text.StringValue));
console.log('bytes', hex(message.MessageAttributes.bytes.BinaryValue));
console.log('digests', message.MD5OfBody, sent.MD5OfMessageAttributes, message.MD5OfMessageAttributes);
await sqs.deleteMessage({ QueueUrl, ReceiptHandle: message.ReceiptHandle });

const batch = [...'abc'].map((Id) => ({ Id, MessageBody: Id, DelaySeconds: Id === 'b' ? 901 : 0 }));
report('sent', await sqs.sendMessageBatch({ QueueUrl, Entries: batch }));
const handles = [...entries(await receive(QueueUrl)), { Id: 'd', ReceiptHandle: 'nonsense' }];
report('deleted', await sqs.deleteMessageBatch({ QueueUrl, Entries: handles }));

await sqs.sendMessage({ QueueUrl, MessageBody: 'late', DelaySeconds: 1 });
console.log('waited for', bodies(await receive(QueueUrl, { WaitTimeSeconds: 20 })));

const fifo = await create('ordered.fifo', { FifoQueue: 'true', ContentBasedDeduplication: 'true' });
for (const MessageBody of '1213')
  await sqs.sendMessage({ QueueUrl: fifo, MessageBody, MessageGroupId: 'group' });
const first = await receive(fifo, { MaxNumberOfMessages: 2 });
const meanwhile = await receive(fifo);
await sqs.deleteMessageBatch({ QueueUrl: fifo, Entries: entries(first) });
console.log(`in order [${bodies(first)}] [${bodies(meanwhile)}] [${bodies(await receive(fifo))}]`);

const stranger = new aws.SQS({ endpoint, credentials: { accessKeyId, secretAccessKey: 'wrong' } });
for (const [kind, call] of [
  [aws.QueueDoesNotExist, () => sqs.getQueueUrl({ QueueName: 'missing' })],
  [aws.QueueNameExists, () => create('standard', { VisibilityTimeout: '5' })],
  [aws.ReceiptHandleIsInvalid, () => sqs.deleteMessage({ QueueUrl, ReceiptHandle: 'nonsense' })],
  [aws.BatchEntryIdsNotDistinct, () => sqs.sendMessageBatch({ QueueUrl, Entries: [batch[0], batch[0]] })],
  [aws.SQSServiceException, () => stranger.listQueues({})],
]) {
  await call().catch((error) => {
    if (!(error instanceof kind)) throw error;
    console.log('refused', error.Code);
  });
}
