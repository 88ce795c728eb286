import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ClaimedJob, type CompleteItem, LIMITS, rawText } from '../contract/index.ts';
import type { Verdict } from './answers/verdict.ts';
import { Delivery, type Sender } from './delivery.ts';
import type { Heartbeats } from './heartbeats.ts';
import { Connections } from './network/connections.ts';
import type { Dial } from './network/dial.ts';
import type { Reports } from './reports.ts';
import type { Target } from './target.ts';

/** A longer result is stored by itself, so that it slows no claim. */
const CARRIED_BYTES = 16_384;

/** What all queues' deliveries share. */
export interface Means extends Omit<Sender, 'queue' | 'connections' | 'ended'> {
  readonly heartbeats: Heartbeats;
  readonly reports: Reports;
  readonly dial: Dial;
  /** If the queue's settings are being read anew, resolves when that has been tried. */
  settingsRead(queue: string): Promise<void> | undefined;
}

export type Completions = Map<Delivery, CompleteItem>;

/** The jobs of one queue that this instance holds, from their claim until their end is recorded. */
export class UnderWay {
  /** Where later jobs go. Without one they are handed back. */
  target: Target | undefined;
  /** A claim will leave soon, and can carry completions. That is not so while one may be waiting for a job. */
  #mayCarry = false;
  readonly #means: Means;
  readonly #sender: Sender;
  readonly #onEnd: () => void;
  readonly #deliveries = new Set<Delivery>();
  #completions: Completions = new Map();
  #starting = 0;

  /** `onEnd` is called when a job has been let go of, or its completion waits for a claim. */
  constructor(means: Means, queue: string, onEnd: () => void) {
    this.#means = means;
    this.#sender = {
      ...means,
      queue,
      connections: new Connections(means.dial),
      ended: this.#ended.bind(this),
    };
    this.#onEnd = onEnd;
  }

  get size(): number {
    return this.#starting + this.#deliveries.size;
  }

  /** How many will still have their slots after the next claim's completions. */
  get slots(): number {
    return this.size - this.#completions.size;
  }

  async start(jobs: readonly ClaimedJob[]): Promise<void> {
    const { settingsRead, heartbeats, reports } = this.#means;
    this.#starting += jobs.length;
    try {
      if (this.#completions.size > 0) {
        // The next claim's statement leaves in the next turn. It goes first, so that the database works meanwhile.
        await nextTurn();
        await nextTurn();
      }
      // The claim has heard of any change that was made before these jobs were enqueued.
      await settingsRead(this.#sender.queue);
      const { target } = this;
      if (!target) {
        const items = jobs.map(({ id, leaseToken }) => ({ id, leaseToken, keepPlace: true }));
        await Promise.all(items.map((item) => reports.make({ call: 'release', item })));
        return;
      }
      for (const job of jobs) {
        const delivery = new Delivery(this.#sender, job, target);
        this.#deliveries.add(delivery);
        heartbeats.add(delivery);
      }
    } finally {
      this.#starting -= jobs.length;
      this.#onEnd();
    }
  }

  /** For a claim that leaves now. One without any may wait, so until it is back they are recorded by themselves. */
  takeCompletions(): Completions {
    const taken = this.#completions;
    this.#completions = new Map();
    this.#mayCarry = taken.size > 0;
    return taken;
  }

  /** Keeps later completions for the next claim. */
  gatherCompletions(): void {
    this.#mayCarry = true;
  }

  stopGathering(): void {
    this.recordAlone(this.takeCompletions());
    this.#mayCarry = false;
  }

  /** For those that no claim will carry. */
  recordAlone(completions: Completions): void {
    for (const [delivery, item] of completions) this.#report(delivery, { call: 'complete', item });
  }

  forget(delivery: Delivery): void {
    delivery.free();
    this.#deliveries.delete(delivery);
    this.#means.heartbeats.delete(delivery);
    this.#onEnd();
  }

  handBack(): void {
    for (const delivery of this.#deliveries) delivery.handBack();
  }

  close(): void {
    this.#sender.connections.close();
  }

  #ended(delivery: Delivery, verdict: Verdict | undefined): void {
    const hasRoom = this.#mayCarry && this.#completions.size < LIMITS.jobsPerClaim;
    if (!verdict) this.forget(delivery);
    else if (hasRoom && verdict.call === 'complete' && isShort(verdict.item)) {
      this.#completions.set(delivery, verdict.item);
      this.#onEnd();
    } else this.#report(delivery, verdict);
  }

  #report(delivery: Delivery, verdict: Verdict): void {
    void this.#means.reports.make(verdict).then(() => this.forget(delivery));
  }
}

const isShort = ({ result }: CompleteItem): boolean => (rawText(result)?.length ?? 0) <= CARRIED_BYTES;
