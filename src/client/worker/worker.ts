import type { ClaimedJob } from '../../contract/index.ts';
import { randomId } from '../random-id.ts';
import { pause, startTimer } from '../waiting.ts';
import { Attempt } from './attempt.ts';
import { Condition } from './condition.ts';
import { Context } from './context.ts';
import { type Fetcher, fetchersFor } from './fetcher.ts';
import { FailJob, type Handler, ReleaseJob } from './handler.ts';
import { Heartbeats } from './heartbeats.ts';
import { Link } from './link.ts';
import { checkOptions, type Outcome, type WorkerOptions } from './options.ts';
import { LONGEST_WAIT_MS } from './pace.ts';
import { Reports } from './reports.ts';
import { Slots } from './slots.ts';

export interface StopOptions {
  /** How long running jobs may go on before their signals are aborted. Default 20. */
  graceSeconds?: number;
  /** How long handlers then get to wind up, before their jobs are released regardless. Default 5. */
  abortSeconds?: number;
}

/** How long the last reports may take. */
const FLUSH_SECONDS = 5;

/** Claims jobs, runs their handlers, keeps their leases alive and reports how they end. */
export class Worker<Payloads = Record<string, unknown>> {
  readonly id: string;
  readonly #options: WorkerOptions<Payloads>;
  readonly #handlers: Map<string | null, Handler>;
  readonly #link: Link;
  readonly #slots: Slots;
  readonly #heartbeats: Heartbeats;
  readonly #reports: Reports;
  readonly #fetchers: Fetcher[];
  readonly #progress = new Condition();
  readonly #graceOver = new AbortController();
  readonly #ended = new AbortController();
  #unreported = 0;
  #surplusTimer: ReturnType<typeof setTimeout> | undefined;
  #running: Promise<void> | undefined;
  #windingDown: Promise<void> | undefined;

