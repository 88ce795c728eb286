import { setTimeout as pause } from 'node:timers/promises';
import { openSqsClient, urlOf } from './sqs-client.ts';
import { planOf } from './verbatim.ts';

/** A worker process's consumers: one for each SQS queue, the dead-letter queue too. */
export function runSqsConsumers(queues, { urls, credentials, random, record }) {
  const client = openSqsClient({ urls, credentials, random, record });
  for (const queue of queues) for (const name of queue.names) consume(queue, name, { client, random });
}

async function consume(queue, name, { client, random }) {
  const { fifo, visibilitySeconds, deadLetterQueue } = queue.sqs;
  const call = (method, input) => client.insist(queue.name, method, { QueueUrl: urlOf(name), ...input });

  /** `method` is for one message, and has a twin for a batch. */
  async function callFor(messages, method, fields = {}) {
    const entries = messages.map(({ ReceiptHandle }) => ({ ReceiptHandle, ...fields }));
    const Entries = entries.map((entry, index) => ({ Id: String(index), ...entry }));
    if (entries.length === 1) await call(method, entries[0]);
    else if (entries.length > 1) await call(`${method}Batch`, { Entries });
  }
  const remove = (messages) => callFor(messages, 'deleteMessage');
  const hide = (messages, VisibilityTimeout) =>
    callFor(messages, 'changeMessageVisibility', { VisibilityTimeout });

  const TROUBLES = {
    poison: (messages) => random.chance(0.8) && hide(messages, 0),
    flaky: (messages) => hide(messages, 0),
    /** Its delete comes just before or after another consumer has the message. */
    async stall(messages) {
      await pause(visibilitySeconds * 1000 + random.between(-100, 600));
      await remove(messages);
    },
    async slow(messages) {
      await hide(messages, visibilitySeconds + 2);
      await pause(visibilitySeconds * 1000 + 400);
      await remove(messages);
    },
  };

  function troubleOf({ Body, Attributes }) {
    const plan = planOf(Body);
    const isDue = plan === 'poison' || Attributes.ApproximateReceiveCount === '1';
    return isDue && name !== deadLetterQueue ? TROUBLES[plan] : undefined;
  }

  for (;;) {
    const { answer } = await call('receiveMessage', {
      MaxNumberOfMessages: random.pick([1, 5, 10]),
      WaitTimeSeconds: 1,
      MessageAttributeNames: ['All'],
      MessageSystemAttributeNames: ['ApproximateReceiveCount'],
    });
    const messages = answer.Messages ?? [];
    await pause(random.between(20, 100));
    if (fifo) {
      // In order, so one message's trouble is that of all those behind it.
      const first = messages.findIndex(troubleOf);
      const behind = first < 0 ? [] : messages.splice(first);
      await remove(messages);
      if (behind.length > 0) troubleOf(behind[0])(behind);
    } else {
      for (const message of messages) troubleOf(message)?.([message]);
      await remove(messages.filter((message) => !troubleOf(message)));
    }
  }
}
