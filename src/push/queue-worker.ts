import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { type ClaimedJob, type CompleteItem, LIMITS, rawText } from '../contract/index.ts';
import { type Presence, PUSHER } from '../engine/access.ts';
import { claim } from '../engine/dispatch/claim.ts';
import type { Verdict } from './answers/verdict.ts';
import { Delivery, type Sender } from './delivery.ts';
import { type Heartbeats, LEASE_SECONDS } from './heartbeats.ts';
import { ClaimRoom } from './memory.ts';
import { Connections } from './network/connections.ts';
import type { Dial } from './network/dial.ts';
import { pauseAfter, type Reports, willPass } from './reports.ts';
import type { Target } from './target.ts';

const JOBS_PER_CLAIM = 256;
/** A longer result is stored by itself, so that it slows no claim. */
const CARRIED_BYTES = 16_384;

/** What all queues' workers share. */
export interface Shared extends Omit<Sender, 'queue' | 'connections' | 'ended'> {
  readonly workerId: string;
  readonly heartbeats: Heartbeats;
  readonly reports: Reports;
  readonly dial: Dial;
  /** If the queue's settings are being read anew, resolves when that has been tried. */
  settingsRead(queue: string): Promise<void> | undefined;
  /** Its worker has no target, and nothing under way. */
  retired(queue: string): void;
}

/** One queue's worker on this instance. It has one claim at a time, which carries the completions since the last. */
export class QueueWorker implements Presence {
  readonly #shared: Shared;
  readonly #sender: Sender;
  readonly #room: ClaimRoom;
  readonly #held = new Set<Delivery>();
  #completions = new Map<Delivery, CompleteItem>();
  #target: Target | undefined;
  /** It changes only once a claim has answered, so that the next one fetches what a failed one may have leased. */
  #claimId = randomUUID();
  #isClaiming = false;
  /** A claim will leave soon. That is not so while one may be waiting for a job. */
  #mayCarry = false;
  #wake: (() => void) | undefined;
  #onGone: (() => void) | undefined;

  constructor(shared: Shared, queue: string) {
    const connections = new Connections(shared.dial);
    this.#shared = shared;
    this.#sender = { ...shared, queue, connections, ended: this.#ended.bind(this) };
    this.#room = new ClaimRoom(shared.payloads, queue);
  }

  get gone(): boolean {
    return this.#target === undefined;
  }

  onGone(listener: () => void): void {
    this.#onGone = listener;
  }

  /** Where later jobs go. Without a target it claims no more, and lets the deliveries under way finish. */
  aim(target: Target | undefined): void {
    this.#target = target;
    this.#wake?.();
    if (!target) this.#onGone?.();
    else if (!this.#isClaiming) void this.#keepClaiming();
  }

  handBack(): void {
    for (const delivery of this.#held) delivery.handBack();
  }

  async #keepClaiming(): Promise<void> {
    const { engine, queue } = this.#sender;
    this.#isClaiming = true;
    for (let failures = 0; this.#target && !engine.dispatcher.stopped; ) {
      const free = this.#target.concurrency - this.#held.size + this.#completions.size;
      try {
        await (free > 0 ? this.#claim(Math.min(free, JOBS_PER_CLAIM)) : this.#untilAnEnd());
        failures = 0;
      } catch (error) {
        if (failures === 0 && !willPass(error))
          engine.log.error({ err: error, queue }, 'Could not claim jobs to push');
        this.#stopCarrying();
        await pause(pauseAfter(failures++));
      }
    }
    this.#isClaiming = false;
    this.#stopCarrying();
    this.#retireIfIdle();
  }

  async #untilAnEnd(): Promise<void> {
    // Some are left only if `concurrency` was lowered.
    this.#stopCarrying();
    this.#mayCarry = true;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    // The other answers that have arrived go with the same claim.
    await nextTurn();
  }

  async #claim(wanted: number): Promise<void> {
    const { engine, workerId, settingsRead } = this.#shared;
    const { queue } = this.#sender;
    const carried = this.#completions;
    this.#completions = new Map();
    this.#mayCarry = carried.size > 0;
    const request = {
      queues: [queue],
      maxJobs: this.#room.plan(wanted),
      workerId,
      leaseSeconds: LEASE_SECONDS,
      claimId: this.#claimId,
      ...(carried.size > 0 ? { complete: [...carried.values()] } : { waitSeconds: LIMITS.waitSeconds }),
    };
    try {
      const { jobs } = await claim(engine, PUSHER, request, this, this.#room);
      this.#claimId = randomUUID();
      for (const delivery of carried.keys()) this.#forget(delivery);
      carried.clear();
      // The claim has heard of any change that was made before these jobs were enqueued.
      if (jobs.length > 0) await settingsRead(queue);
      await this.#deliver(jobs);
    } finally {
      this.#room.keep(0);
      for (const [delivery, item] of carried) this.#report(delivery, { call: 'complete', item });
    }
  }

  async #deliver(jobs: readonly ClaimedJob[]): Promise<void> {
    const { heartbeats, reports } = this.#shared;
    const target = this.#target;
    if (!target) {
      const leases = jobs.map(({ id, leaseToken }) => ({ id, leaseToken, keepPlace: true }));
      await Promise.all(leases.map((item) => reports.make({ call: 'release', item })));
      return;
    }
    for (const job of jobs) {
      const delivery = new Delivery(this.#sender, job, target);
      this.#held.add(delivery);
      heartbeats.add(delivery);
    }
  }

  #ended(delivery: Delivery, verdict: Verdict | undefined): void {
    const hasRoom = this.#mayCarry && this.#completions.size < LIMITS.jobsPerClaim;
    if (!verdict) this.#forget(delivery);
    else if (hasRoom && verdict.call === 'complete' && isShort(verdict.item)) {
      this.#completions.set(delivery, verdict.item);
      this.#wakeUp();
    } else this.#report(delivery, verdict);
  }

  #report(delivery: Delivery, verdict: Verdict): void {
    void this.#shared.reports.make(verdict).then(() => this.#forget(delivery));
  }

  #stopCarrying(): void {
    this.#mayCarry = false;
    for (const [delivery, item] of this.#completions) this.#report(delivery, { call: 'complete', item });
    this.#completions.clear();
  }

  #forget(delivery: Delivery): void {
    delivery.free();
    this.#held.delete(delivery);
    this.#shared.heartbeats.delete(delivery);
    this.#wakeUp();
    this.#retireIfIdle();
  }

  #wakeUp(): void {
    this.#wake?.();
    this.#wake = undefined;
  }

  #retireIfIdle(): void {
    if (this.#isClaiming || this.#held.size > 0) return;
    this.#sender.connections.close();
    this.#shared.retired(this.#sender.queue);
  }
}

const isShort = ({ result }: CompleteItem): boolean => (rawText(result)?.length ?? 0) <= CARRIED_BYTES;
