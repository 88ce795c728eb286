import { createHash } from 'node:crypto';
import type { ClaimedJob, ClaimRequest } from '../../contract/index.ts';
import { LIMITS } from '../../contract/limits.ts';
import { type Load, roomOf } from '../../policy/capacity.ts';
import type { Caller, Presence } from '../access.ts';

/** A claim on its way through its queues, and what it has got so far. */
export interface PendingClaim {
  readonly request: ClaimRequest;
  readonly presence: Presence;
  /** The news' `readsBegun` when it arrived. It is served only after a later read. */
  readsAtArrival: number;
  /** The same when its own completions had committed. That matters if a limit is full: they freed slots. */
  readsAtCompletion: number;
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

export function pendingClaim(
  caller: Caller,
  request: ClaimRequest,
  presence: Presence,
  reads: number,
): PendingClaim {
  const { capacity, maxCost, inUse = 0, claimId } = request;
  const mindsCosts = capacity !== undefined || maxCost !== undefined;
  // A job within the capacity is not oversize, so `maxCost` does not keep it out.
  const largest = Math.max(maxCost ?? LIMITS.cost, capacity ?? 0);
  return {
    request,
    presence,
    readsAtArrival: reads,
    readsAtCompletion: reads,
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

export function wantsMore(claim: PendingClaim): boolean {
  if (claim.want === 0 || claim.draining || claim.presence.gone) return false;
  return claim.load === undefined || roomOf(claim.load) > 0;
}

export function demandOf(claims: readonly PendingClaim[]): number {
  return claims.reduce((total, claim) => total + claim.want, 0);
}

/** As the 32 hex digits of a uuid. */
function claimKeyOf({ keyId }: Caller, claimId: string): string {
  return createHash('sha256').update(`${keyId}\n${claimId}`).digest('hex').slice(0, 32);
}
