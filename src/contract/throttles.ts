import type { Static } from 'typebox';
import { DEFAULTS } from './defaults.ts';
import { choice, decimal, described, named, optional, seconds, whole } from './fields.ts';
import { LIMITS } from './limits.ts';

export const concurrency = (description: string) => whole(1, LIMITS.count, description);

export const RateLimit = named('RateLimit', 'At most `jobs` starts in any window of `perSeconds`.', {
  jobs: whole(1, LIMITS.count, 'Starts in a window. They may all go at once.'),
  perSeconds: seconds('The length of the window.', 0.001),
});
export type RateLimit = Static<typeof RateLimit>;

export const FailureRate = named('FailureRate', "A share of failures among a group's latest outcomes.", {
  threshold: decimal('The share at which the group backs off.', { exclusiveMinimum: 0, maximum: 1 }),
  window: whole(1, LIMITS.failureWindow, 'How many of the latest outcomes count.'),
});
export type FailureRate = Static<typeof FailureRate>;

export const GroupBackoff = named('GroupBackoff', 'How a group whose jobs keep failing is slowed down.', {
  strategy: optional(
    choice(['none', 'linear', 'exponential'], 'How the wait grows with failures. Default `none`.'),
  ),
  baseSeconds: optional(seconds(`The first wait. Default ${DEFAULTS.groupBackoff.baseSeconds}.`)),
  maxSeconds: optional(seconds(`The longest wait. Default ${DEFAULTS.groupBackoff.maxSeconds}.`)),
  afterFailures: optional(
    whole(
      1,
      LIMITS.count,
      `Failures in a row before the first wait. Default ${DEFAULTS.groupBackoff.afterFailures}.`,
    ),
  ),
  failureRate: optional(described(FailureRate, 'Also back off when this many recent attempts failed.')),
  suspendAfterFailures: optional(
    whole(1, LIMITS.count, 'Failures in a row after which the group waits for a reset.'),
  ),
});
export type GroupBackoff = Static<typeof GroupBackoff>;
