import type { ClaimedJob } from '../../contract/index.ts';
import { rawOrNull, spliced } from '../../contract/raw-json.ts';

/** The type `leasehold.leased_jobs`. */
export interface LeasedColumns {
  /** Each job's place in the order in which they were taken, from 1. */
  readonly ranks: readonly number[];
  readonly ids: readonly string[];
  readonly types: readonly (string | null)[];
  readonly costs: readonly string[];
  readonly attempts: readonly number[];
  readonly maxAttempts: readonly number[];
  readonly bytes: readonly number[];
  readonly waitedSeconds: readonly number[];
  readonly usualExpiry: string;
  readonly leaseExpiresAt: readonly (string | null)[];
  readonly timeoutAt: readonly (string | null)[];
  readonly priorities: readonly number[];
  readonly createdAt: readonly string[];
  readonly rareFields: string | null;
  readonly metadata: string;
  readonly payloads: string;
}

/** What a claim gives has the job's `revision` too, if it has one. That is no part of the API. */
export type RevisedJob = ClaimedJob & { readonly revision?: number | null };

export interface LeasedJob {
  /** Its `group` and `leaseSeconds` are set when it is known which step and which claim took it. */
  readonly job: ClaimedJob;
  readonly bytes: number;
  readonly waitedSeconds: number;
}

const NO_TAGS: string[] = [];

/** In the order in which they were taken. `tokenBytes` has 16 for each. */
export function readLeasedJobs(columns: LeasedColumns, queue: string, tokenBytes: Buffer): LeasedJob[] {
  const hex = tokenBytes.toString('hex', 0, 16 * columns.ranks.length);
  const metadata = columns.metadata.split('\x01');
  const payloads = columns.payloads.split('\x01');
  const jobs = new Array<LeasedJob>(columns.ranks.length);
  for (const [n, rank] of columns.ranks.entries()) {
    const job: ClaimedJob = {
      id: columns.ids[n] as string,
      queue,
      type: columns.types[n] ?? null,
      payload: rawOrNull(payloads[n] || null),
      group: null,
      cost: Number(columns.costs[n]),
      attempt: columns.attempts[n] as number,
      maxAttempts: columns.maxAttempts[n] as number,
      checkpoint: null,
      metadata: metadata[n] ? JSON.parse(metadata[n]) : null,
      leaseToken: uuidAt(hex, 32 * (rank - 1)),
      leaseExpiresAt: columns.leaseExpiresAt[n] ?? columns.usualExpiry,
      leaseSeconds: 0,
      timeoutAt: columns.timeoutAt[n] ?? null,
      createdAt: columns.createdAt[n],
      expiresAt: null,
      priority: columns.priorities[n],
      parentId: null,
      tags: NO_TAGS,
      steps: undefined,
    };
    jobs[rank - 1] = {
      job,
      bytes: columns.bytes[n] as number,
      waitedSeconds: columns.waitedSeconds[n] as number,
    };
  }
  if (columns.rareFields) addRareFields(jobs, columns.rareFields.split('\x01'));
  return jobs;
}

function addRareFields(jobs: readonly LeasedJob[], texts: readonly string[]): void {
  for (let at = 0; at < texts.length; at += 3) {
    const [rank, expiresAt, parentId, tags, revision] = JSON.parse(texts[at] as string);
    const [steps, checkpoint] = [stepsOf(texts[at + 1]), rawOrNull(texts[at + 2] || null)];
    Object.assign((jobs[rank - 1] as LeasedJob).job, {
      expiresAt,
      parentId,
      tags,
      revision,
      steps,
      checkpoint,
    });
  }
}

/** They stay text, like a payload. The route decides what its caller may see of them. */
export function stepsOf(text: string | null | undefined): ClaimedJob['steps'] {
  return text ? spliced(text) : undefined;
}

function uuidAt(hex: string, at: number): string {
  const part = (from: number, to: number): string => hex.slice(at + from, at + to);
  return `${part(0, 8)}-${part(8, 12)}-${part(12, 16)}-${part(16, 20)}-${part(20, 32)}`;
}
