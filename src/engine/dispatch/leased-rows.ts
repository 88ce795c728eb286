import type { ClaimedJob } from '../../contract/index.ts';
import { rawOrNull } from '../../contract/raw-json.ts';
import { toRfc3339 } from '../../db/values.ts';

const FIELDS = 13;

/** A job as `leasehold.lease_jobs` gives it. Of a text, empty means none. */
export interface LeasedRow {
  /** Its place in the order in which the jobs were taken, from 1. */
  readonly rank: number;
  readonly id: string;
  readonly cost: number;
  readonly attempt: number;
  readonly maxAttempts: number;
  readonly bytes: number;
  readonly waited: number;
  readonly leaseExpiresAt: string;
  readonly timeoutAt: string;
  /** These four are JSON, which cannot contain the separator. */
  readonly type: string;
  readonly checkpoint: string;
  readonly metadata: string;
  readonly payload: string;
  readonly leaseToken: string;
}

/** By rank. `random` has the 16 bytes of each rank's token. */
export function readRows(text: string | null, random: Buffer): LeasedRow[] {
  const fields = text?.split('\x01') ?? [];
  const rows = new Array<LeasedRow>(fields.length / FIELDS);
  const hex = random.toString('hex', 0, 16 * rows.length);
  let at = 0;
  const next = (): string => fields[at++] as string;
  while (at < fields.length) {
    const rank = Number(next());
    rows[rank - 1] = {
      rank,
      id: next(),
      cost: Number(next()),
      attempt: Number(next()),
      maxAttempts: Number(next()),
      bytes: Number(next()),
      waited: Number(next()),
      leaseExpiresAt: next(),
      timeoutAt: next(),
      type: next(),
      checkpoint: next(),
      metadata: next(),
      payload: next(),
      leaseToken: uuidAt(hex, 32 * (rank - 1)),
    };
  }
  return rows;
}

function uuidAt(hex: string, at: number): string {
  const part = (from: number, to: number): string => hex.slice(at + from, at + to);
  return `${part(0, 8)}-${part(8, 12)}-${part(12, 16)}-${part(16, 20)}-${part(20, 32)}`;
}

export function claimedJob(row: LeasedRow, queue: string, group: string, leaseSeconds: number): ClaimedJob {
  return {
    id: row.id,
    queue,
    type: row.type === '' ? null : JSON.parse(row.type),
    payload: rawOrNull(row.payload || null),
    group: group || null,
    cost: row.cost,
    attempt: row.attempt,
    maxAttempts: row.maxAttempts,
    checkpoint: rawOrNull(row.checkpoint || null),
    metadata: row.metadata === '' ? null : JSON.parse(row.metadata),
    leaseToken: row.leaseToken,
    leaseExpiresAt: toRfc3339(row.leaseExpiresAt),
    leaseSeconds,
    timeoutAt: row.timeoutAt === '' ? null : toRfc3339(row.timeoutAt),
  };
}
