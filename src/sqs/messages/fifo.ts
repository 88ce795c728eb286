// An ordered group gives a claim one job. A FIFO receive goes on to take those behind it.
import { randomBytes } from 'node:crypto';
import { type ClaimedJob, type ClaimRequest, LIMITS, Problem } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { withShare } from '../../db/shares.ts';
import { claim } from '../../engine/dispatch/claim.ts';
import { type LeasedColumns, readLeasedJobs } from '../../engine/dispatch/leased-jobs.ts';
import { returnJobs } from '../../engine/leases/release.ts';
import type { Room } from '../../engine/room.ts';
import type { SqsCall } from '../call.ts';

const leaseFollowers = sqlFunction('lease_followers').as<{ groups: string[]; jobs: LeasedColumns | null }>();

const FOLLOWERS_BYTES = 4 * LIMITS.payloadBytes;

/** As many as it can of one group, and then of others. Each group's jobs are in their order. */
export async function claimInOrder(
  call: SqsCall,
  request: ClaimRequest & { maxJobs: number },
): Promise<ClaimedJob[]> {
  const { engine, caller, presence } = call;
  const room = new GrowingRoom(call.room);
  const { jobs } = await claim(engine, caller, { ...request, maxJobs: 1 }, presence, room);
  const wanted = (): number => request.maxJobs - jobs.length;
  const follow = async (heads: ClaimedJob[]): Promise<void> => {
    if (heads.length > 0 && wanted() > 0)
      jobs.push(...(await followersOf(call, heads, wanted(), room.next())));
  };
  if (jobs.length === 0) return jobs;

  try {
    await follow([...jobs]);
    if (wanted() > 0) {
      const claimId = request.claimId && `${request.claimId} others`;
      const rest = { ...request, maxJobs: wanted(), waitSeconds: 0, claimId };
      const others = await claim(engine, caller, rest, presence, room.next());
      jobs.push(...others.jobs);
      await follow(others.jobs);
    }
  } catch {
    // What it has is leased, whatever happened after, and the next receive meets the same trouble.
  }
  if (!presence.gone) return jobs;
  await returnJobs(engine, jobs);
  return [];
}

async function followersOf(
  { engine }: SqsCall,
  heads: ClaimedJob[],
  most: number,
  room: Room,
): Promise<ClaimedJob[]> {
  const { queue } = heads[0] as ClaimedJob;
  const tokenBytes = randomBytes(16 * most);
  const { groups, jobs } = await leaseFollowers(withShare(engine.db, 'claims', [queue]), {
    queue,
    heads: heads.map((head) => head.id),
    tokens: heads.map((head) => head.leaseToken),
    most,
    mostBytes: room.take(FOLLOWERS_BYTES),
    tokenBytes,
  });
  const leased = jobs ? readLeasedJobs(jobs, queue, tokenBytes) : [];
  room.keep(leased.reduce((sum, { bytes }) => sum + bytes, 0));
  return leased.map(({ job, waitedSeconds }, index) => {
    engine.events.emit('started', queue, waitedSeconds);
    return { ...job, group: groups[index] ?? null, leaseSeconds: heads[0]?.leaseSeconds ?? 0 };
  });
}

/** One answer's room, for several statements in a row. Each sees only what is beyond that of the ones before. */
class GrowingRoom implements Room {
  readonly #room: Room;
  #before = 0;
  #kept = 0;

  constructor(room: Room) {
    this.#room = room;
  }

  next(): Room {
    this.#before += this.#kept;
    this.#kept = 0;
    return this;
  }

  take(most: number): number {
    return Math.max(0, this.#room.take(this.#before + most) - this.#before);
  }

  async waitFor(least: number, most?: number): Promise<number> {
    if (this.#before > 0) throw new Problem('unavailable', 'The answer is full.');
    return this.#room.waitFor(least, most);
  }

  keep(bytes: number): void {
    this.#kept = bytes;
    this.#room.keep(this.#before + bytes);
  }
}