  constructor(options: WorkerOptions<Payloads>) {
    checkOptions(options);
    this.id = options.workerId ?? defaultId();
    this.#options = options;
    this.#handlers = new Map(Object.entries((options.handlers ?? {}) as Record<string, Handler>));
    this.#link = new Link(options.client, options.onError);
    this.#slots = new Slots(options);
    this.#heartbeats = new Heartbeats(this.#link, options.heartbeatSeconds);
    this.#reports = new Reports(this.#link);
    this.#fetchers = fetchersFor(
      { ...options, workerId: this.id },
      {
        link: this.#link,
        slots: this.#slots,
        completions: this.#reports.completions,
        onJobs: (jobs) => this.#accept(jobs),
      },
    );
  }

  /** Works until `stop` has finished. Rejects, after stopping, if the service refuses the key or the claim. */
  run(): Promise<void> {
    this.#running ??= this.#fetch().finally(async () => {
      await (this.#windingDown ?? this.#beginStop({}));
      await this.#waitFor(() => this.#unreported === 0, FLUSH_SECONDS);
      this.#heartbeats.close();
      this.#link.close();
      this.#ended.abort();
    });
    return this.#running;
  }

  /** Stops claiming, lets jobs finish, and releases those that do not. A second call can shorten the grace. */
  async stop(options: StopOptions = {}): Promise<void> {
    void this.#beginStop(options);
    // Why it ended is for the caller of `run` to hear.
    await Promise.allSettled([this.run()]);
  }

  /** A refusal of one fetcher's claim stops the other, whose last jobs must still be released. */
  async #fetch(): Promise<void> {
    const runs = this.#fetchers.map((fetcher) => fetcher.run().finally(() => this.#stopFetching()));
    await Promise.allSettled(runs);
    await Promise.all(runs);
  }

  #stopFetching(): void {
    for (const fetcher of this.#fetchers) fetcher.stop();
  }

  #beginStop({ graceSeconds = 20, abortSeconds = 5 }: StopOptions): Promise<void> {
    this.#stopFetching();
    void pause(graceSeconds * 1000, this.#ended.signal).then(() => this.#graceOver.abort());
    this.#windingDown ??= this.#windDown(abortSeconds);
    return this.#windingDown;
  }

  async #windDown(abortSeconds: number): Promise<void> {
    const { running, waiting } = this.#slots;
    clearTimeout(this.#surplusTimer);
    for (const attempt of waiting) this.#end(attempt, () => this.#reports.putBack(attempt));
    await this.#progress.until(() => running.size === 0, this.#graceOver.signal);
    for (const attempt of running) attempt.abort('shutdown');
    await this.#waitFor(() => running.size === 0, abortSeconds);
    for (const attempt of running) this.#end(attempt, () => this.#reports.release(attempt));
  }

  #accept(jobs: ClaimedJob[]): void {
    const now = performance.now();
    const attempts = jobs.map((job) => new Attempt(job, now));
    this.#unreported += attempts.length;
    this.#heartbeats.hold(attempts);
    for (const attempt of attempts) {
      if (this.#windingDown) this.#end(attempt, () => this.#reports.putBack(attempt));
      else this.#slots.take(attempt);
    }
    this.#startWaiting();
    if (this.#slots.pace.mayClaimAhead && !this.#surplusTimer) this.#handBackSurplus();
  }

  /** Releases the jobs that were claimed ahead and found no slot in time, and comes back for the next in line. */
  #handBackSurplus(): void {
    this.#surplusTimer = undefined;
    for (const attempt of this.#slots.waiting) {
      const leftMs = attempt.claimedAt + LONGEST_WAIT_MS - performance.now();
      if (leftMs > 0) {
        this.#surplusTimer = startTimer(() => this.#handBackSurplus(), leftMs);
        return;
      }
      attempt.isSurplus = true;
      this.#end(attempt, () => this.#reports.putBack(attempt));
    }
  }

  #startWaiting(): void {
    for (let next = this.#slots.startNext(); next; next = this.#slots.startNext()) void this.#perform(next);
  }

  async #perform(attempt: Attempt): Promise<void> {
    const reports = this.#reports;
    let report: () => Promise<Outcome>;
    try {
      const result = await this.#handle(attempt);
      report = () => reports.complete(attempt, result);
    } catch (thrown) {
      // A handler that stopped when asked to has not failed.
      if (thrown instanceof ReleaseJob) report = () => reports.release(attempt, thrown.options);
      else if (attempt.abortedFor) report = () => reports.release(attempt);
      else report = () => reports.fail(attempt, thrown);
    }
    this.#end(attempt, report);
    this.#startWaiting();
  }

  /** Rejects rather than throws, so that a thousand jobs that fail at once do not nest. */
  #handle(attempt: Attempt): unknown {
    try {
      // A job may have been cancelled or lost while it waited for a slot.
      if (attempt.abortedFor) throw attempt.signal.reason;
      const handler = this.#handlerFor(attempt.job);
      return handler(attempt.job, new Context(attempt, this.#heartbeats));
    } catch (thrown) {
      return Promise.reject(thrown);
    }
  }

  #handlerFor({ type }: ClaimedJob): Handler {
    const handler = this.#handlers.get(type) ?? this.#options.handler;
    if (handler) return handler;
    throw new FailJob(`Worker ${this.id} has no handler for the type ${JSON.stringify(type)}`, {
      code: 'unknown_type',
    });
  }

  #end(attempt: Attempt, report: () => Promise<Outcome>): void {
    if (attempt.isReported) return;
    attempt.isReported = true;
    this.#heartbeats.drop(attempt);
    this.#slots.giveUp(attempt);
    this.#slots.reporting++;
    for (const fetcher of this.#fetchers) fetcher.slotFreed();
    this.#progress.changed();
    void this.#report(attempt, report);
  }

  async #report(attempt: Attempt, report: () => Promise<Outcome>): Promise<void> {
    let outcome: Outcome = { kind: 'lost' };
    try {
      if (!attempt.isLost) outcome = await report();
    } catch (error) {
      this.#link.warn(error);
    }
    try {
      if (!attempt.isSurplus) this.#options.onOutcome?.(attempt.job, outcome);
    } catch (error) {
      this.#link.warn(error);
    }
    const wasBehind = this.#slots.isBehind;
    this.#slots.reporting--;
    if (wasBehind) for (const fetcher of this.#fetchers) fetcher.slotFreed();
    this.#unreported--;
    this.#progress.changed();
  }

  async #waitFor(holds: () => boolean, seconds: number): Promise<void> {
    const timeout = new AbortController();
    const timer = startTimer(() => timeout.abort(), seconds * 1000);
    await this.#progress.until(holds, timeout.signal);
    clearTimeout(timer);
  }
}

function defaultId(): string {
  const node = globalThis.process;
  const host = node?.getBuiltinModule?.('node:os').hostname().slice(0, 200) ?? 'worker';
  return [host, node?.pid, randomId().slice(0, 4)].filter(Boolean).join('-');
}
