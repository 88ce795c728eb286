import { parseEnv } from 'node:util';
import { expect, it } from 'vitest';
import { sqsAt } from '../sqs/support.ts';
import { startStack } from '../support/index.ts';
import { commandLine } from './leasehold.ts';

const adminKey = 'the-admin-key-of-the-sqs-commands';
const { api, url } = await startStack({ adminKey, secret: 'the-secret-of-the-sqs-commands-tests' });
const leasehold = commandLine(url, adminKey);

const env = parseEnv((await leasehold('keys create shop --scopes admin --sqs')).stdout);
const sqs = sqsAt(url, {
  region: env.AWS_REGION,
  credentials: { accessKeyId: env.AWS_ACCESS_KEY_ID, secretAccessKey: env.AWS_SECRET_ACCESS_KEY },
});

it('prints what AWS tools need and the key itself, and lists the access key', async () => {
  expect(env.AWS_ENDPOINT_URL_SQS).toBe(url);
  expect((await leasehold('keys current --json', { env })).json).toMatchObject({ name: 'shop' });
  expect((await leasehold('keys')).stdout).toContain(env.AWS_ACCESS_KEY_ID);
});

it("takes a message's id for its job's", async () => {
  await api.patch('/v1/queues/mail', {});
  const { MessageId } = await sqs.sendMessage({ QueueUrl: `${url}/000000000000/mail`, MessageBody: 'hi' });
  const { json: job } = await leasehold(`jobs get ${MessageId} --json`);
  expect(job).toMatchObject({ queue: 'mail', payload: 'hi' });
  for (const command of ['jobs log', 'jobs steps', 'jobs set -p 3', 'signal go --job', 'jobs cancel'])
    expect(await leasehold(`${command} ${MessageId.toUpperCase()}`), command).toMatchObject({ code: 0 });
  expect(await api.job(job.id)).toMatchObject({ state: 'cancelled', priority: 3 });
});

it('prunes neither an SQS queue, nor its attributes, nor its dead-letter queue', async () => {
  await api.patch('/v1/queues/dead', {});
  const deadLetterTargetArn = 'arn:aws:sqs:us-east-1:000000000000:dead';
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn, maxReceiveCount: 3 });
  await sqs.createQueue({ QueueName: 'orders', Attributes: { VisibilityTimeout: '90', RedrivePolicy } });
  const before = await api.get('/v1/queues/orders');

  const { stdout } = await leasehold('apply - --prune', { stdin: 'queues: {mail: {}}\n# End of settings' });
  expect(stdout).toContain('orders is left alone');
  expect(stdout).toContain('dead is not deleted, because it is the dead-letter queue of orders');
  expect(await api.get('/v1/queues/orders')).toEqual(before);
});
