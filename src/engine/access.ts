import { type Column, type SQL, sql } from 'drizzle-orm';

/** Who is calling, as far as the engine needs to know. */
export interface Caller {
  /** Tells API keys apart, so that one key cannot repeat another's claim. */
  readonly keyId: string;
  /**
   * Matches the queues that the caller may reach, or null for all. The pattern means the same to
   * JavaScript and to PostgreSQL's `~`, so that a statement can check it without another query.
   */
  readonly reach: string | null;
  /** Without it, a worker's children stay in their parent's queue. */
  readonly mayProduce: boolean;
}

/** The service itself, and callers of a service that has no keys. */
export const UNRESTRICTED: Caller = { keyId: '', reach: null, mayProduce: true };

/** The service as the worker of queues that have `push`. */
export const PUSHER: Caller = { ...UNRESTRICTED, keyId: 'push' };

/** The reach of a key's `queues`: names, or prefixes that end in `*`. */
export function reachOf(queues: readonly string[] | null): string | null {
  if (queues === null) return null;
  const patterns = queues.map((queue) => queue.replaceAll('.', '[.]').replace(/\*$/, '.*'));
  return `^(${patterns.join('|')})$`;
}

export function reaches(caller: Caller, queue: string): boolean {
  return caller.reach === null || new RegExp(caller.reach).test(queue);
}

/** The same as a condition on a column. Undefined, which Drizzle leaves out, for a caller who reaches all. */
export function withinReach({ reach }: Caller, queue: Column): SQL | undefined {
  return reach === null ? undefined : sql`${queue} ~ ${reach}`;
}

/** Whether the caller of a waiting request is still there. Cheaper than an AbortSignal per request. */
export interface Presence {
  readonly gone: boolean;
  /** Sets the one listener for the caller's hanging up, in place of any earlier one. */
  onGone(listener: () => void): void;
}

export const ALWAYS_PRESENT: Presence = { gone: false, onGone: () => {} };
