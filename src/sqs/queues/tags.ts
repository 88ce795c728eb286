import type { Action } from '../call.ts';
import { missingParameter, SqsError } from '../errors.ts';
import { changeQueue, existingQueue, type Settings } from './stored.ts';
import { changeTo, isText } from './text.ts';

export type Tags = Readonly<Record<string, string>>;

const MOST_TAGS = 50;
const KEY_LENGTH = 128;
const VALUE_LENGTH = 256;

const refuse = (message: string): SqsError => new SqsError('InvalidParameterValue', message);
const badKey = (): SqsError => refuse(`Tag keys must be between 1 and ${KEY_LENGTH} characters in length.`);
const fits = (text: string, most: number): boolean => text.length <= 2 * most && [...text].length <= most;
const isKey = (key: string): boolean => key !== '' && fits(key, KEY_LENGTH);

export function withTags(queue: string, before: Settings, given: Tags): Settings {
  const tags = { ...before.sqs?.tags, ...given };
  if (Object.keys(tags).length > MOST_TAGS) throw refuse(`Too many tags added for queue ${queue}.`);
  for (const [key, value] of Object.entries(given)) {
    if (!isKey(key)) throw badKey();
    if (!fits(value, VALUE_LENGTH))
      throw refuse(`Tag values must be at most ${VALUE_LENGTH} characters in length.`);
    if (!isText(key) || !isText(value)) throw refuse('Tags must be Unicode text without control characters.');
  }
  return { ...before, sqs: { ...before.sqs, tags } };
}

export const tagQueue: Action<{ QueueUrl: string; Tags: Tags }> = {
  access: ['admin'],
  change: (_, { QueueUrl, Tags }) => changeTo(QueueUrl, { tagKeys: Object.keys(Tags) }),
  async handle(call, { QueueUrl, Tags }) {
    if (Object.keys(Tags).length === 0) throw missingParameter('Tags');
    await changeQueue(call, QueueUrl, (queue) => withTags(queue.name, queue, Tags));
    return {};
  },
};

export const untagQueue: Action<{ QueueUrl: string; TagKeys: string[] }> = {
  access: ['admin'],
  change: (_, { QueueUrl, TagKeys }) => changeTo(QueueUrl, { tagKeys: TagKeys }),
  async handle(call, { QueueUrl, TagKeys }) {
    if (TagKeys.length === 0 || !TagKeys.every(isKey)) throw badKey();
    await changeQueue(call, QueueUrl, (queue) => {
      const left = Object.entries(queue.sqs?.tags ?? {}).filter(([key]) => !TagKeys.includes(key));
      return { ...queue, sqs: { ...queue.sqs, tags: Object.fromEntries(left) } };
    });
    return {};
  },
};

export const listQueueTags: Action<{ QueueUrl: string }> = {
  access: ['read'],
  async handle(call, { QueueUrl }) {
    const Tags = (await existingQueue(call, QueueUrl)).sqs?.tags ?? {};
    return Object.keys(Tags).length > 0 ? { Tags } : {};
  },
};
