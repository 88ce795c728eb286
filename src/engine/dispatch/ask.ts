import { createHash } from 'node:crypto';
import type { ClaimedJob, ClaimRequest } from '../../contract/index.ts';
import { LIMITS } from '../../contract/limits.ts';
import { type Load, roomOf } from '../../policy/admission.ts';
import type { Caller } from '../access.ts';
import type { Presence } from '../presence.ts';

/** A claim on its way through its queues, and what it has got so far. */
export interface Ask {
  readonly request: ClaimRequest;
  readonly presence: Presence;
  /** It must see everything committed before this mark of the news. */
  mark: number;
  /** And, where something is blocked, the slots that its own completions had freed by this one. */
  markOfSlots: number;
  readonly claimKey: string | null;
  /** Only for a claim that minds costs. */
  readonly load: Load | undefined;
  readonly jobs: ClaimedJob[];
  /** How many more jobs it takes. */
  want: number;
  bytes: number;
  /** It passed over a job that another transaction had locked. */
  contended: boolean;
  /** It is being left to drain for a costly job, and gets no other. */
  draining: boolean;
}

export function newAsk(caller: Caller, request: ClaimRequest, presence: Presence, mark: number): Ask {
  const { capacity, maxCost, inUse = 0, claimId } = request;
  const mindsCosts = capacity !== undefined || maxCost !== undefined;
  // A job within the capacity is not oversize, so `maxCost` does not keep it out.
  const largest = Math.max(maxCost ?? LIMITS.cost, capacity ?? 0);
  return {
    request,
    presence,
    mark,
    markOfSlots: mark,
    claimKey: claimId === undefined ? null : claimKeyOf(caller, claimId),
    load: mindsCosts
      ? { capacity: capacity ?? Number.POSITIVE_INFINITY, maxCost: largest, used: inUse }
      : undefined,
    jobs: [],
    want: request.maxJobs ?? 1,
    bytes: 0,
    contended: false,
    draining: false,
  };
}

export function wantsMore(ask: Ask): boolean {
  if (ask.want === 0 || ask.draining || ask.presence.gone) return false;
  return ask.load === undefined || roomOf(ask.load) > 0;
}

export function demandOf(asks: readonly Ask[]): number {
  return asks.reduce((total, ask) => total + ask.want, 0);
}

/** As the 32 hex digits of a uuid. */
function claimKeyOf({ keyId }: Caller, claimId: string): string {
  return createHash('sha256').update(`${keyId}\n${claimId}`).digest('hex').slice(0, 32);
}
