// What an answer means for its job.
import { type CompleteItem, type FailItem, RawJson, type ReleaseItem } from '../../contract/index.ts';
import type { Lease } from '../../engine/leases/batches.ts';
import { type Answer, headerOf, isSuccess } from './answer.ts';
import { asJson, textOf } from './body.ts';
import { networkFailure, statusFailure, timeoutFailure } from './failures.ts';
import { retryAfterSeconds } from './retry-after.ts';

/** The lease call that ends an attempt. */
export type Verdict =
  | { readonly call: 'complete'; readonly item: CompleteItem }
  | { readonly call: 'fail'; readonly item: FailItem }
  | { readonly call: 'release'; readonly item: ReleaseItem };

export interface Terms {
  readonly lease: Lease;
  readonly hasGroup: boolean;
  readonly url: URL;
  readonly resultBytes: number;
  /** Names the setting that bounds its time. */
  readonly timeLimit: string;
}

export function verdictOn(answer: Answer, terms: Terms): Verdict {
  const { status, cut } = answer;
  const { lease } = terms;
  if (status !== 0 && !isSuccess(status)) return refusal(answer, terms);
  // It has no body, even if its headers promise one.
  if (status === 204) return { call: 'complete', item: lease };
  // A receiver may send its status first and then die at its work, so a success counts only when it is whole.
  if (cut === 'timeout')
    return { call: 'fail', item: { ...lease, error: timeoutFailure(answer, terms.timeLimit) } };
  if (cut instanceof Error) return { call: 'fail', item: { ...lease, error: networkFailure(cut) } };
  return { call: 'complete', item: completion(answer, terms) };
}

/** The work is done, so a result that cannot be kept is no reason to do it again. */
export function withoutResult({ id, leaseToken }: Lease, why: string): CompleteItem {
  return { id, leaseToken, log: [{ level: 'warn', message: `The result was dropped: ${why}.` }] };
}

export const NO_ROOM = 'the service had no memory free for it';

function completion(answer: Answer, { lease, resultBytes }: Terms): CompleteItem {
  if (answer.body.length === 0) return lease;
  if (answer.cut === 'no room') return withoutResult(lease, NO_ROOM);
  const overLimit = `the receiver's answer is over the limit of ${resultBytes} bytes`;
  if (answer.cut) return withoutResult(lease, overLimit);
  const text = textOf(answer, resultBytes);
  if (text === undefined) {
    return withoutResult(
      lease,
      `the receiver's answer is compressed, and does not unpack to ${resultBytes} bytes or fewer`,
    );
  }
  if (text === '') return lease;
  const json = asJson(text);
  if (Buffer.byteLength(json) > resultBytes) return withoutResult(lease, overLimit);
  return { id: lease.id, leaseToken: lease.leaseToken, result: new RawJson(json) };
}

function refusal(answer: Answer, { lease, hasGroup, url }: Terms): Verdict {
  const { status } = answer;
  const mayDefer = status === 429 || status === 503;
  const delaySeconds = mayDefer ? retryAfterSeconds(headerOf(answer, 'retry-after'), Date.now()) : undefined;
  if (delaySeconds === undefined) {
    return { call: 'fail', item: { ...lease, error: statusFailure(answer, url), retryable: status !== 410 } };
  }
  const log = [
    { message: `The receiver answered ${status}, and gets a pause of ${Math.ceil(delaySeconds)} s.` },
  ];
  return { call: 'release', item: { ...lease, delaySeconds, hold: hasGroup ? 'group' : 'queue', log } };
}
