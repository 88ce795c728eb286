import { expect, test } from 'vitest';
import { startStack, until } from '../../support/index.ts';
import { sqsAt } from '../support.ts';
import { jobIdOf, queueOn } from './queue.ts';

const { api, url, clock, engine } = await startStack({ steered: true });
const sqs = sqsAt(url);
const AT_ONCE = { VisibilityTimeout: 0 };

async function pair(attributes = {}, deadAttributes = {}) {
  const dead = await queueOn(sqs, deadAttributes);
  return { dead, queue: await queueOn(sqs, { dead, VisibilityTimeout: 100, ...attributes }) };
}

test('after its receives a message moves whole, with its id, and wakes a long poll there', async () => {
  const { queue, dead } = await pair({ receives: 2 });
  const MessageAttributes = { a: { DataType: 'Number', StringValue: '1' } };
  const { MessageId } = await queue.send('a', { MessageAttributes, MessageGroupId: 'g' });
  const [first] = await queue.receive();
  await queue.hide(first, 0);
  expect(await queue.bodies()).toEqual(['a']);
  const poll = dead.receive({ WaitTimeSeconds: 20, MessageAttributeNames: ['All'] });
  await until(() => engine.dispatcher.waiting === 1);
  await clock.advance(100);

  const Attributes = {
    ...first.Attributes,
    ApproximateReceiveCount: '3',
    DeadLetterQueueSourceArn: queue.arn,
  };
  expect(await poll).toMatchObject([{ MessageId, Body: 'a', MessageAttributes, Attributes }]);
  expect(await queue.bodies()).toEqual([]);
  expect((await api.job(jobIdOf(first))).queue).toBe(dead.name);
});

test("a dead-letter queue's own policy counts only its own receives", async () => {
  const last = await queueOn(sqs);
  const { queue, dead } = await pair({}, { dead: last, receives: 2 });
  await queue.send('a');
  for (const each of [queue, dead, dead, last]) expect(await each.bodies(AT_ONCE)).toEqual(['a']);
});

test("it is kept for the dead-letter queue's retention, counted from its send", async () => {
  const { queue, dead } = await pair({ MessageRetentionPeriod: 200 }, { MessageRetentionPeriod: 1000 });
  await queue.send('a');
  await queue.receive();
  await clock.advance(150);
  await clock.advance(750);
  expect(await dead.bodies(AT_ONCE)).toEqual(['a']);
  await clock.advance(100);
  expect(await dead.bodies()).toEqual([]);
});

test('a FIFO group goes on without its dead messages, which keep their order', async () => {
  const fifo = { FifoQueue: true, ContentBasedDeduplication: true };
  const { queue, dead } = await pair(fifo, fifo);
  for (const body of ['a1', 'a2', 'a3']) await queue.send(body, { MessageGroupId: 'a' });
  await queue.receive({ MaxNumberOfMessages: 2 });
  await clock.advance(100);
  expect(await queue.bodies()).toEqual(['a3']);
  expect(await dead.bodies()).toEqual(['a1', 'a2']);
});

test("a native worker's failures count too, and one for good moves the job at once", async () => {
  const { queue, dead } = await pair({ receives: 2 });
  await queue.send('twice');
  for (const _ of [1, 2]) await api.fail((await api.claim(queue.name))[0], { retryAfterSeconds: 0 });
  await queue.send('for good');
  await api.fail((await api.claim(queue.name))[0], { retryable: false });
  expect(await dead.bodies()).toEqual(['twice', 'for good']);
});

test('a job that others wait for fails where it is', async () => {
  const { queue, dead } = await pair();
  const [first, second] = await api.enqueueAll(queue.name, [{ ref: 'a' }, { dependsOnRefs: ['a'] }]);
  await queue.receive(AT_ONCE);
  expect(await api.job(first)).toMatchObject({ queue: queue.name, state: 'failed' });
  await until(async () => (await api.job(second)).state === 'cancelled');
  expect(await dead.bodies()).toEqual([]);
});

test('a message stays if its dead-letter queue has been deleted', async () => {
  const { queue, dead } = await pair();
  await sqs.deleteQueue({ QueueUrl: dead.QueueUrl });
  await queue.send('a');
  for (const _ of [1, 2, 3]) expect(await queue.bodies(AT_ONCE)).toEqual(['a']);
});

test('a late delete follows its message, until that is received from the dead-letter queue', async () => {
  const { queue, dead } = await pair();
  await queue.send('a');
  await queue.send('b');
  const [a, b] = await queue.receive(AT_ONCE);
  await queue.delete(a);
  expect(await dead.bodies(AT_ONCE)).toEqual(['b']);
  await queue.delete(b);
  expect(await dead.bodies()).toEqual(['b']);
});

test('a native queue that has jobs and no settings can take the dead letters', async () => {
  await api.enqueueAll('no-settings', [{ payload: 'native' }]);
  const queue = await queueOn(sqs, { dead: { arn: 'arn:aws:sqs:us-east-1:000000000000:no-settings' } });
  await queue.send('a');
  await queue.receive(AT_ONCE);
  const jobs = await api.claim('no-settings', { maxJobs: 2 });
  expect(jobs.map((job) => job.payload)).toEqual(['native', 'a']);
});

test('a moved job is still found by its idempotency key, beside another filter', async () => {
  const { queue, dead } = await pair();
  const [id] = await api.enqueueAll(queue.name, [{ idempotencyKey: 'k', tags: ['t'] }]);
  await queue.receive(AT_ONCE);
  expect((await api.get('/v1/jobs?idempotencyKey=k&tag=t')).jobs).toMatchObject([{ id, queue: dead.name }]);
});

test.each([undefined, 1])(
  'a move task keeps the order of FIFO dead letters that were looked at (%s a second)',
  async (MaxNumberOfMessagesPerSecond) => {
    const fifo = { FifoQueue: true, ContentBasedDeduplication: true };
    const { queue, dead } = await pair(fifo, fifo);
    const bodies = ['a1', 'a2', 'a3', 'a4'];
    for (const body of bodies) await queue.send(body, { MessageGroupId: 'a' });
    await queue.receive(AT_ONCE);
    await dead.receive({ ...AT_ONCE, MaxNumberOfMessages: 3 });
    await sqs.startMessageMoveTask({ SourceArn: dead.arn, MaxNumberOfMessagesPerSecond });
    for (const _ of bodies) await clock.advance(1);
    expect(await queue.bodies()).toEqual(bodies);
  },
);
