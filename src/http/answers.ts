import type { ServerResponse } from 'node:http';
import { Problem } from '../contract/index.ts';
import type { Room } from '../engine/room.ts';
import { Allowance, Holding } from '../policy/allowance.ts';
import type { HttpLimits } from './limits.ts';
import type { Route } from './route.ts';

/** The longest that a call waits for room in all, unless the time for a request is shorter. */
const PATIENCE_MS = 10_000;
/** An answer has this long to be read before it may be cut off for another key's sake. */
const GRACE_MS = 2000;
const SWEEP_MS = 100;
/** A key that has large answers out waits for those, and gets no page that is cut to less than this part of the limit. */
const SCRAP_PART = 1 / 8;

interface Waiter {
  readonly room: AnswerRoom;
  readonly least: number;
  readonly most: number;
  readonly deadline: number;
  resolve(bytes: number): void;
  reject(problem: Problem): void;
}

/** Bounds the memory that answers hold, from before they are read until their callers have taken them. */
export class Answers {
  readonly allowance: Allowance;
  readonly patienceMs: number;
  /** The answers that are on their way out, oldest first, with the time when each set off. */
  readonly sending = new Map<AnswerRoom, number>();
  /** One for each share of the allowance, so that a call waits only behind its like. None is empty. */
  readonly #lines = new Map<string, Set<Waiter>>();
  #sweeper: NodeJS.Timeout | undefined;

  constructor({ answerBytesInFlight, requestSeconds }: HttpLimits) {
    this.allowance = new Allowance(answerBytesInFlight);
    this.patienceMs = Math.min(PATIENCE_MS, requestSeconds * 1000);
  }

  /** Whether earlier calls wait for the share that so many bytes would come from. */
  hasLine(room: AnswerRoom, bytes: number): boolean {
    return this.#lines.size > 0 && this.#lines.has(room.shareFor(bytes));
  }

  join(waiter: Waiter): void {
    const share = waiter.room.shareFor(waiter.least);
    this.#lines.set(share, (this.#lines.get(share) ?? new Set()).add(waiter));
    this.serve();
    if (this.#lines.size > 0) this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref();
  }

  /** Lets in those at the head of each line who fit. Call it whenever room is given back. */
  serve(): void {
    for (const [share, line] of this.#lines) this.#serveLine(share, line);
  }

  #serveLine(share: string, line: Set<Waiter>): void {
    for (const waiter of line) {
      const bytes = this.#roomFor(waiter);
      if (bytes === 0) return;
      line.delete(waiter);
      waiter.room.holding.set(bytes);
      waiter.resolve(bytes);
    }
    this.#lines.delete(share);
  }

  /** Nothing if it must wait on. */
  #roomFor({ room: { holding }, least, most }: Waiter): number {
    if (!holding.fits(least)) return 0;
    const bytes = Math.max(least, holding.mostUpTo(most));
    // Scraps vanish into the sockets' buffers, so a key's stalled readers could have them read without end.
    const isScrap = bytes > holding.smallUpTo && bytes < Math.min(most, this.allowance.limit * SCRAP_PART);
    return isScrap && holding.hasLargeNeighbours ? 0 : bytes;
  }

  #sweep(): void {
    const now = performance.now();
    for (const [share, line] of this.#lines) {
      for (const waiter of line) {
        if (now < waiter.deadline && !waiter.room.callerGone) continue;
        line.delete(waiter);
        const detail = `The service is at its limit of ${this.allowance.limit} bytes of answers in flight, and this call is beyond its key's share. Read answers promptly, and try again.`;
        waiter.reject(new Problem('unavailable', detail));
      }
      const [first] = line;
      if (first?.room.holding.isWithinShare(first.least)) this.#makeWayFor(first, now);
      this.#serveLine(share, line);
    }
    this.serve();
    if (this.#lines.size > 0) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }

  /** Cuts off the slowest readers of the keys that hold more than their share. */
  #makeWayFor({ room: { holding }, least }: Waiter, now: number): void {
    for (const [other, since] of this.sending) {
      if (holding.fits(least) || now - since < GRACE_MS) return;
      if (!other.holding.isWithinShare(other.holding.amount)) other.cutOff();
    }
  }
}

/** The room of one call's answer. */
export class AnswerRoom implements Room {
  readonly holding: Holding;
  /** Whether the call has asked for any. */
  asked = false;
  readonly #answers: Answers;
  readonly #response: ServerResponse;
  readonly #owner: string;
  #patienceMs: number;
  /** A part of the call may still be running after the call has failed, and must get no more room. */
  #released = false;

  constructor(
    answers: Answers,
    { method, traffic }: Pick<Route, 'method' | 'traffic'>,
    keyId: string,
    response: ServerResponse,
  ) {
    // A key's claims have a share apart from its reads. None counts as small, since any may get a large job.
    const claims = traffic === 'work';
    this.#answers = answers;
    this.#response = response;
    this.#owner = claims ? `claims of ${keyId}` : keyId;
    this.holding = new Holding(answers.allowance, this.#owner, !claims);
    // A change may be committed by the time its answer is read, and then it is too late to refuse it.
    this.#patienceMs = method === 'GET' || claims ? answers.patienceMs : Number.POSITIVE_INFINITY;
  }

  get callerGone(): boolean {
    return this.#released || !this.#response.req.socket.writable;
  }

  shareFor(bytes: number): string {
    return `${bytes <= this.holding.smallUpTo ? 'small' : 'large'} ${this.#owner}`;
  }

  take(most: number): number {
    if (this.#released) return 0;
    this.asked = true;
    const { holding } = this;
    let bytes = holding.mostUpTo(most);
    if (this.#answers.hasLine(this, bytes)) bytes = holding.mostUpTo(Math.min(most, holding.smallUpTo));
    if (bytes > holding.amount && !this.#answers.hasLine(this, bytes)) holding.set(bytes);
    return holding.amount;
  }

  async waitFor(least: number, most = least): Promise<number> {
    this.asked = true;
    this.holding.set(0);
    const deadline = performance.now() + this.#patienceMs;
    const bytes = await new Promise<number>((resolve, reject) =>
      this.#answers.join({ room: this, least, most, deadline, resolve, reject }),
    );
    this.#patienceMs = deadline - performance.now();
    if (!this.#released) return bytes;
    this.keep(0);
    throw new Problem('unavailable', 'The call has ended.');
  }

  keep(bytes: number): void {
    const shrinks = bytes < this.holding.amount;
    this.holding.set(this.#released ? 0 : bytes);
    if (shrinks) this.#answers.serve();
  }

  /** From when the answer is written until `release`. */
  holdAnswer(bytes: number): void {
    this.#answers.sending.set(this, performance.now());
    this.keep(bytes);
  }

  /** Serves nobody, so that the room goes to the call that it was freed for. */
  cutOff(): void {
    this.#response.destroy();
    this.#answers.sending.delete(this);
    this.holding.set(0);
  }

  release(): void {
    this.#released = true;
    if (!this.asked) return;
    this.#answers.sending.delete(this);
    this.keep(0);
  }
}
