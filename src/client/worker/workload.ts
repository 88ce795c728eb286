import type { ClaimedJob } from '../../contract/index.ts';
import { Batches } from '../handlers/batches.ts';
import type { Backing } from '../handlers/context.ts';
import type { Runner } from '../handlers/runner.ts';
import { LogDelivery } from '../logging/delivery.ts';
import { startTimer } from '../waiting.ts';
import { Attempt } from './attempt.ts';
import { Condition } from './condition.ts';
import { Heartbeats } from './heartbeats.ts';
import type { Link } from './link.ts';
import { type Outcome, STUCK_SECONDS, type WorkerSettings } from './options.ts';
import { LONGEST_WAIT_MS } from './pace.ts';
import { batchedSenders, Reports } from './reports.ts';
import { Slots } from './slots.ts';
import { StepRequests } from './step-requests.ts';
import { StuckWatch } from './stuck.ts';
import { type Report, reportOnThrow, type ThrowParts } from './thrown.ts';

/** How long the last reports may take. */
const FLUSH_SECONDS = 5;

interface Parts {
  link: Link;
  runner: Runner;
  /** Called when there may be room for more jobs. */
  onRoom(): void;
}

/** The jobs in hand, each from its claim until the service has answered its report. */
export class Workload {
  readonly slots: Slots;
  readonly completions: ReturnType<typeof batchedSenders>['complete'];
  readonly #parts: Parts;
  readonly #onOutcome: WorkerSettings['onOutcome'];
  readonly #heartbeats: Heartbeats;
  readonly #logs: LogDelivery;
  readonly #backing: Backing & { batches: Batches };
  readonly #reports: Reports;
  readonly #onThrow: ThrowParts;
  readonly #stuck: StuckWatch;
  readonly #progress = new Condition();
  #unreported = 0;
  #isStopping = false;
  #surplusTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(settings: WorkerSettings, parts: Parts) {
    const { link, onRoom } = parts;
    const senders = batchedSenders(link);
    this.#parts = parts;
    this.#onOutcome = settings.onOutcome;
    this.slots = new Slots(settings);
    this.completions = senders.complete;
    this.#reports = new Reports(senders, link);
    this.#heartbeats = new Heartbeats(link, settings.heartbeatSeconds, (told) => {
      this.#stuck.watch(told);
      this.#backing.batches.review();
    });
    this.#logs = new LogDelivery(link, this.#heartbeats);
    const steps = new StepRequests(link, this.#heartbeats, this.#logs);
    const room = { running: this.slots.running, isFull: () => this.slots.isFull || this.#isStopping };
    this.#backing = {
      keeper: this.#heartbeats,
      steps,
      batches: new Batches(room, steps),
      onLogged: this.#logs.sendSoon,
    };
    this.#onThrow = {
      link,
      reports: this.#reports,
      progress: this.#progress,
      isStopping: () => this.#isStopping,
    };
    this.#stuck = new StuckWatch(settings.stuckSeconds ?? STUCK_SECONDS, link, this.slots, () => {
      this.#startWaiting();
      onRoom();
    });
  }

  accept(jobs: ClaimedJob[]): void {
    const now = performance.now();
    const attempts = jobs.map((job) => new Attempt(job, now));
    this.#unreported += attempts.length;
    this.#heartbeats.hold(attempts);
    for (const attempt of attempts) {
      if (this.#isStopping) this.#putBack(attempt);
      else this.slots.take(attempt);
    }
    this.#startWaiting(false);
    if (this.slots.pace.mayClaimAhead && !this.#surplusTimer) this.#handBackSurplus();
  }

  /** Resolves once no job is running or waiting. */
  async windDown(graceOver: AbortSignal, abortSeconds: number): Promise<void> {
    const { running, waiting } = this.slots;
    this.#isStopping = true;
    this.#progress.changed();
    this.#backing.batches.review();
    clearTimeout(this.#surplusTimer);
    for (const attempt of waiting) this.#putBack(attempt);
    await this.#progress.until(() => running.size === 0, graceOver);
    for (const attempt of running) attempt.abort('shutdown');
    await this.#progress.within(abortSeconds, () => running.size === 0);
    for (const attempt of running) this.#end(attempt, () => this.#reports.release(attempt));
  }

  async close(): Promise<void> {
    await this.#progress.within(FLUSH_SECONDS, () => this.#unreported === 0);
    this.#heartbeats.close();
    this.#logs.close();
    this.#stuck.close();
  }

  /** Releases the jobs that were claimed ahead and found no slot in time, and comes back for the next in line. */
  #handBackSurplus(): void {
    this.#surplusTimer = undefined;
    for (const attempt of this.slots.waiting) {
      const leftMs = attempt.claimedAt + LONGEST_WAIT_MS - performance.now();
      if (leftMs > 0) {
        this.#surplusTimer = startTimer(() => this.#handBackSurplus(), leftMs);
        return;
      }
      attempt.isSurplus = true;
      this.#putBack(attempt);
    }
  }

  #putBack(attempt: Attempt): void {
    this.#end(attempt, () => this.#reports.putBack(attempt));
  }

  /** A job that comes straight from a claim has not expired. One that has waited for its slot may have. */
  #startWaiting(mayHaveExpired = true): void {
    for (let next = this.slots.startNext(); next; next = this.slots.startNext()) {
      if (mayHaveExpired && next.hasExpired) this.#putBack(next);
      else this.#perform(next);
    }
    this.#backing.batches.review();
  }

  /** With `then` here and in the report: an `async` function would cost every job a promise more. */
  #perform(attempt: Attempt): void {
    void Promise.resolve(this.#parts.runner.run(attempt, this.#backing)).then(
      (result) => this.#handlerEnded(attempt, () => this.#reports.complete(attempt, result)),
      async (thrown) => this.#handlerEnded(attempt, await reportOnThrow(attempt, thrown, this.#onThrow)),
    );
  }

  #handlerEnded(attempt: Attempt, report: Report): void {
    if (attempt.abortedFor) this.#stuck.handlerEnded(attempt);
    this.#end(attempt, report);
    this.#startWaiting();
  }

  #end(attempt: Attempt, report: Report): void {
    if (attempt.isReported) return;
    attempt.isReported = true;
    attempt.takesChildren = false;
    this.#heartbeats.drop(attempt);
    this.slots.giveUp(attempt);
    this.slots.reporting++;
    this.#parts.onRoom();
    this.#progress.changed();
    const state = attempt.suspendedAs;
    if (state) this.#report(attempt, async () => ({ kind: 'released', suspended: true, state }));
    else this.#report(attempt, attempt.log ? () => this.#logs.withLastLines(attempt, report) : report);
  }

  #report(attempt: Attempt, report: Report): void {
    void (attempt.isLost ? Promise.resolve<Outcome>({ kind: 'lost' }) : report()).then(
      (outcome) => {
        if (outcome.kind === 'lost') this.#heartbeats.lose(attempt);
        this.#reported(attempt, outcome);
      },
      (error: Error) => {
        this.#parts.link.notify(attempt, `could not be reported: ${error.message}`, error);
        this.#reported(attempt, { kind: 'lost' });
      },
    );
  }

  #reported(attempt: Attempt, outcome: Outcome): void {
    const { link, onRoom } = this.#parts;
    if (this.#onOutcome && !attempt.isSurplus) link.callBack(this.#onOutcome, attempt.job, outcome);
    const wasBehind = this.slots.isBehind;
    this.slots.reporting--;
    if (wasBehind) onRoom();
    this.#unreported--;
    this.#progress.changed();
  }
}
