import type {
  BulkEnqueueResponse,
  ClaimRequest,
  ClaimResponse,
  Diagnostics,
  EnqueuedJob,
  Health,
  NewJob,
  QueuedJob,
} from '../contract/index.ts';
import { type CallOptions, type ClientOptions, Connection } from './connection.ts';
import { randomId } from './random-id.ts';
import { Groups } from './resources/groups.ts';
import { Jobs } from './resources/jobs.ts';
import { Keys } from './resources/keys.ts';
import { Leases } from './resources/leases.ts';
import { Queues } from './resources/queues.ts';
import { path } from './resources/resource.ts';
import { Schedules } from './resources/schedules.ts';
import { Workers } from './resources/workers.ts';

export interface BulkOptions extends CallOptions {
  /** Lines the jobs up by a hash of their content, to spread similar ones apart. */
  shuffle?: boolean;
}

/** The whole HTTP API. It needs no closing: idle connections do not keep a process alive. */
export class Leasehold {
  readonly jobs: Jobs;
  readonly leases: Leases;
  readonly queues: Queues;
  readonly groups: Groups;
  readonly schedules: Schedules;
  readonly workers: Workers;
  readonly keys: Keys;
  readonly #connection: Connection;

  constructor(options: ClientOptions = {}) {
    const connection = new Connection(options);
    this.#connection = connection;
    this.jobs = new Jobs(connection);
    this.leases = new Leases(connection);
    this.queues = new Queues(connection);
    this.groups = new Groups(connection);
    this.schedules = new Schedules(connection);
    this.workers = new Workers(connection);
    this.keys = new Keys(connection);
  }

  get url(): string {
    return this.#connection.url;
  }

  async enqueue(queue: string, job: NewJob = {}, options?: CallOptions): Promise<EnqueuedJob> {
    const [body] = this.#repeatable([job], options);
    const answer = await this.#connection.send<EnqueuedJob>(
      { method: 'POST', path: path`/v1/queues/${queue}/jobs`, body },
      options,
    );
    return asCallerSees(job, answer);
  }

  /** Stores all of the jobs or none, and answers in their order. */
  async enqueueBulk(
    jobs: readonly QueuedJob[],
    { shuffle, ...options }: BulkOptions = {},
  ): Promise<EnqueuedJob[]> {
    const asked = [...jobs];
    const body = { jobs: this.#repeatable(asked, options), shuffle };
    const answer = await this.#connection.send<BulkEnqueueResponse>(
      { method: 'POST', path: '/v1/jobs/bulk', body },
      options,
    );
    return answer.jobs.map((job, index) => asCallerSees(asked[index] as QueuedJob, job));
  }

  async claim(request: ClaimRequest, options?: CallOptions): Promise<ClaimResponse> {
    const body = { ...request, claimId: request.claimId ?? randomId() };
    return this.#connection.send(
      { method: 'POST', path: '/v1/claim', body, waitSeconds: request.waitSeconds },
      options,
    );
  }

  /** Resolves if the process is up. */
  async health(options?: CallOptions): Promise<Health> {
    return this.#connection.send({ method: 'GET', path: '/healthz' }, options);
  }

  /** Resolves if the service can reach its database. */
  async ready(options?: CallOptions): Promise<Health> {
    return this.#connection.send({ method: 'GET', path: '/readyz' }, options);
  }

  async diagnostics(options?: CallOptions): Promise<Diagnostics> {
    return this.#connection.send({ method: 'GET', path: '/v1/diagnostics' }, options);
  }

  /** A call that is never repeated does not pay for keys. */
  #repeatable<Job extends NewJob>(jobs: Job[], options: CallOptions | undefined): Job[] {
    return this.#connection.retrySeconds(options) > 0 ? withKeys(jobs) : jobs;
  }
}

/**
 * Copies the jobs, giving an `idempotencyKey` to each that has none, so that the call can be repeated. The keys
 * are new for each call and each job: two equal jobs stay two jobs. A shared prefix keeps them together in
 * the service's index.
 */
function withKeys<Job extends NewJob>(jobs: readonly Job[]): Job[] {
  const prefix = randomId();
  return jobs.map((job, index) => ({ ...job, idempotencyKey: job.idempotencyKey ?? `${prefix}-${index}` }));
}

/** The answer to a repeat calls a job a duplicate of itself. Without a key of the caller's, it was none. */
function asCallerSees(asked: NewJob, answer: EnqueuedJob): EnqueuedJob {
  const hasOwnKey = (asked.idempotencyKey ?? asked.uniqueKey ?? undefined) !== undefined;
  return hasOwnKey || !answer.duplicate ? answer : { ...answer, duplicate: false };
}
