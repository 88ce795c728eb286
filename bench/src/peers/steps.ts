import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger, type Payload } from '../load/ledger.ts';
import { during, inParallel, secondsSince, timed, until } from '../time.ts';
import { CALLERS, type Contender, type Outcome, type Shift, type Step } from './contender.ts';

/** The first pick-ups of a new worker open its connections. */
const UNRECORDED_PICK_UPS = 10;
const BULK_CALLERS = 4;
const BULK_JOBS = 1000;

/** What a contender in Node does at each step. Its counterparts are go/steps.go and python/player.py. */
export class Steps {
  readonly #contender: Contender;
  readonly #idleMs: number;
  #stocked = new Ledger();

  constructor(contender: Contender, idleMs: number) {
    this.#idleMs = idleMs;
    this.#contender = contender;
  }

  take({ name, jobs = 0, seconds = 0 }: Step): Promise<Outcome> {
    const contender = this.#contender;
    switch (name) {
      case 'stock':
        return this.#stock(jobs);
      case 'enqueue':
        return this.#enqueueFor(seconds, CALLERS, (ledger, caller) =>
          contender.enqueue(ledger.next(), caller),
        );
      case 'bulk':
        return this.#enqueueFor(seconds, BULK_CALLERS, (ledger) =>
          contender.enqueueMany(ledger.take(BULK_JOBS)),
        );
      case 'latency':
        return this.#pickUp(jobs, seconds);
      default:
        return this.#workOff(name);
    }
  }

  async #stock(jobs: number): Promise<Outcome> {
    const ledger = new Ledger();
    this.#stocked = ledger;
    const seconds = await timed(() =>
      inParallel(BULK_CALLERS, async () => {
        while (ledger.issued < jobs)
          await this.#contender.enqueueMany(ledger.take(Math.min(BULK_JOBS, jobs - ledger.issued)));
      }),
    );
    return { jobs, seconds };
  }

  async #enqueueFor(
    seconds: number,
    callers: number,
    call: (ledger: Ledger, caller: number) => Promise<unknown>,
  ): Promise<Outcome> {
    const ledger = new Ledger();
    const before = await this.#contender.unfinished();
    const took = await timed(() => {
      const running = during(seconds);
      return inParallel(callers, async (caller) => {
        while (running()) await call(ledger, caller);
      });
    });
    const stored = (await this.#contender.unfinished()) - before;
    if (stored !== ledger.issued) throw new Error(`${ledger.issued} jobs were sent, and ${stored} stored.`);
    return { jobs: stored, seconds: took };
  }

  async #workOff(shift: Shift): Promise<Outcome> {
    const ledger = this.#stocked;
    // A library's start-up is not held against it, so its first handlers wait until all workers have started.
    const gate = Promise.withResolvers<void>();
    let isOpen = false;
    const stop = await this.#contender.work(shift, {
      wanted: () => ledger.wanted(),
      see: (payload: Payload) =>
        isOpen ? ledger.see(payload) : gate.promise.then(() => ledger.see(payload)),
    });
    const start = performance.now();
    isOpen = true;
    gate.resolve();
    await ledger.allSeen();
    const end = await this.#lastCompletion();
    await stop();
    ledger.verify();
    return { jobs: ledger.issued, seconds: (end - start) / 1000 };
  }

  /** Milliseconds from the call to enqueue until an idle worker has the job. */
  async #pickUp(fewest: number, seconds: number): Promise<Outcome> {
    const ledger = new Ledger();
    const stop = await this.#contender.work('latency', ledger);
    const sample = async (): Promise<number> => {
      await sleep(this.#idleMs);
      const payload = ledger.next();
      const start = performance.now();
      const arrival = ledger.allSeen().then(() => secondsSince(start) * 1000);
      await this.#contender.enqueue(payload, 0);
      return arrival;
    };
    while (ledger.issued < UNRECORDED_PICK_UPS) await sample();
    const pickUpMs: number[] = [];
    const took = await timed(async () => {
      for (const running = during(seconds); running() || pickUpMs.length < fewest; )
        pickUpMs.push(await sample());
    });
    await this.#lastCompletion();
    await stop();
    ledger.verify();
    return { jobs: pickUpMs.length, seconds: took, pickUpMs };
  }

  #lastCompletion(): Promise<number> {
    return until('the last completion', async () => (await this.#contender.unfinished()) === 0, {
      everyMs: 2,
    });
  }
}
