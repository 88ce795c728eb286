import { BTree, compareLanes, hashOf, type LaneKey, Ring, type Share } from '../../policy/turns.ts';
import type { CostBounds } from './cost-bounds.ts';

/** The ready jobs of one group at one priority. */
export interface Lane extends LaneKey {
  readonly priority: number;
  /** No ready job is before this position, so a scan from it never walks the dead entries of past ones. */
  floor: bigint;
  costBounds: CostBounds | undefined;
}

/** Where the next job of an ordered group is. `group_head` in gates.sql explains `lineStart`. */
export interface Head {
  readonly priority: number;
  readonly lineStart: bigint;
}

/** What holds a group back: a limit, or in an ordered group a head that only one of its lanes has. */
interface Block extends LaneKey {
  /** When to look again, in the database's time, unless news comes first. */
  readonly until: number;
  readonly head: Head | undefined;
  readonly parked: Lane[];
}

export function isBehind(lane: Lane, head: Head): boolean {
  return lane.priority !== head.priority && lane.floor >= head.lineStart;
}

/** A queue's lanes that may hold ready jobs. Blocked ones are parked, so that they cost a claim nothing. */
export class Lanes {
  /** A ring outlives its lanes, to remember whose turn it is. */
  readonly #rings = new Map<number, Ring<Lane>>();
  /** The rings that have a lane, highest priority first. */
  readonly #levels = new BTree<number, Ring<Lane>>(undefined, (a, b) => b - a);
  readonly #blocks = new Map<string, Block>();
  readonly #deadlines = new BTree<Block, undefined>(
    undefined,
    (a, b) => a.until - b.until || compareLanes(a, b),
  );
  #open = 0;
  #parked = 0;

  get open(): number {
    return this.#open;
  }

  get size(): number {
    return this.#open + this.#parked;
  }

  get nextDeadline(): number {
    return this.#deadlines.minKey()?.until ?? Number.POSITIVE_INFINITY;
  }

  /** How many open lanes have this priority or a higher one. */
  openFrom(lowest: number): number {
    let lanes = 0;
    for (const [priority, ring] of this.#levels.entries()) if (priority >= lowest) lanes += ring.size;
    return lanes;
  }

  /** Undefined if there are more than `most`. */
  blockedGroups(most: number): string[] | undefined {
    return this.#blocks.size > most ? undefined : [...this.#blocks.keys()];
  }

  ringAt(priority: number): Ring<Lane> {
    let ring = this.#rings.get(priority);
    if (ring === undefined) {
      ring = new Ring();
      this.#rings.set(priority, ring);
    }
    return ring;
  }

  /** A turn for each lane, highest priority first. The lanes of blocked groups that it meets are parked. */
  *turns(weightOf: (group: string) => number, lowest = Number.NEGATIVE_INFINITY): Generator<Share<Lane>> {
    const blocked: Lane[] = [];
    try {
      for (const [priority, ring] of this.#levels.entries()) {
        if (priority < lowest) break;
        for (const share of ring.lap(weightOf)) {
          if (this.#isBlocked(share.lane)) blocked.push(share.lane);
          else yield share;
        }
      }
    } finally {
      for (const lane of blocked) this.parkIfBlocked(lane);
    }
  }

  /** Notes a ready job at this position. False if its lane is blocked. */
  arrive(priority: number, group: string, position: bigint, floorIfNew = position): boolean {
    const fresh: Lane = { group, hash: hashOf(group), priority, floor: floorIfNew, costBounds: undefined };
    const known =
      this.ringAt(priority).find(fresh) ??
      this.#blocks.get(group)?.parked.find((lane) => lane.priority === priority);
    const lane = known ?? fresh;
    if (known === undefined) this.#addToRing(fresh);
    lane.costBounds?.arrive(position);
    // It may be the head of an ordered group. One that is back for its retry has a negative position.
    if (position <= lane.floor || position < 0n) this.unpark(group);
    if (position < lane.floor) lane.floor = position;
    return !this.#isBlocked(lane);
  }

  remove(lane: Lane): void {
    const ring = this.ringAt(lane.priority);
    ring.delete(lane);
    if (ring.size === 0) this.#levels.delete(lane.priority);
    this.#open--;
  }

  /** Blocks the group of an open lane. Its other lanes are parked when they are next met. */
  park(lane: Lane, until: number, head?: Head): void {
    const { group, hash } = lane;
    this.unpark(group);
    const block = { group, hash, until, head, parked: [] };
    this.#blocks.set(group, block);
    if (Number.isFinite(until)) this.#deadlines.set(block, undefined);
    this.parkIfBlocked(lane);
  }

  parkIfBlocked(lane: Lane): void {
    if (!this.#isBlocked(lane)) return;
    this.remove(lane);
    this.#blocks.get(lane.group)?.parked.push(lane);
    this.#parked++;
  }

  /** False if the group was not blocked. */
  unpark(group: string): boolean {
    const block = this.#blocks.get(group);
    if (block === undefined) return false;
    this.#blocks.delete(group);
    if (Number.isFinite(block.until)) this.#deadlines.delete(block);
    for (const lane of block.parked) this.#addToRing(lane);
    this.#parked -= block.parked.length;
    return true;
  }

  /** Gives the number of groups whose time had come. */
  unparkDue(now: number): number {
    let groups = 0;
    for (; this.nextDeadline <= now; groups++) this.unpark((this.#deadlines.minKey() as Block).group);
    return groups;
  }

  unparkAll(): void {
    for (const group of this.#blocks.keys()) this.unpark(group);
  }

  clear(): void {
    for (const ring of this.#levels.values()) ring.clear();
    this.#levels.clear();
    this.#blocks.clear();
    this.#deadlines.clear();
    this.#open = 0;
    this.#parked = 0;
  }

  #isBlocked(lane: Lane): boolean {
    const block = this.#blocks.get(lane.group);
    return block !== undefined && (block.head === undefined || isBehind(lane, block.head));
  }

  #addToRing(lane: Lane): void {
    const ring = this.ringAt(lane.priority);
    if (ring.size === 0) this.#levels.set(lane.priority, ring);
    ring.add(lane);
    this.#open++;
  }
}
