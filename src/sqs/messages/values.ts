import { LIMITS } from '../../contract/index.ts';
import { invalidParameter } from '../errors.ts';

/** The name under which SQS consumers hold their leases, and appear among the workers. */
export const SQS_WORKER = 'SQS consumers';

export const MOST_DELAY_SECONDS = 900;

export function checkRange(
  name: string,
  value: number | undefined,
  least: number,
  most: number,
  reason = `Must be between ${least} and ${most}, if provided.`,
): void {
  if (value === undefined || (value >= least && value <= most)) return;
  throw invalidParameter(name, value, reason);
}

export const checkVisibility = (seconds: number | undefined): void =>
  checkRange('VisibilityTimeout', seconds, 0, LIMITS.leaseSeconds);

/** Of a group, a deduplication id or a receive attempt. */
export function checkToken(name: string, value: string | undefined): void {
  if (value === undefined || /^[!-~]{1,128}$/.test(value)) return;
  throw invalidParameter(
    name,
    value,
    `${name} can only include alphanumeric and punctuation characters. 1 to 128 in length.`,
  );
}
