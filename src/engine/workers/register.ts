import {
  type ClaimRequest,
  DEFAULT_PAGE_SIZE,
  type PageQuery,
  type WorkerInfo,
  type WorkerList,
} from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import { nameOfCursor, pageByName } from '../paging.ts';

/** Bounds memory and writes when workers make up a name for every claim. */
const MOST_WORKERS_PER_FLUSH = 10_000;

const recordWorkers = sqlFunction('record_workers');
const workerPage = sqlFunction('worker_page', 'list_workers').as<WorkerInfo>();

interface Sighting {
  readonly id: string;
  readonly queues: readonly string[];
  readonly capacity: number | undefined;
  readonly maxCost: number | undefined;
}

/** Remembers who claims, in memory, and writes it down now and then: a claim pays for no query. */
export class WorkerRegister {
  readonly #db: Queryable;
  #seen = new Map<string, Sighting>();
  #written: Promise<unknown> = Promise.resolve();

  constructor(db: Queryable) {
    this.#db = db;
  }

  note({ workerId: id = '', queues, capacity, maxCost }: ClaimRequest): void {
    if (this.#seen.size >= MOST_WORKERS_PER_FLUSH) return;
    // One name may claim from different queues in different calls.
    this.#seen.set(`${queues.join()} ${id}`, { id, queues, capacity, maxCost });
  }

  /** Resolves when every claim that was noted so far can be read. A failed write is not repeated. */
  async flush(): Promise<void> {
    const written = this.#written.then(() => this.#write());
    this.#written = written.catch(() => {});
    await written;
  }

  /** Workers that give no `workerId` cannot be told apart, and are left out. */
  async list({ reach }: Caller, { limit = DEFAULT_PAGE_SIZE, cursor }: PageQuery): Promise<WorkerList> {
    const after = nameOfCursor(cursor);
    await this.flush();
    const fetched = await workerPage(this.#db, { reach, after, most: limit + 1 });
    const { items, nextCursor } = pageByName(fetched, limit, ({ workerId }) => workerId);
    return { workers: items, nextCursor };
  }

  async #write(): Promise<void> {
    if (this.#seen.size === 0) return;
    const sightings = [...this.#seen.values()];
    this.#seen = new Map();
    await recordWorkers(this.#db, { sightings: JSON.stringify(sightings) });
  }
}
