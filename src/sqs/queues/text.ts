import type { Change } from '../../engine/audit/record.ts';
import { forbiddenCharacter } from '../messages/text.ts';
import { nameIn } from '../queue-book.ts';

/** It can be sent as XML, and so be stored too. */
export const isText = (text: string): boolean => forbiddenCharacter(text) === undefined;

/** The queue in an ARN of any partition, region and account. Undefined if it is no queue's ARN. */
export const nameInArn = (arn: unknown): string | undefined =>
  typeof arn === 'string'
    ? /^arn:[\w-]{1,32}:sqs:[\w-]{0,64}:[\w-]{0,64}:([\w-][\w.:-]{0,127})$/.exec(arn)?.[1]
    : undefined;

const storable = (text: string): string => text.slice(0, 1024).replace(/\p{Surrogate}/u, '');

/** For the audit log, which is written before the input is checked. So it may be of any size. */
export function changeTo(queueUrl: string, detail: object = {}): Change {
  return { target: storable(nameIn(queueUrl)), detail: abridged(detail) as object };
}

function abridged(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, 50).map(abridged);
  const entries = Object.entries(value).slice(0, 50);
  return Object.fromEntries(entries.map(([name, member]) => [storable(name), abridged(member)]));
}
