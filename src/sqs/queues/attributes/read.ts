import { isDeepStrictEqual } from 'node:util';
import { DEFAULTS } from '../../../contract/index.ts';
import type { Settings } from '../stored.ts';
import type { Attributes } from './values.ts';

/** What a queue reports whose jobs never expire. Tools expect a number that SQS would accept. */
const LONGEST_RETENTION = 1_209_600;

/** Every attribute that can be set, with its default if it has one. */
export function attributesOf({ sqs: stored, defaults }: Settings, isFifo: boolean): Attributes {
  const { kept = {}, ...sqs } = stored ?? {};
  const ifFifo = (value: unknown): string | undefined => (isFifo ? String(value) : undefined);
  return {
    VisibilityTimeout: String(
      sqs.visibleAtOnce ? 0 : Math.ceil(defaults.leaseSeconds ?? DEFAULTS.leaseSeconds),
    ),
    MaximumMessageSize: String(sqs.maxMessageBytes ?? 1_048_576),
    MessageRetentionPeriod: String(Math.ceil(defaults.expiresInSeconds ?? LONGEST_RETENTION)),
    DelaySeconds: String(sqs.delaySeconds ?? 0),
    ReceiveMessageWaitTimeSeconds: String(sqs.waitSeconds ?? 0),
    Policy: kept.Policy,
    RedrivePolicy: kept.RedrivePolicy,
    RedriveAllowPolicy: kept.RedriveAllowPolicy,
    KmsMasterKeyId: kept.KmsMasterKeyId,
    KmsDataKeyReusePeriodSeconds: kept.KmsDataKeyReusePeriodSeconds ?? (kept.KmsMasterKeyId && '300'),
    SqsManagedSseEnabled: kept.SqsManagedSseEnabled ?? 'true',
    FifoQueue: ifFifo(true),
    ContentBasedDeduplication: ifFifo(sqs.deduplicatesByContent ?? false),
    DeduplicationScope: ifFifo(sqs.deduplicatesByGroup ? 'messageGroup' : 'queue'),
    FifoThroughputLimit: ifFifo(kept.FifoThroughputLimit ?? 'perQueue'),
  };
}

/** Those of the attributes that mean something else in the two. How a policy is spelt does not count. */
export function differing(
  names: readonly string[],
  isFifo: boolean,
  one: Settings,
  other: Settings,
): string[] {
  function meaning(settings: Settings, name: string): unknown {
    if (name === 'RedrivePolicy') return settings.sqs?.redrive;
    const value = attributesOf(settings, isFifo)[name];
    return value && name.endsWith('Policy') ? JSON.parse(value) : value;
  }
  return names.filter((name) => !isDeepStrictEqual(meaning(one, name), meaning(other, name)));
}
