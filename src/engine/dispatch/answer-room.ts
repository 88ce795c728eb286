// A statement's jobs are in memory as soon as it answers, so room for them is set aside before it is sent.
import { LIMITS } from '../../contract/limits.ts';
import { demandOf, type PendingClaim } from './pending-claim.ts';

/** Of payloads, checkpoints and metadata in one answer. The rest is room for each job's other fields. */
export const BYTES_ALLOWED = LIMITS.answerBytes - LIMITS.jobsPerClaim * 4096;

/** What one statement may lease. It asks for little until its jobs prove large, so that many can run at once. */
const LEAST_BYTES = 65_536;
const MOST_BYTES = 8 * LIMITS.payloadBytes;
/** A payload, a checkpoint and metadata. Only a statement with this much room may lease one job of any size. */
const LARGE_JOB = 2 * LIMITS.payloadBytes + LIMITS.metadataBytes;

/** The bytes of jobs in an answer, and what it may come to. */
export interface ByteLimits {
  /** What the fullest answer holds already. With 0, the first job may be of any size. */
  readonly bytesHeld: number;
  readonly bytesAllowed: number;
}

/**
 * Before a statement. Any of the claims may get its jobs, so room for them all is set aside with each API key, by
 * the first of its claims that can. The claims of a key that has none want no more until they have waited for some.
 */
export function setRoomAside(claims: readonly PendingClaim[], bytesPerJob: number): void {
  const expected = LEAST_BYTES + Math.ceil(2 * bytesPerJob * demandOf(claims));
  const wanted = claims.some((claim) => claim.wasCut) ? MOST_BYTES : Math.min(expected, MOST_BYTES);
  const spareByKey = new Map<string, number>();
  for (const claim of claims) {
    const least = leastFor(claim);
    const shared = spareByKey.get(claim.caller.keyId) ?? 0;
    claim.spareBytes = shared >= least ? shared : claim.room.take(claim.bytes + wanted) - claim.bytes;
    claim.outOfRoom = claim.spareBytes < least;
    if (!claim.outOfRoom) spareByKey.set(claim.caller.keyId, claim.spareBytes);
  }
}

/** After it. The first claim of each key goes last, so that nothing is given back before the jobs are counted. */
export function giveRoomBack(claims: readonly PendingClaim[]): void {
  for (const claim of [...claims].reverse()) claim.room.keep(claim.bytes);
}

export async function waitForRoom(claim: PendingClaim): Promise<void> {
  await claim.room.waitFor(leastFor(claim), claim.wasCut ? MOST_BYTES : LEAST_BYTES);
  claim.outOfRoom = false;
}

function leastFor(claim: PendingClaim): number {
  return claim.wasCut ? LARGE_JOB : LEAST_BYTES;
}

/** For one of so many statements that run side by side. */
export function byteLimits(claims: readonly PendingClaim[], statements: number): ByteLimits {
  const spare = Math.floor(Math.min(...claims.map((claim) => claim.spareBytes)) / statements);
  const bytesHeld = Math.max(spare < LARGE_JOB ? 1 : 0, ...claims.map((claim) => claim.bytes));
  return { bytesHeld, bytesAllowed: Math.min(BYTES_ALLOWED, bytesHeld + spare) };
}

/** After a statement that left a job for lack of bytes. The claims go on with more room, unless that cannot help. */
export function noteCut(claims: readonly PendingClaim[], limits: ByteLimits, leased: number): void {
  const { bytesHeld, bytesAllowed } = limits;
  const full = bytesAllowed === BYTES_ALLOWED || (leased === 0 && bytesAllowed - bytesHeld >= LARGE_JOB);
  for (const claim of claims) {
    claim.wasCut = true;
    if (full && claim.bytes > 0) claim.want = 0;
  }
}
