import { type ClaimedJob, rawText } from '../contract/index.ts';
import type { DeliveryOutcome } from '../engine/core.ts';
import type { Engine } from '../engine/engine.ts';
import type { Lease } from '../engine/leases/batches.ts';
import type { Holding } from '../policy/allowance.ts';
import type { Answer } from './answers/answer.ts';
import { ADDRESS_REFUSED } from './answers/failures.ts';
import { NO_ROOM, type Terms, type Verdict, verdictOn, withoutResult } from './answers/verdict.ts';
import { type Channel, Exchange } from './exchange.ts';
import { DELIVERY_BYTES, type Pool } from './memory.ts';
import { requestOf } from './request.ts';
import type { Target } from './target.ts';

/** What a delivery needs of its queue's worker. */
export interface Sender extends Channel {
  readonly engine: Engine;
  readonly queue: string;
  readonly payloads: Pool;
  /** Is called once for each delivery. There is no verdict on one whose lease is lost. */
  ended(delivery: Delivery, verdict: Verdict | undefined): void;
}

/** One attempt at one job, from its claim until its end is recorded. */
export class Delivery {
  readonly lease: Lease;
  readonly #startedAt = performance.now();
  renewedAt = this.#startedAt;
  readonly #sender: Sender;
  readonly #terms: Terms;
  readonly #payloadRoom: Holding;
  readonly #answerRoom: Holding;
  #exchange: Exchange | undefined;

  constructor(sender: Sender, job: ClaimedJob, target: Target) {
    const { url } = target;
    const { now } = sender.engine.dispatcher.news;
    const request = requestOf(job, target, now);
    const jobMs = job.timeoutAt === null ? Number.POSITIVE_INFINITY : Date.parse(job.timeoutAt) - now;
    const timeoutMs = Math.max(1, Math.min(jobMs, target.timeoutMs));
    const timeLimit = jobMs < target.timeoutMs ? "the job's `timeoutSeconds`" : '`push.timeoutSeconds`';

    this.lease = { id: job.id, leaseToken: job.leaseToken };
    this.#sender = sender;
    this.#terms = {
      lease: this.lease,
      hasGroup: job.group !== null,
      url,
      resultBytes: sender.resultBytes,
      timeLimit,
    };
    this.#payloadRoom = sender.payloads.holding(sender.queue);
    this.#payloadRoom.set(request.body.length + DELIVERY_BYTES);
    this.#answerRoom = sender.answers.holding(sender.queue);
    this.#exchange = new Exchange(
      sender,
      { url, request, timeoutMs },
      this.#answerRoom,
      this.#answered.bind(this),
    );
  }

  get queue(): string {
    return this.#sender.queue;
  }

  /** Aborts the request, if that is still under way. The job goes back to its place, or is cancelled if it is to be. */
  handBack(): void {
    this.#abort({ call: 'release', item: { ...this.lease, keepPlace: true } });
  }

  /** The same for a job that is no longer this instance's. */
  abandon(): void {
    this.#abort(undefined);
  }

  /** When its result has been stored. */
  free(): void {
    this.#sender.answers.resize(this.#answerRoom, 0);
  }

  #abort(verdict: Verdict | undefined): void {
    if (!this.#exchange) return;
    this.#exchange.abort();
    this.#end('aborted', verdict);
  }

  #answered(answer: Answer): void {
    const { engine, queue, answers } = this.#sender;
    let verdict = verdictOn(answer, this.#terms);
    if (verdict.call === 'complete' && verdict.item.result !== undefined) {
      const bytes = (rawText(verdict.item.result) as string).length;
      // Only a compressed answer grows far beyond the room that it was read into.
      const hasGrown = bytes > DELIVERY_BYTES + 6 * answer.body.length;
      if (!hasGrown || this.#answerRoom.fits(bytes)) answers.resize(this.#answerRoom, bytes);
      else verdict = { call: 'complete', item: withoutResult(this.lease, NO_ROOM) };
    }
    const isRefused = verdict.call === 'fail' && verdict.item.error?.code === ADDRESS_REFUSED;
    if (engine.pushHealth.has(queue)) engine.pushHealth.set(queue, isRefused ? 'address' : undefined);
    this.#end(outcomeOf(answer, verdict), verdict);
  }

  #end(outcome: DeliveryOutcome, verdict: Verdict | undefined): void {
    const { engine, queue, payloads } = this.#sender;
    const seconds = (performance.now() - this.#startedAt) / 1000;
    this.#exchange = undefined;
    payloads.resize(this.#payloadRoom, 0);
    engine.events.emit('delivered', queue, outcome, seconds);
    this.#sender.ended(this, verdict);
  }
}

function outcomeOf({ status, cut }: Answer, verdict: Verdict): DeliveryOutcome {
  if (verdict.call !== 'fail') return verdict.call === 'complete' ? 'completed' : 'deferred';
  if (status >= 300) return 'rejected';
  return cut === 'timeout' ? 'timeout' : 'unreachable';
}
