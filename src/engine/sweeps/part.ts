import { DatabaseError } from '../../db/database.ts';

/** Going through everything again may take this share of the time, or the second while an item is known to wait. */
const FULL_LAP_SHARE = { usually: 0.01, blocked: 0.1 };
const LONGEST_BETWEEN_FULL_LAPS_MS = 60_000;
/** An owner is split off when it has this share of a step's items, and more are waiting. */
const CROWDING_SHARE = 0.05;
const MOST_GROUPS_APART = 100;
/** After this many failures in a row, a part tries once for each pause of its loop. */
const MOST_QUICK_TRIES = 10;
/** A part with nothing to do but try again gets a turn this often, while others are busy. */
const IDLE_TURN_MS = 250;

/** The arguments of every function that finds a sweep's items. See page.sql. */
export interface PageQuery {
  readonly limit: number;
  readonly except: string[];
  readonly queue: string | undefined;
  readonly group: string | undefined;
  readonly since: string | undefined;
  readonly after: string | undefined;
}

/** The type `leasehold.sweep_page`. */
export interface Page {
  readonly mark: string;
  readonly ids: readonly string[] | null;
  readonly owners: readonly (string | null)[] | null;
  readonly places: readonly string[] | null;
  readonly unfinished: boolean;
}

export interface Work {
  readonly name: string;
  /** The most items in a step. */
  readonly batch: number;
  find(query: PageQuery): Promise<Page>;
  /**
   * Does the first of these items, at least one, or fails and does none. It checks that each is still due, and waits
   * only briefly for a lock. `more` says that it made new items.
   */
  act(ids: string[]): Promise<{ handled: number; more?: boolean }>;
}

/** One way through the index, which may take several steps. */
interface Lap {
  /** The mark of an earlier lap, to leave out what that saw. A full lap has none. */
  readonly since: string | undefined;
  /** The time, or the snapshot, at which this one began. */
  mark?: string;
  after?: string;
  searchMs: number;
}

type PassedOver = (id: string, error: unknown) => void;

/** All of a sweep's items, or those of one queue, or of one of its groups; less the parts split off from it. */
export class Part {
  readonly #work: Work;
  readonly #passedOver: PassedOver;
  readonly #scope: readonly [queue?: string, group?: string];
  /** Whoever is next comes first. */
  readonly #parts = new Map<string, Part>();
  #lap: Lap | undefined;
  #lastMark: string | undefined;
  #nextFullLapAt = 0;
  #size: number;
  #failures = 0;
  /** It has passed over an item since its last full lap began. */
  #blocked = false;
  #caughtUp = false;
  #steppedAt = 0;

  constructor(work: Work, passedOver: PassedOver, scope: readonly [queue?: string, group?: string] = []) {
    this.#work = work;
    this.#passedOver = passedOver;
    this.#scope = scope;
    this.#size = work.batch;
  }

