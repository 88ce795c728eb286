import { withShare } from '../db/shares.ts';
import type { Engine } from '../engine/engine.ts';
import { readPushQueues } from '../engine/push/queues.ts';
import type { Fleet, PushOptions } from './fleet.ts';

/** In case the instance that made a change died before it could announce it. */
const LONGEST_UNCHECKED_MS = 10_000;

/**
 * Follows which queues have `push`, and has a worker serve each. While there are none it looks only after something
 * has been written, and the rest of this folder is not loaded. Once there are some, it reads a queue's settings
 * when the news names it, so that idle queues are never gone through.
 */
export class Pusher {
  /** For maintenance to run. */
  readonly task = { name: 'find-push-queues', everyMs: 500, run: () => this.#look() };
  readonly #engine: Engine;
  readonly #options: PushOptions;
  #fleet: Fleet | undefined;
  /** The queues to read next, and those that are being read. */
  #stale: Set<string> | 'all' = new Set();
  #beingRead: Set<string> | 'all' = new Set();
  #reading: Promise<void> | undefined;
  #checkAt = 0;
  #newsReads = -1;
  #stopping: Promise<void> | undefined;

  constructor(engine: Engine, options: PushOptions) {
    this.#engine = { ...engine, db: withShare(engine.db, 'maintenance') };
    this.#options = options;
    engine.changes.subscribe(() => {
      this.#checkAt = 0;
    });
    engine.events.on('pushChanged', (queue) => this.#refresh(queue));
    engine.dispatcher.news.onSettings((queue) => {
      if (engine.pushHealth.size > 0 || this.#reading) this.#refresh(queue);
    });
  }

  stop(drainSeconds: number): Promise<void> {
    this.#stopping ??= Promise.allSettled([this.#fleet?.stop(drainSeconds), this.#reading]).then(() => {});
    return this.#stopping;
  }

  async #look(): Promise<boolean> {
    const { pushHealth, changes, dispatcher } = this.#engine;
    if (pushHealth.size > 0) {
      // Waiting claims keep the news coming, but every worker may be busy.
      if (dispatcher.news.readsBegun === this.#newsReads) await dispatcher.news.catchUp();
      this.#newsReads = dispatcher.news.readsBegun;
    } else if (!changes.listening || performance.now() >= this.#checkAt) {
      this.#checkAt = performance.now() + LONGEST_UNCHECKED_MS;
      this.#mark(undefined);
    }
    await this.#read();
    return false;
  }

  /** After a failure the queue stays stale, and the task tries again and reports it. */
  #refresh(queue: string | undefined): void {
    this.#mark(queue);
    this.#read().catch(() => {});
  }

  #mark(queue: string | undefined): void {
    if (queue === undefined) this.#stale = 'all';
    else if (this.#stale !== 'all') this.#stale.add(queue);
  }

  #read(): Promise<void> {
    this.#reading ??= this.#readStale().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #readStale(): Promise<void> {
    while ((this.#stale === 'all' || this.#stale.size > 0) && !this.#stopping) {
      const stale = this.#stale;
      [this.#beingRead, this.#stale] = [stale, new Set()];
      try {
        await this.#apply(stale === 'all' ? undefined : [...stale]);
      } catch (error) {
        this.#stale = 'all';
        throw error;
      } finally {
        this.#beingRead = new Set();
      }
    }
  }

  async #apply(names: string[] | undefined): Promise<void> {
    const rows = await readPushQueues(this.#engine, names);
    if (rows.length > 0 && !this.#fleet) {
      const { Fleet } = await import('./fleet.ts');
      if (this.#stopping) return;
      this.#fleet = new Fleet(this.#engine, this.#options, (queue) => this.#settingsRead(queue));
    }
    const found = new Set(rows.map(({ queue }) => queue));
    for (const queue of names ?? this.#engine.pushHealth.keys())
      if (!found.has(queue)) this.#fleet?.drop(queue);
    for (const row of rows) await this.#fleet?.serve(row);
  }

  #settingsRead(queue: string): Promise<void> | undefined {
    const isStale = [this.#stale, this.#beingRead].some((queues) => queues === 'all' || queues.has(queue));
    return isStale ? this.#read().catch(() => {}) : undefined;
  }
}
