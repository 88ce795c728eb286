import type { QueueDefaults } from '../../../contract/index.ts';
import type { SqsSettings } from '../../queue-book.ts';
import type { Settings } from '../stored.ts';
import { isText } from '../text.ts';
import { redriveIn, sourcesIn } from './redrive.ts';
import {
  type Attributes,
  documentIn,
  flagIn,
  invalidValue,
  oneOf,
  unknownAttribute,
  wholeIn,
} from './values.ts';

/** What an attribute's value comes to. Undefined removes a setting. */
interface Effect {
  readonly defaults?: QueueDefaults;
  readonly sqs?: { readonly [Field in keyof SqsSettings]?: SqsSettings[Field] | undefined };
  readonly kept?: Attributes;
}

type Setter = (name: string, value: string) => Effect;

const KMS_KEY_LENGTH = 2048;

const FOR_ANY_QUEUE: Record<string, Setter> = {
  DelaySeconds: (name, value) => ({ sqs: { delaySeconds: wholeIn(name, value, 0, 900) } }),
  MaximumMessageSize: (name, value) => ({ sqs: { maxMessageBytes: wholeIn(name, value, 1024, 1_048_576) } }),
  MessageRetentionPeriod: (name, value) => ({
    defaults: { expiresInSeconds: wholeIn(name, value, 60, 1_209_600) },
  }),
  ReceiveMessageWaitTimeSeconds: (name, value) => ({ sqs: { waitSeconds: wholeIn(name, value, 0, 20) } }),
  VisibilityTimeout(name, value) {
    const leaseSeconds = wholeIn(name, value, 0, 43_200);
    if (leaseSeconds === 0) return { sqs: { visibleAtOnce: true } };
    return { defaults: { leaseSeconds }, sqs: { visibleAtOnce: undefined } };
  },
  RedrivePolicy(name, value) {
    const policy = redriveIn(value);
    return { sqs: { redrive: policy?.redrive }, kept: { [name]: policy?.text } };
  },
  RedriveAllowPolicy: (name, value) => ({ kept: { [name]: sourcesIn(value) && value } }),
  Policy: (name, value) => ({
    kept: { [name]: documentIn(value, (reason) => invalidValue(name, reason)) && value },
  }),
  // Each kind of encryption switches the other off.
  KmsMasterKeyId(name, value) {
    if (value.length > KMS_KEY_LENGTH || !isText(value))
      throw invalidValue(name, `It must be text of at most ${KMS_KEY_LENGTH} characters.`);
    return { kept: value === '' ? { [name]: undefined } : { [name]: value, SqsManagedSseEnabled: 'false' } };
  },
  SqsManagedSseEnabled: (name, value) => ({
    kept: flagIn(name, value) ? { [name]: 'true', KmsMasterKeyId: undefined } : { [name]: 'false' },
  }),
  KmsDataKeyReusePeriodSeconds: (name, value) => ({
    kept: { [name]: String(wholeIn(name, value, 60, 86_400)) },
  }),
};

const FOR_FIFO_QUEUES: Record<string, Setter> = {
  ...FOR_ANY_QUEUE,
  ContentBasedDeduplication: (name, value) => ({ sqs: { deduplicatesByContent: flagIn(name, value) } }),
  DeduplicationScope: (name, value) => ({
    sqs: { deduplicatesByGroup: oneOf(name, value, 'queue', 'messageGroup') === 'messageGroup' },
  }),
  FifoThroughputLimit: (name, value) => ({
    kept: { [name]: oneOf(name, value, 'perQueue', 'perMessageGroupId') },
  }),
};

/** The settings with these attributes set. It checks all that needs no other queue. */
export function withAttributes(before: Settings, isFifo: boolean, given: Attributes): Settings {
  const { FifoQueue = String(isFifo), ...attributes } = given;
  if (flagIn('FifoQueue', FifoQueue) !== isFifo)
    throw invalidValue('FifoQueue', 'Modifying queue type is not supported.');

  const setters = isFifo ? FOR_FIFO_QUEUES : FOR_ANY_QUEUE;
  const [defaults, sqs, kept] = [{ ...before.defaults }, { ...before.sqs }, { ...before.sqs?.kept }];
  for (const [name, value = ''] of Object.entries(attributes)) {
    if (!Object.hasOwn(setters, name)) throw unknownAttribute(name);
    const effect = (setters[name] as Setter)(name, value);
    Object.assign(defaults, effect.defaults);
    Object.assign(sqs, effect.sqs);
    Object.assign(kept, effect.kept);
  }

  if (given.KmsMasterKeyId && given.SqsManagedSseEnabled?.toLowerCase() === 'true')
    throw invalidValue('SqsManagedSseEnabled', 'It cannot be true together with a KmsMasterKeyId.');
  if (kept.FifoThroughputLimit === 'perMessageGroupId' && !sqs.deduplicatesByGroup)
    throw invalidValue('FifoThroughputLimit', 'perMessageGroupId needs the DeduplicationScope messageGroup.');
  return { defaults, sqs: { ...sqs, kept }, groupOrdered: before.groupOrdered };
}
