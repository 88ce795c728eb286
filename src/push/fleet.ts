import { hostname } from 'node:os';
import { Problem } from '../contract/index.ts';
import type { Engine } from '../engine/engine.ts';
import type { PushQueue } from '../engine/push/queues.ts';
import { Heartbeats } from './heartbeats.ts';
import { Pool } from './memory.ts';
import { createDial } from './network/dial.ts';
import { createGuard } from './network/guard.ts';
import { Names } from './network/names.ts';
import { QueueWorker, type Shared } from './queue-worker.ts';
import { Reports } from './reports.ts';
import { targetOf } from './target.ts';

/** After the drain time, for handing jobs back. */
const LAST_REPORTS_MS = 1000;

export interface PushOptions {
  /** `LEASEHOLD_PUSH_ALLOW`. */
  readonly allow: readonly string[] | undefined;
  readonly resultBytes: number;
  readonly poolBytes?: number;
}

/** This instance's workers, one for each queue that has `push`. */
export class Fleet {
  readonly #shared: Shared;
  readonly #names = new Names();
  readonly #workers = new Map<string, QueueWorker>();
  /** The row that each queue is served by, as text. */
  readonly #applied = new Map<string, string>();
  #onAllRetired: (() => void) | undefined;

  constructor(
    engine: Engine,
    { allow, resultBytes, poolBytes }: PushOptions,
    settingsRead: Shared['settingsRead'],
  ) {
    this.#shared = {
      engine,
      workerId: `push@${hostname()}:${process.pid}`,
      resultBytes,
      payloads: new Pool(poolBytes),
      answers: new Pool(poolBytes),
      heartbeats: new Heartbeats(engine),
      reports: new Reports(engine),
      dial: createDial(createGuard(allow), this.#names),
      settingsRead,
      retired: (queue) => {
        this.#workers.delete(queue);
        if (this.#workers.size === 0) this.#onAllRetired?.();
      },
    };
  }

  async serve(row: PushQueue): Promise<void> {
    const { engine } = this.#shared;
    const { queue } = row;
    const text = JSON.stringify(row);
    if (this.#applied.get(queue) === text) return;
    const target = await targetOf(engine, row).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      engine.log.warn({ queue }, 'This instance cannot push, since it has no LEASEHOLD_SECRET');
      return undefined;
    });
    if (this.#onAllRetired) return;
    this.#applied.set(queue, text);
    engine.pushHealth.set(queue, target ? undefined : 'secret');
    if (!target) return;
    const worker = this.#workers.get(queue) ?? new QueueWorker(this.#shared, queue);
    this.#workers.set(queue, worker);
    worker.aim(target);
  }

  drop(queue: string): void {
    this.#applied.delete(queue);
    this.#shared.engine.pushHealth.delete(queue);
    this.#workers.get(queue)?.aim(undefined);
  }

  /** Deliveries that outlast the drain time are aborted, and their jobs lose no attempt. */
  async stop(drainSeconds: number): Promise<void> {
    const allRetired = new Promise<void>((resolve) => {
      this.#onAllRetired = resolve;
      if (this.#workers.size === 0) resolve();
    });
    for (const worker of this.#workers.values()) worker.aim(undefined);
    await atMost(1000 * drainSeconds, allRetired);
    for (const worker of this.#workers.values()) worker.handBack();
    await atMost(LAST_REPORTS_MS, allRetired);
    this.#shared.reports.giveUp();
    this.#names.close();
  }
}

function atMost(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void work.then(resolve).then(() => clearTimeout(timer));
  });
}
