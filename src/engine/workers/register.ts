import type { ClaimRequest } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';

/** Bounds memory and writes when workers make up a name for every claim. */
const MOST_WORKERS_PER_FLUSH = 10_000;

/** In key order, so that two instances that have seen the same workers cannot deadlock. */
const RECORD = {
  label: 'record_workers',
  text: `insert into leasehold.workers (worker_id, queue, capacity, max_cost, seen_at)
    select distinct on (1, 2) w.id, queue, w.capacity, w."maxCost", leasehold.now()
    from json_to_recordset($1) as w (id text, queues text[], capacity bigint, "maxCost" bigint), unnest(w.queues) queue
    order by 1, 2
    on conflict (worker_id, queue) do update
    set capacity = excluded.capacity, max_cost = excluded.max_cost, seen_at = excluded.seen_at`,
};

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

  async #write(): Promise<void> {
    if (this.#seen.size === 0) return;
    const sightings = [...this.#seen.values()];
    this.#seen = new Map();
    await this.#db.query(RECORD, [JSON.stringify(sightings)]);
  }
}
