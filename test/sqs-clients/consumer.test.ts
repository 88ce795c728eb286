import { once } from 'node:events';
import { SQS } from '@aws-sdk/client-sqs';
import { Consumer } from 'sqs-consumer';
import { expect, test, vi } from 'vitest';
import { cleanUp, until } from '../support/index.ts';
import { startSigned } from './support.ts';

const { url, env, api, clock } = await startSigned();
for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
const sqs = new SQS({ endpoint: url });

/** Sends the bodies to a new queue, and starts a consumer on it. Gives the errors that it reports. */
async function consume(QueueName, bodies, options, Attributes = {}) {
  const { QueueUrl } = await sqs.createQueue({ QueueName, Attributes });
  await sqs.sendMessageBatch({ QueueUrl, Entries: bodies.map((Id) => ({ Id, MessageBody: Id })) });
  const consumer = Consumer.create({
    sqs,
    queueUrl: QueueUrl,
    messageSystemAttributeNames: ['ApproximateReceiveCount'],
    ...options,
  });
  const errors = [];
  for (const event of ['error', 'processing_error']) consumer.on(event, (error) => errors.push(error));
  consumer.start();
  cleanUp(async () => {
    const stopped = once(consumer, 'stopped');
    consumer.stop({ abort: true });
    await stopped;
  });
  return errors;
}

const jobsOf = async (queue, state) => (await api.get(`/v1/jobs?queue=${queue}&state=${state}`)).jobs;
const label = ({ Body, Attributes }) => `${Body}${Attributes.ApproximateReceiveCount}`;

test('heartbeats keep a message hidden for longer than its visibility timeout', async () => {
  const seen = [];
  let finish = null;
  const handleMessage = (message) =>
    new Promise((resolve) => {
      seen.push(label(message));
      finish = () => resolve(message);
    });
  const errors = await consume('slow', ['a'], {
    handleMessage,
    visibilityTimeout: 600,
    heartbeatInterval: 0.1,
  });
  await until(() => finish);
  const [{ id }] = await jobsOf('slow', 'running');

  for (let round = 0; round < 2; round++) {
    await clock.advance(400);
    const renewed = (await clock.now()).getTime() + 600_000;
    await until(async () => Date.parse((await api.job(id)).leaseExpiresAt) >= renewed);
  }
  finish();
  await until(async () => (await api.job(id)).state === 'completed');
  expect({ seen, errors }).toEqual({ seen: ['a1'], errors: [] });
});

test('of a batch, only what the handler acknowledges is deleted', async () => {
  const batches = [];
  async function handleMessageBatch(messages) {
    batches.push(messages.map(label).sort());
    return messages.filter((message) => label(message) !== 'b1');
  }
  const errors = await consume('batches', ['a', 'b', 'c'], {
    handleMessageBatch,
    batchSize: 10,
    visibilityTimeout: 600,
  });
  await until(async () => (await jobsOf('batches', 'completed')).length === 2);
  await clock.advance(601);
  await until(async () => (await jobsOf('batches', 'completed')).length === 3);
  expect({ batches, errors }).toEqual({ batches: [['a1', 'b1', 'c1'], ['b2']], errors: [] });
});

test('a message whose handler keeps failing goes to the dead-letter queue', async () => {
  const { QueueUrl: dead } = await sqs.createQueue({ QueueName: 'dead' });
  const { Attributes } = await sqs.getQueueAttributes({ QueueUrl: dead, AttributeNames: ['QueueArn'] });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: Attributes.QueueArn, maxReceiveCount: 3 });
  const handleMessage = (message) => Promise.reject(new Error(label(message)));
  const errors = await consume(
    'failing',
    ['a'],
    { handleMessage, terminateVisibilityTimeout: true },
    { RedrivePolicy },
  );

  const { Messages } = await sqs.receiveMessage({ QueueUrl: dead, WaitTimeSeconds: 20 });
  expect(Messages).toMatchObject([{ Body: 'a' }]);
  expect(errors.map(({ message }) => message.slice(-2))).toEqual(['a1', 'a2', 'a3']);
});
