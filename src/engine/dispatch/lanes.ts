import { BTree, compareLanes, hashOf, type LaneKey, Ring } from '../../policy/turns.ts';
import type { CostBounds } from './cost-bounds.ts';

/** The ready jobs of one group at one priority. */
export interface Lane extends LaneKey {
  readonly priority: number;
  /** No ready job is before this position, so a scan from it never walks the dead entries of past ones. */
  floor: bigint;
  /** While it is blocked: when to look again, in the database's time, unless news comes first. */
  parkedUntil: number | undefined;
  costBounds: CostBounds | undefined;
}

export interface Level {
  readonly priority: number;
  readonly ring: Ring<Lane>;
}

const byDeadline = (a: Lane, b: Lane): number =>
  (a.parkedUntil as number) - (b.parkedUntil as number) || compareLanes(a, b) || a.priority - b.priority;

/** A queue's lanes that may hold ready jobs. Blocked ones are parked, so that they cost a claim nothing. */
export class Lanes {
  /** Highest priority first. A level outlives its lanes, to remember whose turn it is. */
  readonly levels: Level[] = [];
  readonly #rings = new Map<number, Ring<Lane>>();
  readonly #parked = new Map<string, Lane[]>();
  readonly #deadlines = new BTree<Lane, undefined>(undefined, byDeadline);
  #open = 0;

  get open(): number {
    return this.#open;
  }

  get size(): number {
    return this.#open + this.#parked.size;
  }

  get nextDeadline(): number {
    return this.#deadlines.minKey()?.parkedUntil ?? Number.POSITIVE_INFINITY;
  }

  ringAt(priority: number): Ring<Lane> {
    let ring = this.#rings.get(priority);
    if (ring === undefined) {
      ring = new Ring();
      this.#rings.set(priority, ring);
      this.levels.push({ priority, ring });
      this.levels.sort((a, b) => b.priority - a.priority);
    }
    return ring;
  }

  /** Notes a ready job at this position. False if its lane is blocked. */
  arrive(priority: number, group: string, position: bigint): boolean {
    const fresh: Lane = {
      group,
      hash: hashOf(group),
      priority,
      floor: position,
      parkedUntil: undefined,
      costBounds: undefined,
    };
    const known =
      this.#parked.get(group)?.find((lane) => lane.priority === priority) ??
      this.ringAt(priority).find(fresh);
    if (known === undefined) {
      this.#addToRing(fresh);
      return true;
    }
    known.costBounds?.arrive(position);
    if (position <= known.floor) {
      known.floor = position;
      // It may be the head of an ordered group, back for its retry.
      this.unpark(group);
    }
    return known.parkedUntil === undefined;
  }

  remove(lane: Lane): void {
    this.ringAt(lane.priority).delete(lane);
    this.#open--;
  }

  park(lane: Lane, until: number): void {
    this.remove(lane);
    lane.parkedUntil = until;
    this.#parked.set(lane.group, [...(this.#parked.get(lane.group) ?? []), lane]);
    if (Number.isFinite(until)) this.#deadlines.set(lane, undefined);
  }

  /** False if the group had no lane parked. */
  unpark(group: string): boolean {
    const lanes = this.#parked.get(group);
    if (lanes === undefined) return false;
    this.#parked.delete(group);
    for (const lane of lanes) {
      if (Number.isFinite(lane.parkedUntil)) this.#deadlines.delete(lane);
      lane.parkedUntil = undefined;
      this.#addToRing(lane);
    }
    return true;
  }

  /** Gives the number of groups whose time had come. */
  unparkDue(now: number): number {
    let groups = 0;
    for (; this.nextDeadline <= now; groups++) this.unpark((this.#deadlines.minKey() as Lane).group);
    return groups;
  }

  unparkAll(): void {
    for (const group of this.#parked.keys()) this.unpark(group);
  }

  clear(): void {
    for (const { ring } of this.levels) ring.clear();
    this.#parked.clear();
    this.#deadlines.clear();
    this.#open = 0;
  }

  #addToRing(lane: Lane): void {
    this.ringAt(lane.priority).add(lane);
    this.#open++;
  }
}
