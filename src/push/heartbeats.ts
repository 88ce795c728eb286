import { LIMITS } from '../contract/index.ts';
import { PUSHER } from '../engine/access.ts';
import type { Engine } from '../engine/engine.ts';
import type { Delivery } from './delivery.ts';
import { willPass } from './reports.ts';

/** Short whatever a delivery may take, so that the jobs of an instance that dies soon come back. */
export const LEASE_SECONDS = 10;

const TICK_MS = 500;
/** A heartbeat is also how a cancel is heard of, so they come often unless there are many to make. */
const FEW = 500;
const EVERY_MS = { few: 750, many: 3000 };

/** Keeps the leases of all queues' deliveries, with one timer. Most deliveries are over before their first. */
export class Heartbeats {
  readonly #engine: Engine;
  readonly #held = new Set<Delivery>();
  readonly #renewing = new Set<Delivery>();
  #timer: NodeJS.Timeout | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  add(delivery: Delivery): void {
    this.#held.add(delivery);
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
  }

  delete(delivery: Delivery): void {
    this.#held.delete(delivery);
  }

  #tick(): void {
    if (this.#held.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    const dueBefore = performance.now() - (this.#held.size > FEW ? EVERY_MS.many : EVERY_MS.few);
    const due = [...this.#held].filter(
      (delivery) => delivery.renewedAt < dueBefore && !this.#renewing.has(delivery),
    );
    // By queue, so that a locked job costs no other queue its leases.
    const byQueue = new Map<string, Delivery[]>();
    for (const delivery of due) {
      const batch = byQueue.get(delivery.queue) ?? [];
      byQueue.set(delivery.queue, batch);
      if (batch.push(delivery) === LIMITS.jobsPerClaim) void this.#renew(batch.splice(0));
    }
    for (const batch of byQueue.values()) if (batch.length > 0) void this.#renew(batch);
  }

  async #renew(batch: readonly Delivery[]): Promise<void> {
    const sentAt = performance.now();
    for (const delivery of batch) this.#renewing.add(delivery);
    try {
      const results = await this.#engine.heartbeat(
        PUSHER,
        batch.map(({ lease }) => lease),
      );
      for (const [index, delivery] of batch.entries()) {
        delivery.renewedAt = sentAt;
        if (!results[index]?.ok) delivery.abandon();
        else if (results[index].cancelRequested) delivery.handBack();
      }
    } catch (error) {
      if (!willPass(error))
        this.#engine.log.error({ err: error }, 'Could not renew the leases of deliveries');
    } finally {
      for (const delivery of batch) this.#renewing.delete(delivery);
    }
  }
}
