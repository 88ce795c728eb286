import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../harness/lab.ts';
import { type StatementTotals, statementsDuring, walBytes } from '../harness/observe.ts';
import type { Service } from '../harness/service.ts';
import { Api } from '../load/api.ts';
import { drain, stock } from '../load/drain.ts';
import { Tour } from './tour.ts';

/** Long enough for reclaim, promotion and collection to have had a turn. */
const SHORTEST_SECONDS = 1.5;

export interface Trial {
  /** Of plain jobs, enqueued and drained. They are too few to give a rate. */
  walPerJob: number;
  statements: Map<string, StatementTotals>;
}

/** Runs the same traffic again and again, and recovers from a run that is too slow to finish. */
export class Trials implements Disposable {
  readonly #lab: Lab;
  readonly #service: Service;
  #tour?: Tour;
  #tours = 0;

  constructor(lab: Lab, service: Service) {
    this.#lab = lab;
    this.#service = service;
  }

  /** Resolves with nothing if the time runs out. */
  async run(name: string, seconds: number): Promise<Trial | undefined> {
    const { sql, api } = this.#service;
    this.#tour ??= await new Tour(new Api(api.url, api.key), this.#tours++).prepare();
    const tour = this.#tour;
    const timer = setTimeout(() => tour.api.close(), seconds * 1000);
    try {
      return await this.#measure(name, tour);
    } catch (error) {
      if (!tour.api.closed) throw error;
      await sql.rows(`select pg_cancel_backend(pid) from pg_stat_activity
        where datname = current_database() and state = 'active' and pid <> pg_backend_pid()`);
      return undefined;
    } finally {
      clearTimeout(timer);
      if (tour.api.closed) this.#tour = undefined;
    }
  }

  [Symbol.dispose](): void {
    this.#tour?.api.close();
  }

  async #measure(name: string, tour: Tour): Promise<Trial> {
    const { api, queues } = tour;
    const { sql } = this.#service;
    const jobs = this.#lab.count(8000);
    let walPerJob = 0;
    const statements = await statementsDuring(api, async () => {
      const shortest = sleep(1000 * this.#lab.seconds(SHORTEST_SECONDS));
      const wal = await walBytes(sql);
      walPerJob = await this.#lab.measure(`${name}: WAL`, async () => {
        await drain(api, queues.plain, await stock(api, queues.plain, jobs));
        return ((await walBytes(sql)) - wal) / jobs;
      });
      await tour.features();
      await shortest;
    });
    return { walPerJob, statements };
  }
}
