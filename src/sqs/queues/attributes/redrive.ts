import type { SqsRedrive } from '../../../contract/index.ts';
import type { SqsCall } from '../../call.ts';
import { invalidParameter, type SqsError } from '../../errors.ts';
import { reachedName } from '../../queue-book.ts';
import { isFifo, readQueue, type StoredQueue } from '../stored.ts';
import { nameInArn } from '../text.ts';
import { documentIn, type JsonObject } from './values.ts';

const MOST_RECEIVES = 1000;
const USUAL_RECEIVES = 10;
const MOST_SOURCES = 10;

type Refuse = (reason: string) => SqsError;

const refusing =
  (name: string, value: string): Refuse =>
  (reason) =>
    invalidParameter(name, value, reason);

function checkFields(policy: JsonObject, fields: readonly string[], refuse: Refuse): void {
  if (Object.keys(policy).every((field) => fields.includes(field))) return;
  throw refuse(`Only ${fields.join(' and ')} are supported.`);
}

/** A RedrivePolicy as the engine reads it, and the text that it reads back as. Undefined for an empty one. */
export function redriveIn(value: string): { redrive: SqsRedrive; text: string } | undefined {
  const refuse = refusing('RedrivePolicy', value);
  const policy = documentIn(value, refuse);
  if (!policy) return undefined;
  checkFields(policy, ['deadLetterTargetArn', 'maxReceiveCount'], refuse);
  const { deadLetterTargetArn, maxReceiveCount: given = USUAL_RECEIVES } = policy;
  if (deadLetterTargetArn === undefined)
    throw refuse('Redrive policy does not contain mandatory attribute: deadLetterTargetArn.');
  const queue = nameInArn(deadLetterTargetArn);
  if (queue === undefined) throw refuse('Invalid value for deadLetterTargetArn.');

  // The console and many templates give the number as a string.
  const maxReceiveCount = typeof given !== 'object' && /^\d+$/.test(String(given)) ? Number(given) : 0;
  if (maxReceiveCount < 1 || maxReceiveCount > MOST_RECEIVES)
    throw refuse(`Invalid value for maxReceiveCount. Valid values are from 1 to ${MOST_RECEIVES}.`);
  const isPlain = policy.maxReceiveCount === maxReceiveCount;
  return {
    redrive: { queue, maxReceiveCount },
    text: isPlain ? value : JSON.stringify({ deadLetterTargetArn, maxReceiveCount }),
  };
}

/** The queues that a RedriveAllowPolicy lets in, or `all`. Undefined for an empty one. */
export function sourcesIn(value: string): string[] | 'all' | undefined {
  const refuse = refusing('RedriveAllowPolicy', value);
  const policy = documentIn(value, refuse);
  if (!policy) return undefined;
  checkFields(policy, ['redrivePermission', 'sourceQueueArns'], refuse);
  const { redrivePermission: permission = 'allowAll', sourceQueueArns: arns = [] } = policy;
  if (permission !== 'allowAll' && permission !== 'denyAll' && permission !== 'byQueue')
    throw refuse('redrivePermission must be allowAll, denyAll or byQueue.');
  const names = Array.isArray(arns) ? arns.map(nameInArn) : [undefined];
  if (!names.every((name) => name !== undefined))
    throw refuse('sourceQueueArns must be a list of ARNs of queues.');
  if (permission !== 'byQueue' && names.length > 0) throw refuse('sourceQueueArns goes only with byQueue.');
  if (permission === 'byQueue' && (names.length === 0 || names.length > MOST_SOURCES))
    throw refuse(`byQueue needs from 1 to ${MOST_SOURCES} sourceQueueArns.`);
  return permission === 'allowAll' ? 'all' : names;
}

/** Whether the queue that a RedrivePolicy names can take this one's dead letters. */
export async function checkDeadLetterQueue(
  { engine, caller }: SqsCall,
  source: Pick<StoredQueue, 'name' | 'sqs'>,
  policy = '',
): Promise<void> {
  const name = redriveIn(policy)?.redrive.queue;
  if (name === undefined) return;
  const refuse = refusing('RedrivePolicy', policy);
  if (name === source.name) throw refuse('A queue cannot be its own dead-letter queue.');
  const target = await readQueue(engine, reachedName(caller, name));
  if (!target.present) throw refuse('Dead letter target does not exist.');
  if (isFifo(target) !== isFifo(source))
    throw refuse('Dead-letter queue must be same type of queue as the source.');
  const allowed = sourcesIn(target.sqs?.kept?.RedriveAllowPolicy ?? '') ?? 'all';
  if (allowed !== 'all' && !allowed.includes(source.name))
    throw refuse(`The RedriveAllowPolicy of ${name} does not let this queue use it.`);
}
