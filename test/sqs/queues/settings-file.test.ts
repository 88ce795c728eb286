import { expect, test } from 'vitest';
import { commandLine } from '../../cli/leasehold.ts';
import { startStack } from '../../support/index.ts';
import { sqsAt } from '../support.ts';
import { queuesOf } from './support.ts';

const { url, api, clock } = await startStack({ steered: true });
const queues = queuesOf(sqsAt(url));
const leasehold = commandLine(url);
const apply = (stdin) => leasehold('apply - --prune --yes', { stdin });

for (const name of ['_low', '-dash', 'orders.fifo', 'unlisted'])
  await queues.create(name, { VisibilityTimeout: '45' });

test('an export of SQS queues applies as it is', async () => {
  const { stdout } = await leasehold('export');
  expect(stdout).toContain('orders.fifo:');
  expect((await apply(stdout)).stdout).toContain('Nothing to change.');
});

test('neither a file nor idleness takes an SQS queue away, or its attributes', async () => {
  const { stdout } = await apply(
    'queues:\n  orders.fifo: {concurrency: 2, defaults: {expiresInSeconds: 600}}\n',
  );
  expect(stdout).toContain('The queue unlisted is left alone, because it has SQS attributes.');
  await clock.advance(30 * 86_400);
  expect(await queues.names()).toEqual(['-dash', '_low', 'orders.fifo', 'unlisted']);
  expect((await queues.get('unlisted')).VisibilityTimeout).toBe('45');
  expect(await api.get('/v1/queues/orders.fifo')).toMatchObject({
    concurrency: 2,
    groupOrdered: true,
    defaults: { leaseSeconds: 45, expiresInSeconds: 600, maxAttempts: 10_000 },
  });
});
