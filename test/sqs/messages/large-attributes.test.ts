// Attributes may be far larger than the metadata that a native job can be given.
import { expect, test } from 'vitest';
import { inheriting } from '../../../src/client/handlers/inheritance.ts';
import { spawnLeasehold, startStack, until } from '../../support/index.ts';
import { sqsAt } from '../support.ts';
import { jobIdOf, queueOn } from './queue.ts';

const { api, url } = await startStack();
const sqs = sqsAt(url);

async function queueWithLargeMessage() {
  const queue = await queueOn(sqs);
  const MessageAttributes = {
    large: { DataType: 'String', StringValue: 'x'.repeat(200_000) },
    small: { DataType: 'String', StringValue: 'y' },
  };
  const id = jobIdOf(await queue.send('a', { MessageAttributes, MessageGroupId: 'g' }));
  return { ...queue, id };
}

test.each([
  ['the service', () => ({ children: [{}], inherit: true })],
  ['the TypeScript SDK', (job) => ({ children: [inheriting(job, {})] })],
])('children that inherit through %s take all but such metadata', async (_, fieldsFor) => {
  const { name, id } = await queueWithLargeMessage();
  const [job] = await api.claim(name);
  await api.complete(job, fieldsFor(job));
  const { jobs } = await api.get(`/v1/jobs?parentId=${id}`);
  expect(jobs.map(({ group, metadata }) => [group, metadata && Object.keys(metadata)])).toEqual([
    ['g', null],
  ]);
});

test('a command still starts, without the values that are too large for its environment', async () => {
  const { name, id } = await queueWithLargeMessage();
  const command = [process.execPath, '-p', 'process.env.LEASEHOLD_JOB_METADATA'];
  const worker = spawnLeasehold(['work', '--url', url, '--queue', name, '--', ...command]);
  await until(async () => worker.child.exitCode !== null || (await api.job(id)).state === 'completed');
  expect((await api.job(id)).result).toEqual({ 'AWS.SenderId': '000000000000', small: 'y' });
});
