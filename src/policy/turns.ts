import { BTree } from './btree.ts';

/** A group's place in a ring. */
export interface Seat {
  readonly group: string;
  readonly hash: number;
}

/** How many jobs to ask of a seat, and how they fall into turns. */
export interface Share<S> {
  readonly seat: S;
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

export function compareSeats(a: Seat, b: Seat): number {
  return a.hash - b.hash || (a.group < b.group ? -1 : a.group > b.group ? 1 : 0);
}

/** In which lap of the ring a share's job, counted from 0, has its turn. */
export function lapOf({ left, weight }: Share<unknown>, job: number): number {
  return job < left ? 0 : 1 + Math.floor((job - left) / weight);
}

/** Groups that take turns in hash order, `weight` jobs a turn. A newcomer waits less than one lap. */
export class Ring<S extends Seat> {
  readonly #seats = new BTree<Seat, undefined>(undefined, compareSeats);
  /** Who was served last, and how much of that turn is used. It need not be seated any more. */
  #last: Seat | undefined;
  #used = 0;

  add(seat: S): void {
    this.#seats.set(seat, undefined);
  }

  delete(seat: S): void {
    this.#seats.delete(seat);
  }

  clear(): void {
    this.#seats.clear();
  }

  find(seat: Seat): S | undefined {
    const found = this.#seats.getPairOrNextHigher(seat)?.[0];
    return found?.group === seat.group ? (found as S) : undefined;
  }

  /** One turn for each seat, starting with whoever is next. */
  *lap(weightOf: (group: string) => number): Generator<Share<S>> {
    const last = this.#last;
    const unfinished = last !== undefined && this.#used < weightOf(last.group);
    const share = (seat: Seat, used: number): Share<S> => {
      const weight = weightOf(seat.group);
      return { seat: seat as S, want: weight - used, weight, left: weight - used };
    };

    let passed: Seat | undefined;
    for (const seat of this.#seats.keys(last)) {
      if (seat.group !== last?.group) yield share(seat, 0);
      else if (unfinished) yield share(seat, this.#used);
      else passed = seat;
    }
    if (last === undefined) return;
    for (const seat of this.#seats.keys()) {
      if (compareSeats(seat, last) >= 0) break;
      yield share(seat, 0);
    }
    if (passed) yield share(passed, 0);
  }

  /** Notes that a share's job, counted from 0, was the last one handed out. */
  served(share: Share<S>, job: number): void {
    const { seat, weight, left } = share;
    this.#last = seat;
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
