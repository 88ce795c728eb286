import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { bodiesOf, jobIdOf, queueOn } from './queue.ts';

const { api, url, clock, sql } = await startStack({ steered: true });
const sqs = sqsAt(url);

/** A body's first letter is its group. */
async function fifoWith(bodies, attributes = {}) {
  const queue = await queueOn(sqs, {
    FifoQueue: true,
    ContentBasedDeduplication: true,
    VisibilityTimeout: 100,
    ...attributes,
  });
  const add = (body, fields = {}) => queue.send(body, { MessageGroupId: body[0], ...fields });
  const sent = [];
  for (const body of bodies) sent.push(await add(body));
  return { ...queue, add, sent };
}

test('a receive fills up from one group before the next, and a group is blocked until all of it is deleted', async () => {
  const queue = await fifoWith(['a1', 'b1', 'a2', 'b2', 'a3', 'b3', 'a4']);
  const first = await queue.receive({ MaxNumberOfMessages: 3 });
  expect(bodiesOf(first)).toEqual(['a1', 'a2', 'a3']);
  expect(first.map(({ Attributes }) => Attributes.SequenceNumber)).toEqual(
    [0, 2, 4].map((n) => queue.sent[n].SequenceNumber),
  );
  expect(first.map(({ Attributes }) => Attributes.MessageGroupId)).toEqual(['a', 'a', 'a']);
  expect(await queue.bodies()).toEqual(['b1', 'b2', 'b3']);
  for (const message of first) {
    expect(await queue.bodies()).toEqual([]);
    await queue.delete(message);
  }
  expect(await queue.bodies()).toEqual(['a4']);
});

test('what is left of an answer goes to other groups', async () => {
  const queue = await fifoWith(['a1', 'b1', 'c1', 'b2', 'a2', 'c2']);
  const bodies = await queue.bodies();
  for (const group of 'abc')
    expect(bodies.filter((body) => body[0] === group)).toEqual([`${group}1`, `${group}2`]);
});

test('messages that were not deleted come back in their order, however they lapsed', async () => {
  const queue = await fifoWith(['a1', 'a2', 'a3', 'a4', 'a5']);
  const [, a2, , a4] = await queue.receive({ MaxNumberOfMessages: 4 });
  await queue.delete(a2);
  await queue.hide(a4, 0);
  expect(await queue.bodies()).toEqual([]);
  await clock.advance(100);
  expect(await queue.bodies()).toEqual(['a1', 'a3', 'a4', 'a5']);
});

test('a native worker still gets one job of a group at a time', async () => {
  const queue = await fifoWith(['a1', 'a2', 'a3']);
  await queue.receive({ VisibilityTimeout: 0 });
  for (const payload of ['a1', 'a2', 'a3']) {
    const jobs = await api.claim(queue.name, { maxJobs: 10 });
    expect(jobs.map((job) => job.payload)).toEqual([payload]);
    await api.complete(jobs[0]);
  }
});

test('a late call is refused, as in SQS', async () => {
  const queue = await fifoWith(['a1']);
  const [message] = await queue.receive();
  await clock.advance(100);
  for (const call of [() => queue.delete(message), () => queue.hide(message, 5)]) {
    expect((await refusalOf(call())).message).toContain('has expired');
  }
  expect(await queue.bodies()).toEqual(['a1']);
});

test.each([
  [{ concurrency: 2 }, ['a1', 'a2']],
  [{ rateLimit: { jobs: 3, perSeconds: 1000 } }, ['a1', 'a2', 'a3']],
  [{ groupRateLimit: { jobs: 1, perSeconds: 1000 } }, ['a1']],
])('a receive stays within %j', async (settings, bodies) => {
  const queue = await fifoWith(['a1', 'a2', 'a3', 'a4']);
  await api.patch(`/v1/queues/${queue.name}`, settings);
  expect(await queue.bodies()).toEqual(bodies);
});

test('a receive stops at a delayed message that is due and not yet promoted', async () => {
  const queue = await fifoWith(['a1', 'a2', 'a3', 'a4'], { DelaySeconds: 100 });
  await sql(`update leasehold.live_jobs set run_at = run_at - interval '200 seconds' where queue = $1`, [
    queue.name,
  ]);
  await sql('select leasehold.promote_jobs($1)', [[0, 1, 3].map((n) => jobIdOf(queue.sent[n]))]);
  expect(await queue.bodies()).toEqual(['a1', 'a2']);
});

test('a repeated receive gets the same messages and handles, and no more', async () => {
  const queue = await fifoWith(['a1', 'a2', 'b1', 'b2']);
  const attempt = { ReceiveRequestAttemptId: 'first' };
  const first = await queue.receive(attempt);
  await queue.add('a3');
  expect(first).toHaveLength(4);
  expect(await queue.receive(attempt)).toEqual(first);
});

test('a duplicate is dropped for five minutes, even past a delete', async () => {
  const queue = await fifoWith(['a1']);
  await queue.delete((await queue.receive())[0]);
  await clock.advance(240);
  expect((await queue.add('a1')).MessageId).toBe(queue.sent[0].MessageId);
  expect(await queue.bodies()).toEqual([]);
  await clock.advance(60);
  const Entries = ['a1', 'a2', 'a1'].map((MessageBody, n) => ({
    Id: `e${n}`,
    MessageBody,
    MessageGroupId: 'a',
  }));
  expect((await sqs.sendMessageBatch({ QueueUrl: queue.QueueUrl, Entries })).Successful).toHaveLength(3);
  expect(await queue.bodies()).toEqual(['a1', 'a2']);
});

test.each([
  ['queue', ['a1']],
  ['messageGroup', ['a1', 'b1']],
])('a deduplication id holds for the %s', async (DeduplicationScope, bodies) => {
  const queue = await fifoWith([], { DeduplicationScope });
  for (const body of ['a1', 'b1', 'a2']) await queue.add(body, { MessageDeduplicationId: 'same' });
  const messages = await queue.receive();
  expect(bodiesOf(messages).sort()).toEqual(bodies);
  expect(messages[0].Attributes.MessageDeduplicationId).toBe('same');
});

test("a message does not overtake one that was sent before the queue's delay was shortened", async () => {
  const queue = await fifoWith(['a1'], { DelaySeconds: 100 });
  await sqs.setQueueAttributes({ QueueUrl: queue.QueueUrl, Attributes: { DelaySeconds: '0' } });
  for (const body of ['a2', 'b1', 'a3']) await queue.add(body);
  const early = await queue.receive();
  expect(bodiesOf(early)).toEqual(['b1']);
  await queue.delete(early[0]);
  await clock.advance(101);
  expect(await queue.bodies()).toEqual(['a1', 'a2', 'a3']);
});

test('a native job that is due much later holds no message back', async () => {
  const queue = await fifoWith([]);
  await api.enqueueAll(queue.name, [{ group: 'a', delaySeconds: 1000 }]);
  await queue.add('a1');
  expect(await queue.bodies()).toEqual(['a1']);
});
