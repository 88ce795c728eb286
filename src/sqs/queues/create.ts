import { LIMITS, Problem } from '../../contract/index.ts';
import { withAudit } from '../../engine/audit/record.ts';
import { type Action, type SqsCall, urlOf } from '../call.ts';
import { SqsError } from '../errors.ts';
import { reachedName } from '../queue-book.ts';
import { withAttributes } from './attributes/apply.ts';
import { differing } from './attributes/read.ts';
import { checkDeadLetterQueue } from './attributes/redrive.ts';
import { type Attributes, flagIn, tidied } from './attributes/values.ts';
import { readQueue, type Settings, type StoredQueue, untilWritten, writeSettings } from './stored.ts';
import { type Tags, withTags } from './tags.ts';
import { workOn } from './tasks/run.ts';
import { changeTo } from './text.ts';

interface Input {
  readonly QueueName: string;
  readonly Attributes?: Attributes;
  readonly tags?: Tags;
}

const SQS_DEFAULTS = { leaseSeconds: 30, expiresInSeconds: 345_600, maxAttempts: LIMITS.maxAttempts };

/** Consumers call it as they start, so any key may, and only a call that changes something is audited. */
export const createQueue: Action<Input> = {
  access: 'any key',
  async handle(call, { QueueName: name, Attributes, tags = {} }) {
    const attributes = tidied(Attributes);
    const isFifo = flagIn('FifoQueue', attributes.FifoQueue ?? 'false');
    checkName(name, isFifo);
    reachedName(call.caller, name);

    await untilWritten(async () => {
      const queue = await afterDeletion(call, name);
      const isAdmin = call.key.scopes.includes('admin');
      const wanted = withTags(name, withAttributes(startOf(queue, isFifo), isFifo, attributes), tags);
      const differences = queue.present ? differing(Object.keys(attributes), isFifo, queue, wanted) : [];
      const conflict = differences.find((attribute) => isSettled(queue, attribute));
      if (conflict) {
        const message = `A queue already exists with the same name and a different value for attribute ${conflict}`;
        throw new SqsError('QueueNameExists', message);
      }
      if (queue.sqs !== null) return true;
      if (!isAdmin && queue.present && !isFifo && differences.length === 0) return true;
      if (!isAdmin) throw new SqsError('AccessDenied', 'Creating or changing a queue needs the scope admin.');

      await checkDeadLetterQueue(call, { name, sqs: wanted.sqs }, attributes.RedrivePolicy);
      return create(call, queue, wanted, { attributes, tagKeys: Object.keys(tags) });
    });
    return { QueueUrl: urlOf(call, name) };
  },
};

function checkName(name: string, isFifo: boolean): void {
  if (name.length <= 80 && (isFifo ? /^[\w-]+\.fifo$/ : /^[\w-]+$/).test(name)) return;
  throw new SqsError(
    'InvalidParameterValue',
    isFifo
      ? 'The name of a FIFO queue can only include alphanumeric characters, hyphens, or underscores, must end with .fifo suffix and be 1 to 80 in length'
      : 'Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length',
  );
}

/** Reads the queue once no message of an earlier one is left, which the new one's consumers would get. */
async function afterDeletion({ engine }: SqsCall, name: string): Promise<StoredQueue> {
  const found = await readQueue(engine, name);
  if (found.deletion === null) return found;
  await workOn(engine, found.deletion);
  const queue = await readQueue(engine, name);
  if (queue.deletion === null) return queue;
  const message = `The messages of an earlier queue named ${name} are still being deleted. Try again shortly.`;
  throw new SqsError('QueueDeletedRecently', message);
}

/** A queue that the native API has made is taken over with all its settings. */
function startOf(queue: StoredQueue, isFifo: boolean): Settings {
  if (queue.sqs !== null) return queue;
  const defaults = Object.keys(queue.defaults).length > 0 ? queue.defaults : SQS_DEFAULTS;
  return { sqs: {}, defaults, groupOrdered: queue.groupOrdered || isFifo };
}

/** Of a native queue's attributes, only those that have a native setting can have been chosen. */
function isSettled({ sqs, defaults }: StoredQueue, attribute: string): boolean {
  if (attribute === 'VisibilityTimeout' && defaults.leaseSeconds !== undefined) return true;
  if (attribute === 'MessageRetentionPeriod' && defaults.expiresInSeconds !== undefined) return true;
  return sqs !== null;
}

/** False if another call came first, which leaves no entry in the audit log. */
async function create(call: SqsCall, queue: StoredQueue, wanted: Settings, detail: object): Promise<boolean> {
  const overtaken = new Problem('invalid_state', 'Another call has changed the queue.');
  async function run(): Promise<boolean> {
    if (await writeSettings(call, queue, wanted)) return true;
    throw overtaken;
  }
  const change = { action: 'sqs:CreateQueue', ...changeTo(queue.name, detail), run };
  return withAudit(call.engine, call.key, change).catch((error: unknown) => {
    if (error !== overtaken) throw error;
    return false;
  });
}
