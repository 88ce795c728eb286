import type { ClaimedJob } from '../../contract/index.ts';
import type { Leasehold } from '../client.ts';
import type { ClientOptions } from '../connection.ts';
import type { Handlers } from '../handlers/routes.ts';
import { stringifyJson } from '../json/json-text.ts';
import type { Middleware } from '../middleware.ts';
import { readAs, type Task, type TaskHandler } from '../tasks/task.ts';
import type { Handler } from '../worker/handler.ts';
import { type Setup, setups, type Worker } from '../worker/worker.ts';
import { Rehearsal, type Run } from './rehearsal.ts';
import { Store } from './store.ts';
import { asRead, StoredJob, type TestJob } from './stored-job.ts';
import { testClient } from './test-client.ts';

export type TestQueueOptions = Pick<ClientOptions, 'middleware' | 'json'>;

/** The fields of the job that the handler sees. */
export interface RunOptions
  extends Partial<Pick<ClaimedJob, 'id' | 'attempt' | 'maxAttempts' | 'checkpoint'>> {
  queue?: string;
  type?: string;
  group?: string;
  metadata?: Record<string, string>;
}

export interface DrainOptions {
  /** False lets jobs fail for good without an error at the end. */
  throwOnFailure?: boolean;
  /** More runs than this are taken for a loop. Default 10,000. */
  maxRuns?: number;
}

type Workers<Payloads> =
  | Worker<Payloads>
  | readonly TaskHandler[]
  | (Handlers<Payloads> & { queues?: string[]; middleware?: readonly Middleware[] });

const MOST_JOBS_SHOWN = 10;

/** Stands in for the service in tests. It needs no server, and never waits. */
export class TestQueue {
  /** For the code under test. A `transaction` is accepted and not used. */
  readonly client: Leasehold;
  readonly #store = new Store();

  constructor({ middleware = [], json = 'plain' }: TestQueueOptions = {}) {
    this.client = testClient(this.#store, middleware, json);
  }

  /** The queue's own clock. It starts at the real time, and only `drain` moves it. */
  get now(): Date {
    return new Date(this.#store.lifecycle.now);
  }

  /** The stored jobs in any state, oldest first and children included. With a task, only those of the task. */
  enqueued(): Promise<TestJob[]>;
  enqueued<Received>(task: Task<never, unknown, Received>): Promise<TestJob<Received>[]>;
  async enqueued(task?: Task): Promise<TestJob[]> {
    const { json } = this.client;
    const jobs = [...this.#store.jobs.values()];
    if (!task) return jobs.map((job) => job.asShown(json));
    const typed = async (job: StoredJob): Promise<TestJob> => ({
      ...job.asShown(json),
      payload: await readAs(task, 'payload', job.given.payload ?? null),
    });
    return Promise.all(jobs.filter(({ given }) => given.type === task.name).map(typed));
  }

  /** Throws unless a job of the task was enqueued whose payload has these fields. Unlike `enqueued`, it is synchronous. */
  assertEnqueued<Payload>(task: Task<Payload>, fields?: NoInfer<Partial<Payload>>): void {
    const jobs = [...this.#store.jobs.values()].map((job) => job.asShown('bigint'));
    const wanted = asRead({ type: task.name, payload: fields }, 'bigint');
    if (jobs.some((job) => includes(job, wanted))) return;
    const payload = fields === undefined ? '' : ` with ${stringifyJson(fields)}`;
    const found = listed(jobs, (job) => stringifyJson(job.payload));
    throw new Error(`No ${JSON.stringify(task.name)} job was enqueued${payload}. The queue holds${found}`);
  }

  /** One attempt, as a worker would run it. Neither the job nor its children are stored. */
  run<Payload, Result>(
    handler: TaskHandler<Payload, Result>,
    payload: NoInfer<Payload>,
    options?: RunOptions,
  ): Promise<Run<Result>>;
  run<Payload>(handler: Handler<Payload>, payload?: Payload, options?: RunOptions): Promise<Run>;
  async run(
    handler: TaskHandler<unknown> | Handler,
    payload?: unknown,
    options: RunOptions = {},
  ): Promise<Run> {
    const { id = 'test', attempt = 1, checkpoint, ...fields } = options;
    const isPlain = typeof handler === 'function';
    const sent = isPlain ? { queue: 'test', payload, ...fields } : handler.task.job(payload, fields);
    const job = new StoredJob(id, asRead(sent, 'text'), this.#store.lifecycle.now);
    job.attempt = attempt;
    job.checkpoint = checkpoint;
    const run = await this.#rehearsal(isPlain ? { handler } : { tasks: [handler] }).attempt(job);
    if (isPlain || run.outcome !== 'completed' || !handler.task.result) return run;
    return { ...run, result: await readAs(handler.task, 'result', job.result ?? null) };
  }

  /** Runs jobs one at a time, in the service's order, until none is left. Rejects if one has failed for good. */
  async drain<Payloads>(workers: Workers<Payloads>, options: DrainOptions = {}): Promise<Run[]> {
    const { throwOnFailure = true, maxRuns = 10_000 } = options;
    const { jobs, lifecycle } = this.#store;
    const rehearsal = this.#rehearsal(Array.isArray(workers) ? { tasks: workers } : (workers as Setup));
    const failedBefore = new Set([...jobs.values()].filter(({ state }) => state === 'failed'));
    const runs: Run[] = [];
    for (let job = lifecycle.startNext(rehearsal.queues); job; job = lifecycle.startNext(rehearsal.queues)) {
      const run = await rehearsal.attempt(job);
      if (runs.push(run) <= maxRuns) continue;
      const last = `The last was ${nameOf(run.job)}, which was ${run.outcome}`;
      throw new Error(
        `The queue is not empty after ${maxRuns} runs. ${last}. If that is no loop, raise \`maxRuns\`.`,
      );
    }

    const failed = [...jobs.values()].filter((job) => job.state === 'failed' && !failedBefore.has(job));
    if (!throwOnFailure || failed.length === 0) return runs;
    const found = listed(
      failed.map((job) => job.asShown('plain')),
      (job) => JSON.stringify(job.errors.at(-1)?.message),
    );
    const cause = runs.findLast(
      (run) => run.thrown !== undefined && failed.some(({ id }) => id === run.job.id),
    )?.thrown;
    throw new Error(`These jobs have failed for good${found}`, { cause });
  }

  /** A worker has its own client's middleware already. */
  #rehearsal(workers: Setup): Rehearsal {
    const middleware = this.client.middleware.concat(workers.middleware ?? []);
    return new Rehearsal(this.#store, this.client, setups.get(workers) ?? { ...workers, middleware });
  }
}

function nameOf({ id, type, queue }: Pick<TestJob, 'id' | 'type' | 'queue'>): string {
  return `job ${id} (${JSON.stringify(type)} in ${queue})`;
}

function listed(jobs: TestJob[], describe: (job: TestJob) => string): string {
  const lines = jobs.slice(0, MOST_JOBS_SHOWN).map((job) => `${nameOf(job)}: ${describe(job).slice(0, 500)}`);
  if (jobs.length > MOST_JOBS_SHOWN) lines.push(`and ${jobs.length - MOST_JOBS_SHOWN} more`);
  return jobs.length === 0 ? ' no jobs.' : [':', ...lines].join('\n  ');
}

/** An object may have more fields than are wanted. A list must have just the wanted items. */
function includes(value: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null) return value === wanted;
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(wanted) && (value as unknown[]).length !== wanted.length) return false;
  return Object.entries(wanted).every(([key, part]) => includes(Reflect.get(value, key), part));
}