  /** A step of its own, and a pass of the next part that it has split off. True if more is waiting. */
  async pass(): Promise<boolean> {
    const found = await this.step();
    // On its way past the others' backlogs, the main part does not stop: whoever is behind those comes first.
    if (!found && this.#lap && this.#scope.length === 0) return true;

    const parts = [...this.#parts];
    const restedSince = performance.now() - IDLE_TURN_MS;
    const next = parts.find(([, part]) => part.#isBusy || part.#steppedAt < restedSince) ?? parts[0];
    if (next === undefined) return this.#isBusy;
    const [owner, part] = next;
    this.#parts.delete(owner);
    this.#parts.set(owner, part);
    await part.pass();
    if (!part.#caughtUp || part.#blocked || part.#parts.size > 0) return this.#isBusy;
    this.#parts.delete(owner);
    return true;
  }

  /** False if it found nothing to do. */
  async step(): Promise<boolean> {
    const isFirst = this.#lap === undefined;
    const lap = this.#lap ?? this.#beginLap();
    const wholeBatch = this.#size === this.#work.batch;
    const page = await this.#find(lap);
    const [places, owners] = [page.places ?? [], (page.owners ?? []).filter((owner) => owner !== null)];
    const ids = (page.ids ?? []).slice(0, owners.length);
    this.#caughtUp = false;

    let done: { handled: number; more?: boolean } = { handled: 0 };
    try {
      if (ids.length > 0) done = await this.#work.act(ids);
    } catch (error) {
      if (error instanceof DatabaseError && error.unavailable) throw error;
      this.#failures++;
      this.#size = Math.max(1, ids.length >> 2);
      if (owners.every((owner) => owner === owners[0]) && this.#splitOff(owners[0] as string)) return true;
      if (ids.length > 1) return true;
      lap.after = places[0];
      this.#blocked = true;
      this.#passedOver(ids[0] as string, error);
      return true;
    }

    const { handled, more = false } = done;
    if (handled > 0) {
      this.#failures = 0;
      this.#size = Math.min(2 * this.#size, this.#work.batch);
    }
    if (handled < ids.length || page.unfinished) {
      lap.after = handled < ids.length ? places[handled - 1] : places.at(-1);
      // A page that was kept small after a failure, or that ended with its window, was not crowded.
      const crowded = handled < ids.length || (wholeBatch && handled === places.length);
      const crowder = crowded ? crowderOf(owners.slice(0, handled)) : undefined;
      if (crowder !== undefined) this.#splitOff(crowder);
    } else {
      this.#endLap(lap);
      // After a longer lap, more may have become due behind its bookmark.
      this.#caughtUp = (isFirst || this.#blocked) && !more;
    }
    return handled > 0;
  }

  get #isBusy(): boolean {
    if (!this.#caughtUp && this.#failures < MOST_QUICK_TRIES) return true;
    return [...this.#parts.values()].some((part) => part.#isBusy);
  }

  async #find(lap: Lap): Promise<Page> {
    const [queue, group] = this.#scope;
    const { since, after } = lap;
    const except = [...this.#parts.keys()];
    this.#steppedAt = performance.now();
    const page = await this.#work.find({ limit: this.#size, except, queue, group, since, after });
    lap.searchMs += performance.now() - this.#steppedAt;
    lap.mark ??= page.mark;
    return page;
  }

  /**
   * Behind an old snapshot, dead index entries pile up before the last lap, so a lap starts from there. But an item
   * may have been locked when its turn came, so a full lap is made as often as that is cheap.
   */
  #beginLap(): Lap {
    const full = performance.now() >= this.#nextFullLapAt;
    if (full) this.#blocked = false;
    this.#lap = { since: full ? undefined : this.#lastMark, searchMs: 0 };
    return this.#lap;
  }

  #endLap({ since, mark, searchMs }: Lap): void {
    this.#lap = undefined;
    this.#lastMark = mark;
    if (since !== undefined) return;
    const share = FULL_LAP_SHARE[this.#blocked ? 'blocked' : 'usually'];
    this.#nextFullLapAt = performance.now() + Math.min(searchMs / share, LONGEST_BETWEEN_FULL_LAPS_MS);
  }

  /** The new part takes up the lap where this one is. False if this one cannot be split further. */
  #splitOff(owner: string): boolean {
    const [queue, group] = this.#scope;
    if (group !== undefined || (queue !== undefined && this.#parts.size >= MOST_GROUPS_APART)) return false;
    const part = new Part(this.#work, this.#passedOver, queue === undefined ? [owner] : [queue, owner]);
    part.#lap = { ...(this.#lap as Lap) };
    part.#size = this.#size;
    this.#parts.set(owner, part);
    this.#size = this.#work.batch;
    this.#failures = 0;
    return true;
  }
}

function crowderOf(owners: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const owner of owners) counts.set(owner, (counts.get(owner) ?? 0) + 1);
  const [owner, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count >= owners.length * CROWDING_SHARE ? owner : undefined;
}
