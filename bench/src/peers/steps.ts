import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger } from '../load/ledger.ts';
import { during, inParallel, secondsSince, timed, until } from '../time.ts';
import { CALLERS, type Contender, type Outcome, type Shift, type Step } from './contender.ts';

/** Long enough for every contender to have gone back to waiting. */
const IDLE_MS = 8;
/** The first pick-ups of a new worker open its connections. */
const UNRECORDED_PICK_UPS = 10;
const BULK_CALLERS = 4;
const BULK_JOBS = 1000;

/** What a contender in Node does at each step. River's counterpart is in river/steps.go. */
export class Steps {
  readonly #contender: Contender;
  #stocked = new Ledger();

  constructor(contender: Contender) {
    this.#contender = contender;
  }

  take({ name, jobs = 0, seconds = 0 }: Step): Promise<Outcome> {
    const contender = this.#contender;
    switch (name) {
      case 'stock':
        return this.#stock(jobs);
      case 'enqueue':
        return this.#enqueueFor(seconds, CALLERS, (ledger) => contender.enqueue(ledger.next()));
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
    call: (ledger: Ledger) => Promise<unknown>,
  ): Promise<Outcome> {
    const ledger = new Ledger();
    const before = await this.#contender.unfinished();
    const took = await timed(() => {
      const running = during(seconds);
      return inParallel(callers, async () => {
        while (running()) await call(ledger);
      });
    });
    const stored = (await this.#contender.unfinished()) - before;
    if (stored !== ledger.issued) throw new Error(`${ledger.issued} jobs were sent, and ${stored} stored.`);
    return { jobs: stored, seconds: took };
  }

  async #workOff(shift: Shift): Promise<Outcome> {
    const ledger = this.#stocked;
    const stop = await this.#contender.work(shift, ledger);
    // A library's start-up is not held against it, and the jobs that it worked meanwhile do not count.
    const [start, jobs] = [performance.now(), ledger.issued - ledger.seen];
    await ledger.allSeen();
    const end = await this.#lastCompletion();
    await stop();
    ledger.verify();
    return { jobs, seconds: (end - start) / 1000 };
  }

  /** Milliseconds from the call to enqueue until an idle worker has the job. */
  async #pickUp(fewest: number, seconds: number): Promise<Outcome> {
    const ledger = new Ledger();
    const stop = await this.#contender.work('latency', ledger);
    const sample = async (): Promise<number> => {
      await sleep(IDLE_MS);
      const payload = ledger.next();
      const start = performance.now();
      const arrival = ledger.allSeen().then(() => secondsSince(start) * 1000);
      await this.#contender.enqueue(payload);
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
