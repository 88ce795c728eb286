import { sqlFunction } from '../../../db/functions/call.ts';
import { type Action, arnOf } from '../../call.ts';
import { missingParameter } from '../../errors.ts';
import { catchUp } from '../../messages/catch-up.ts';
import { changeQueue, existingQueue, isFifo } from '../stored.ts';
import { changeTo } from '../text.ts';
import { withAttributes } from './apply.ts';
import { attributesOf } from './read.ts';
import { checkDeadLetterQueue } from './redrive.ts';
import { type Attributes, tidied, unknownAttribute } from './values.ts';

const messageCounts = sqlFunction('message_counts').as<{
  visible: number;
  inFlight: number;
  delayed: number;
}>();

export const getQueueAttributes: Action<{ QueueUrl: string; AttributeNames?: string[] }> = {
  access: 'any key',
  async handle(call, { QueueUrl, AttributeNames: names = [] }) {
    const queue = await existingQueue(call, QueueUrl);
    const wantsAll = names.includes('All');
    const wantsCounts = wantsAll || names.some((name) => name.startsWith('Approximate'));
    if (wantsCounts) await catchUp(call.engine, queue.name);
    const counts = wantsCounts ? await messageCounts(call.engine.db, { queue: queue.name }) : undefined;
    const createdAt = queue.sqs?.createdAt ?? queue.createdAt ?? 0;
    const all: Attributes = {
      QueueArn: arnOf(call, queue.name),
      ApproximateNumberOfMessages: counts?.visible.toString(),
      ApproximateNumberOfMessagesNotVisible: counts?.inFlight.toString(),
      ApproximateNumberOfMessagesDelayed: counts?.delayed.toString(),
      CreatedTimestamp: String(createdAt),
      LastModifiedTimestamp: String(queue.sqs?.modifiedAt ?? createdAt),
      ...attributesOf(queue, isFifo(queue)),
    };
    const unknown = names.find((name) => name !== 'All' && !Object.hasOwn(all, name));
    if (unknown !== undefined) throw unknownAttribute(unknown);
    const found = Object.entries(all).filter(([name, value]) => value && (wantsAll || names.includes(name)));
    return found.length > 0 ? { Attributes: Object.fromEntries(found) } : {};
  },
};

export const setQueueAttributes: Action<{ QueueUrl: string; Attributes: Attributes }> = {
  access: ['admin'],
  change: (_, { QueueUrl, Attributes }) => changeTo(QueueUrl, { attributes: Attributes }),
  async handle(call, { QueueUrl, Attributes }) {
    const attributes = tidied(Attributes);
    if (Object.keys(attributes).length === 0) throw missingParameter('Attribute.Name');
    await changeQueue(call, QueueUrl, async (queue) => {
      const after = withAttributes(queue, isFifo(queue), attributes);
      await checkDeadLetterQueue(call, queue, attributes.RedrivePolicy);
      return { ...after, sqs: { ...after.sqs, modifiedAt: queue.moment } };
    });
    return {};
  },
};
