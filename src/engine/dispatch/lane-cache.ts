import { and, eq, inArray, isNotNull } from 'drizzle-orm';
import { DEFAULTS } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { groups } from '../../db/tables/queues.ts';
import { Lanes } from './lanes.ts';
import type { Arrival, News } from './news.ts';
import type { Step } from './plan.ts';

const loadLanes = sqlFunction('load_lanes').as<Arrival[]>();
const LANES_PER_PAGE = 10_000;
const MOST_STALE_WEIGHTS = 1000;
const FOR_EVER = Number.POSITIVE_INFINITY;

/** What a statement found out about a queue's limits and a plan's lanes. Times are in milliseconds. */
export interface Findings {
  /** How many jobs the queue's limits allowed, if it has any. When 0, there is only `until` besides. */
  readonly room: number | null;
  readonly until: number | null;
  /** The rest have an item for each step. A null floor is an empty lane. */
  readonly floors: readonly (string | null)[] | null;
  /** What the step's group may start, and if nothing, until when. */
  readonly rooms: readonly (number | null)[] | null;
  readonly untils: readonly (number | null)[] | null;
  /** In an ordered group, the position of the one job that may start. */
  readonly heads: readonly (string | null)[] | null;
}

/**
 * An instance's picture of one queue. It may hold a lane that is empty, but never lacks one that is not.
 * That rests on one rule: news is applied only between statements, so an arrival that a statement could not
 * see always comes after that statement's findings.
 */
export class LaneCache {
  readonly queue: string;
  readonly lanes = new Lanes();
  /** No running job of the queue has a lower slot. */
  slotFloor = '0';
  /** Rises whenever a claim that found nothing might now find something. */
  version = 0;
  /** Roughly how many jobs have become claimable since waiting claims were last woken. */
  expected = 0;
  loadedAt = 0;
  loadMs = 0;
  readonly #weights = new Map<string, number>();
  #staleWeights: Set<string> | 'all' = 'all';
  #inbox: News[] = [];
  #loaded = false;
  #closedUntil: number | undefined;

  constructor(queue: string) {
    this.queue = queue;
  }

  get mayHaveJobs(): boolean {
    return !this.#loaded || (this.#closedUntil === undefined && this.lanes.open > 0);
  }

  get hasBlocked(): boolean {
    return this.#closedUntil !== undefined || this.lanes.size > this.lanes.open;
  }

  /** Only a queue with limits gives out slots. */
  get isOnePlainLane(): boolean {
    return this.lanes.open === 1 && this.slotFloor === '0';
  }

  get nextDeadline(): number {
    return this.#closedUntil ?? this.lanes.nextDeadline;
  }

  get isStale(): boolean {
    return !this.#loaded || this.#staleWeights === 'all' || this.#staleWeights.size > 0;
  }

  readonly weightOf = (group: string): number => this.#weights.get(group) ?? DEFAULTS.groupWeight;

  hear(news: News): void {
    this.#inbox.push(news);
  }

  forget(): void {
    this.#loaded = false;
    this.version++;
  }

  /** Applies the news that has come, and the passing of time. */
  update(now: number): void {
    let claimable = this.lanes.unparkDue(now);
    if (this.#closedUntil !== undefined && this.#closedUntil <= now) claimable += this.#reopen();
    if (this.#inbox.length > 0) for (const news of this.#inbox.splice(0)) claimable += this.#apply(news);
    if (claimable === 0) return;
    this.version++;
    this.expected += claimable;
  }

  /** Reads whatever is stale. The news must have been read at least once before. */
  async load(db: Queryable): Promise<void> {
    try {
      if (!this.#loaded) await this.#loadLanes(db);
      await this.#loadWeights(db);
    } catch (error) {
      this.#loaded = false;
      throw error;
    }
  }

  /** Gives the steps whose lanes are still open. */
  learn(steps: readonly Step[], { room, until, floors, rooms, untils, heads }: Findings): number[] {
    if (room === 0) this.#closedUntil = until ?? FOR_EVER;
    const open: number[] = [];
    for (const [index, floor] of floors?.entries() ?? []) {
      const lane = (steps[index] as Step).lane;
      if (floor === null) {
        this.lanes.remove(lane);
        continue;
      }
      lane.floor = BigInt(floor);
      const head = heads?.[index];
      if (rooms?.[index] === 0) this.lanes.park(lane, untils?.[index] ?? FOR_EVER);
      else if (head && lane.floor > BigInt(head)) this.lanes.park(lane, FOR_EVER);
      else open.push(index);
    }
    return open;
  }

  #apply([, kind, items]: News): number {
    let claimable = 0;
    if (kind === 'arrivals') {
      for (const [priority, group, floor, jobs] of items) {
        if (this.lanes.arrive(priority, group, BigInt(floor))) claimable += jobs;
      }
      return claimable;
    }
    for (const group of items ?? []) if (this.lanes.unpark(group)) claimable++;
    if (kind === 'unblocked') return claimable + this.#reopen() * items.length;

    if (items === null) this.lanes.unparkAll();
    if (items === null || this.#staleWeights === 'all' || this.#staleWeights.size >= MOST_STALE_WEIGHTS) {
      this.#staleWeights = 'all';
    } else this.#staleWeights.add(items[0]);
    this.#reopen();
    return 1;
  }

  #reopen(): number {
    const wasClosed = this.#closedUntil !== undefined;
    this.#closedUntil = undefined;
    return wasClosed ? 1 : 0;
  }

  async #loadLanes(db: Queryable): Promise<void> {
    // Set first, so that a `forget` during the load is not lost.
    this.#loaded = true;
    this.#staleWeights = 'all';
    this.#closedUntil = undefined;
    this.slotFloor = '0';
    this.lanes.clear();
    const started = performance.now();
    let last: Arrival | undefined = [-32_768, '', '0', 0];
    while (last !== undefined) {
      const page = { queue: this.queue, priority: last[0], group: last[1], limit: LANES_PER_PAGE };
      const lanes: Arrival[] = await loadLanes(db, page);
      for (const [priority, group, floor] of lanes) this.lanes.arrive(priority, group, BigInt(floor));
      last = lanes[LANES_PER_PAGE - 1];
    }
    this.loadedAt = performance.now();
    this.loadMs = this.loadedAt - started;
  }

  async #loadWeights(db: Queryable): Promise<void> {
    const stale = this.#staleWeights;
    this.#staleWeights = new Set();
    const which = stale === 'all' ? undefined : inArray(groups.name, [...stale]);
    const rows = await db.orm('load_weights', (orm) =>
      orm
        .select({ name: groups.name, weight: groups.weight })
        .from(groups)
        .where(and(eq(groups.queue, this.queue), isNotNull(groups.weight), which)),
    );
    if (stale === 'all') this.#weights.clear();
    else for (const name of stale) this.#weights.delete(name);
    for (const { name, weight } of rows) this.#weights.set(name, weight ?? DEFAULTS.groupWeight);
  }
}
