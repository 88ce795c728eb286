import { createRequire } from 'node:module';
import type library from 'sorted-btree';

/** A CommonJS module whose default export Node and bundlers import differently. `require` is the same in both. */
export const BTree = (createRequire(import.meta.url)('sorted-btree') as typeof library).default;

/** What tells a lane from the others of its priority, and gives its place among them. */
export interface LaneKey {
  readonly group: string;
  readonly hash: number;
}

/** How many jobs to ask of a lane, and how they fall into turns. */
export interface Share<L> {
  readonly lane: L;
  want: number;
  readonly weight: number;
  /** What is left of the turn that it has now. */
  readonly left: number;
}

/** FNV-1a, then mixed so that similar names land far apart. Thirty bits stay a small integer in V8. */
export function hashOf(group: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < group.length; index++) {
    hash = Math.imul(hash ^ group.charCodeAt(index), 0x01000193);
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 2;
}

export function compareLanes(a: LaneKey, b: LaneKey): number {
  return a.hash - b.hash || (a.group < b.group ? -1 : a.group > b.group ? 1 : 0);
}

/** In which lap of the ring a share's job, counted from 0, has its turn. */
export function lapOf({ left, weight }: Share<unknown>, job: number): number {
  return job < left ? 0 : 1 + Math.floor((job - left) / weight);
}

/** Groups that take turns in hash order, `weight` jobs a turn. A newcomer waits less than one lap. */
export class Ring<L extends LaneKey> {
  readonly #lanes = new BTree<LaneKey, undefined>(undefined, compareLanes);
  /** Who was served last, and how much of that turn is used. It may have left the ring since. */
  #last: LaneKey | undefined;
  #used = 0;

  get size(): number {
    return this.#lanes.size;
  }

  /** Undefined if there are more than `most`. */
  groups(most: number): string[] | undefined {
    return this.#lanes.size > most ? undefined : this.#lanes.keysArray().map((lane) => lane.group);
  }

  add(lane: L): void {
    this.#lanes.set(lane, undefined);
  }

  delete(lane: L): void {
    this.#lanes.delete(lane);
  }

  clear(): void {
    this.#lanes.clear();
  }

  find(lane: LaneKey): L | undefined {
    const found = this.#lanes.getPairOrNextHigher(lane)?.[0];
    return found?.group === lane.group ? (found as L) : undefined;
  }

  /** One turn for each lane, starting with whoever is next. */
  *lap(weightOf: (group: string) => number): Generator<Share<L>> {
    const last = this.#last;
    const unfinished = last !== undefined && this.#used < weightOf(last.group);
    const share = (lane: LaneKey, used: number): Share<L> => {
      const weight = weightOf(lane.group);
      return { lane: lane as L, want: weight - used, weight, left: weight - used };
    };

    let servedLast: LaneKey | undefined;
    for (const lane of this.#lanes.keys(last)) {
      if (lane.group !== last?.group) yield share(lane, 0);
      else if (unfinished) yield share(lane, this.#used);
      else servedLast = lane;
    }
    if (last === undefined) return;
    for (const lane of this.#lanes.keys()) {
      if (compareLanes(lane, last) >= 0) break;
      yield share(lane, 0);
    }
    if (servedLast) yield share(servedLast, 0);
  }

  /** Notes that a share's job, counted from 0, was the last one handed out. */
  served(share: Share<L>, job: number): void {
    const { lane, weight, left } = share;
    this.#last = lane;
    this.#used = job < left ? weight - left + job + 1 : ((job - left) % weight) + 1;
  }
}

/** Goes round a whole lap's shares again until they add up to `demand`. */
export function addLaps(shares: readonly Share<unknown>[], demand: number): void {
  let missing = demand;
  let lap = 0;
  for (const share of shares) {
    missing -= share.want;
    lap += share.weight;
  }
  if (missing <= 0) return;
  const laps = Math.floor(missing / lap);
  missing -= laps * lap;
  for (const share of shares) {
    const part = Math.min(missing, share.weight);
    share.want += laps * share.weight + part;
    missing -= part;
  }
}
