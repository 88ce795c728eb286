import { expect, test } from 'vitest';
import { startStack, until } from '../../support/index.ts';
import { newQueue } from '../../support/scenes.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { jobIdOf, queueOn } from './queue.ts';

const { api, url, clock, sql, engine } = await startStack({ steered: true });
const sqs = sqsAt(url);
const stateOf = async (message) => (await api.job(jobIdOf(message))).state;

async function received(attributes = {}) {
  const queue = await queueOn(sqs, { VisibilityTimeout: 100, ...attributes });
  await queue.send('a');
  const [message] = await queue.receive();
  return { queue, message };
}

test('a message comes back at once after every timeout, and remembers its first receive', async () => {
  const { queue, message } = await received();
  for (const count of ['2', '3', '4']) {
    await clock.advance(50);
    expect(await queue.bodies()).toEqual([]);
    await clock.advance(50);
    const [again] = await queue.receive();
    expect(again.MessageId).toBe(message.MessageId);
    expect(again.Attributes).toEqual({ ...message.Attributes, ApproximateReceiveCount: count });
  }
});

test('receives never run out, and only the latest errors are kept', async () => {
  const { queue, message } = await received({ VisibilityTimeout: 0 });
  const id = jobIdOf(message);
  await sql('update leasehold.live_jobs set attempt = max_attempts - 1 where id = $1', [id]);
  for (const count of ['10000', '10001']) {
    expect((await queue.receive())[0].Attributes.ApproximateReceiveCount).toBe(count);
  }
  expect((await api.job(id)).errors.map(({ attempt }) => attempt).sort()).toEqual([10_000, 10_001]);
});

test('a native queue keeps its own attempts', async () => {
  const QueueUrl = newQueue();
  const id = await api.enqueue(QueueUrl, { maxAttempts: 1 });
  await sqs.receiveMessage({ QueueUrl, VisibilityTimeout: 0 });
  expect((await api.job(id)).state).toBe('failed');
});

test('a change of visibility counts from the call, and 0 gives the message back', async () => {
  const { queue, message } = await received();
  await clock.advance(60);
  await queue.hide(message, 200);
  await clock.advance(150);
  expect(await queue.bodies()).toEqual([]);
  await queue.hide(message, 0);
  expect((await queue.receive())[0].Attributes.ApproximateReceiveCount).toBe('2');
});

test("a message's delay replaces its queue's, and it expires after four days", async () => {
  const queue = await queueOn(sqs, { DelaySeconds: 100, VisibilityTimeout: 1000 });
  await queue.send('queue');
  await queue.send('own', { DelaySeconds: 200 });
  await queue.send('none', { DelaySeconds: 0 });
  for (const body of ['none', 'queue', 'own']) {
    expect(await queue.bodies()).toEqual([body]);
    await clock.advance(100);
  }
  await clock.advance(4 * 86_400);
  expect(await queue.bodies()).toEqual([]);
});

test('a receive does not wait for the sweeps to find what has just become visible', async () => {
  const { queue, message } = await received();
  const delayed = await queue.send('b', { DelaySeconds: 100 });
  await sql("update leasehold.service set seen_at = leasehold.now() + interval '1 minute'");
  await sql('update leasehold.live_jobs set lease_expires_at = leasehold.now() where id = $1', [
    jobIdOf(message),
  ]);
  expect(await queue.bodies()).toEqual(['a']);
  await sql('update leasehold.live_jobs set run_at = leasehold.now() where id = $1', [jobIdOf(delayed)]);
  expect(await queue.bodies()).toEqual(['b']);
  await sql('update leasehold.service set seen_at = leasehold.now()');
});

test("a long poll, by the queue's own setting, ends with the first message", async () => {
  const queue = await queueOn(sqs, { ReceiveMessageWaitTimeSeconds: 20 });
  const poll = queue.bodies();
  await until(() => engine.dispatcher.waiting === 1);
  await queue.send('a');
  expect(await poll).toEqual(['a']);
});

test('groups take turns in a standard queue', async () => {
  const queue = await queueOn(sqs);
  for (const body of ['a1', 'a2', 'a3', 'b1']) await queue.send(body, { MessageGroupId: body[0] });
  expect((await queue.bodies({ MaxNumberOfMessages: 2 })).sort()).toEqual(['a1', 'b1']);
});

test('a late delete works, also while another consumer has the message, and can be repeated', async () => {
  const first = await received();
  const second = await received();
  await clock.advance(100);
  const [again] = await second.queue.receive();
  for (const { queue, message } of [first, second, first, { ...second, message: again }]) {
    await queue.delete(message);
    expect(await stateOf(message)).toBe('completed');
  }
  expect(await refusalOf(first.queue.hide(first.message, 5))).toMatchObject({
    name: 'InvalidParameterValue',
  });
});

test("a late delete leaves a native worker's lease alone", async () => {
  const { queue, message } = await received();
  await clock.advance(100);
  const [job] = await api.claim(queue.name);
  await queue.delete(message);
  await api.heartbeat(job);
  expect(await stateOf(message)).toBe('running');
});

test('a late delete leaves a payload that has been replaced since', async () => {
  const queue = await queueOn(sqs, { VisibilityTimeout: 0 });
  const job = { uniqueKey: 'k', onDuplicate: 'replace' };
  await api.enqueue(queue.name, { ...job, payload: 'old' });
  const [message] = await queue.receive();
  await api.enqueue(queue.name, { ...job, payload: 'new' });
  await queue.delete(message);
  expect(await queue.bodies()).toEqual(['new']);
});

test('a late change of visibility hides the message, whether or not it has been received again', async () => {
  const { queue, message } = await received();
  await clock.advance(100);
  for (let round = 0; round < 2; round++) {
    await queue.hide(message, 500);
    await clock.advance(400);
    expect(await queue.bodies()).toEqual([]);
    await clock.advance(100);
    expect(await queue.bodies()).toEqual(['a']);
  }
});

test('a handle that was altered, or is of another queue, deletes nothing', async () => {
  const { queue, message } = await received();
  const other = await queueOn(sqs);
  const waiting = await queue.send('b');
  const forged = { ReceiptHandle: message.ReceiptHandle.replace(/^\d+/, jobIdOf(waiting)) };
  for (const call of [() => other.delete(message), () => queue.delete(forged)]) {
    expect(await refusalOf(call())).toMatchObject({ name: 'ReceiptHandleIsInvalid' });
  }
  expect([await stateOf(message), await stateOf(waiting)]).toEqual(['running', 'ready']);
});
