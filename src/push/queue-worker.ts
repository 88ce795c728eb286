import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { LIMITS } from '../contract/index.ts';
import { type Presence, PUSHER } from '../engine/access.ts';
import { claim } from '../engine/dispatch/claim.ts';
import { LEASE_SECONDS } from './heartbeats.ts';
import { ClaimRoom } from './memory.ts';
import { pauseAfter, willPass } from './reports.ts';
import type { Target } from './target.ts';
import { type Means, UnderWay } from './under-way.ts';

const JOBS_PER_CLAIM = 256;

/** What all queues' workers share. */
export interface Shared extends Means {
  readonly workerId: string;
  /** Its worker has no target, and nothing under way. */
  retired(queue: string): void;
}

/** One queue's worker on this instance. It has one claim at a time, which carries the completions since the last. */
export class QueueWorker implements Presence {
  readonly #shared: Shared;
  readonly #queue: string;
  readonly #underWay: UnderWay;
  /** It changes only once a claim has answered, so that the next one fetches what a failed one may have leased. */
  #claimId = randomUUID();
  #isClaiming = false;
  #wake: (() => void) | undefined;
  #onGone: (() => void) | undefined;

  constructor(shared: Shared, queue: string) {
    this.#shared = shared;
    this.#queue = queue;
    this.#underWay = new UnderWay(shared, queue, () => this.#reconsider());
  }

  get gone(): boolean {
    return this.#underWay.target === undefined;
  }

  onGone(listener: () => void): void {
    this.#onGone = listener;
  }

  /** Where later jobs go. Without a target it claims no more, and lets the deliveries under way finish. */
  aim(target: Target | undefined): void {
    this.#underWay.target = target;
    this.#wake?.();
    if (!target) this.#onGone?.();
    else if (!this.#isClaiming) void this.#keepClaiming();
  }

  handBack(): void {
    this.#underWay.handBack();
  }

  async #keepClaiming(): Promise<void> {
    const { dispatcher } = this.#shared.engine;
    const underWay = this.#underWay;
    this.#isClaiming = true;
    for (let failures = 0; underWay.target && !dispatcher.stopped; ) {
      const free = underWay.target.concurrency - underWay.slots;
      try {
        await (free > 0 ? this.#claim(Math.min(free, JOBS_PER_CLAIM)) : this.#untilAnEnd());
        failures = 0;
      } catch (error) {
        if (failures === 0) this.#log(error);
        underWay.stopGathering();
        await pause(pauseAfter(failures++));
      }
    }
    this.#isClaiming = false;
    underWay.stopGathering();
    this.#reconsider();
  }

  async #untilAnEnd(): Promise<void> {
    // Some are left only if `concurrency` was lowered.
    this.#underWay.stopGathering();
    this.#underWay.gatherCompletions();
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    // The other answers that have arrived go with the same claim.
    await nextTurn();
  }

  async #claim(wanted: number): Promise<void> {
    const { engine, workerId, payloads } = this.#shared;
    const room = new ClaimRoom(payloads, this.#queue, wanted);
    const carried = this.#underWay.takeCompletions();
    const request = {
      queues: [this.#queue],
      maxJobs: room.jobs,
      workerId,
      leaseSeconds: LEASE_SECONDS,
      claimId: this.#claimId,
      ...(carried.size > 0 ? { complete: [...carried.values()] } : { waitSeconds: LIMITS.waitSeconds }),
    };
    const { jobs } = await claim(engine, PUSHER, request, this, room).catch((error: unknown) => {
      room.keep(0);
      this.#underWay.recordAlone(carried);
      throw error;
    });
    this.#claimId = randomUUID();
    for (const delivery of carried.keys()) this.#underWay.forget(delivery);
    if (jobs.length === 0) return room.keep(0);
    void this.#underWay
      .start(jobs)
      .catch((error: unknown) => this.#log(error))
      .then(() => room.keep(0));
  }

  #log(error: unknown): void {
    if (!willPass(error)) this.#shared.engine.log.error({ err: error, queue: this.#queue }, 'Could not push');
  }

  #reconsider(): void {
    this.#wake?.();
    this.#wake = undefined;
    if (this.#isClaiming || this.#underWay.size > 0) return;
    this.#underWay.close();
    this.#shared.retired(this.#queue);
  }
}
