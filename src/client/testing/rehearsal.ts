import type { LogLine } from '../../contract/index.ts';
import type { Leasehold } from '../client.ts';
import { Batches } from '../handlers/batches.ts';
import type { Keeper } from '../handlers/context.ts';
import { Routes } from '../handlers/routes.ts';
import { Runner } from '../handlers/runner.ts';
import { verdictOn } from '../handlers/verdict.ts';
import { snapshot } from '../json/json-text.ts';
import type { JsonMode } from '../json/parse-answer.ts';
import { MAX_LINES } from '../logging/unsent-lines.ts';
import { METADATA_BYTES } from '../metadata.ts';
import { Attempt } from '../worker/attempt.ts';
import { type ClaimReading, claimReading } from '../worker/claim-reading.ts';
import { JobAborted, type WorkerJob } from '../worker/handler.ts';
import { Link } from '../worker/link.ts';
import { Reports } from '../worker/reports.ts';
import type { Setup } from '../worker/worker.ts';
import { claimNext } from './claims.ts';
import { checkSize } from './refusals.ts';
import { type Ending, type Run, storeSenders } from './run.ts';
import type { Store } from './store.ts';
import { asRead, type StoredJob } from './stored-job.ts';
import { lull, StoredSteps } from './stored-steps.ts';
import { asClaimed } from './views.ts';

/** Runs attempts through the worker's own `Runner` and `Reports`, with a store in place of the service. */
export class Rehearsal {
  readonly #store: Store;
  readonly #link: Link;
  readonly #runner: Runner;
  readonly #json: JsonMode;
  readonly #reading: ClaimReading;
  readonly #routes: Routes;
  readonly #queues: readonly string[] | undefined;

  constructor(store: Store, client: Leasehold, setup: Setup) {
    const routes = new Routes(setup, 'test');
    this.#store = store;
    this.#link = new Link(client);
    this.#runner = new Runner(routes, setup.middleware ?? [], this.#link, { guardProcess: false });
    this.#json = setup.json ?? client.json;
    this.#reading = claimReading(this.#json, routes.taskNames);
    this.#routes = routes;
    this.#queues = setup.queues ?? (routes.queues.length > 0 ? routes.queues : undefined);
  }

  /** Runs the jobs that are next, or none if none is due by `limit`. */
  next(limit: number): Promise<Run[]> {
    return this.attempts(claimNext(this.#store.lifecycle, this.#routes, this.#queues, limit));
  }

  /** Runs the jobs together. One that is not in the store changes nothing there. */
  attempts(jobs: StoredJob[]): Promise<Run[]> {
    const attempts = jobs.map((job) => new Attempt(this.#claim(job), 0));
    const running = new Set(attempts);
    const batches = new Batches(
      { running, isFull: () => true },
      { now: () => this.#store.lifecycle.now, lull },
    );
    const run = async (attempt: Attempt, index: number): Promise<Run> => {
      const ended = await this.#attempt(jobs[index] as StoredJob, attempt, batches);
      running.delete(attempt);
      batches.review();
      return ended;
    };
    return Promise.all(attempts.map(run));
  }

  #claim(job: StoredJob): WorkerJob {
    return this.#reading.adapt([asClaimed(job, this.#reading.json)])[0] as WorkerJob;
  }

  async #attempt(job: StoredJob, attempt: Attempt, batches: Batches): Promise<Run> {
    const claimed = this.#claim(job);
    const ending: Ending = { outcome: 'completed', children: [] };
    const reports = new Reports(storeSenders(this.#store, job, ending), this.#link);
    const steps = new StoredSteps(this.#store, job);
    let report: () => Promise<unknown>;
    try {
      const result = await this.#runner.run(attempt, { keeper: this.#keeper(job), steps, batches });
      report = () => reports.complete(attempt, result);
    } catch (thrown) {
      const verdict = verdictOn(thrown);
      ending.thrown = thrown;
      report = () =>
        verdict.kind === 'fail' ? reports.fail(attempt, verdict) : reports.release(attempt, verdict);
    }
    attempt.isReported = true;
    attempt.takesChildren = false;
    if (attempt.suspendedAs)
      Object.assign(ending, {
        outcome: 'released',
        suspended: true,
        reason: job.history.reason ?? undefined,
      });
    else await report();
    const { progress = null, checkpoint = null, history } = job;
    const log = this.#storeLog(job, attempt, claimed.attempt);
    const values = {
      ...{ result: ending.result, children: [...steps.children, ...ending.children], progress, checkpoint },
      ...(history.steps.size > 0 && { steps: history.claimed }),
      ...(log.length > 0 && { log }),
    };
    return { job: claimed, ...ending, ...asRead(values, this.#json) };
  }

  #storeLog(job: StoredJob, { log }: Attempt, attempt: number): LogLine[] {
    const at = new Date(this.#store.lifecycle.now).toISOString();
    const lines: LogLine[] = [];
    while (log && !log.isEmpty) {
      log.takeOldest();
      for (const { level = 'info', message } of log.leaving ?? [])
        lines.push({ at, attempt, level, message });
    }
    job.log = job.log.concat(lines).slice(-MAX_LINES);
    return lines;
  }

  #keeper(job: StoredJob): Keeper {
    return {
      progress: (attempt, value) => {
        const progress = snapshot(value);
        if (attempt.isReported) return;
        try {
          checkSize(progress, 'progress', METADATA_BYTES);
          job.progress = progress;
        } catch (error) {
          this.#link.notify(attempt, `could not report its progress: ${(error as Error).message}`, error);
        }
      },
      async checkpoint(attempt, value) {
        if (attempt.isReported) throw new JobAborted('lease_lost');
        checkSize(value, 'checkpoint');
        job.checkpoint = snapshot(value);
      },
    };
  }
}
