import type {
  ClaimRequest,
  ClaimResponse,
  Diagnostics,
  EnqueuedJob,
  Health,
  NewJob,
  QueuedJob,
} from '../contract/index.ts';
import { type CallOptions, type ClientOptions, Connection } from './connection.ts';
import { BatchRoute } from './enqueue/batch-route.ts';
import { BulkEnqueues } from './enqueue/bulk.ts';
import { MergedEnqueues } from './enqueue/merged.ts';
import { randomId } from './random-id.ts';
import { Groups } from './resources/groups.ts';
import { Jobs } from './resources/jobs.ts';
import { Keys } from './resources/keys.ts';
import { Leases } from './resources/leases.ts';
import { Queues } from './resources/queues.ts';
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
  readonly #merged: MergedEnqueues;
  readonly #bulk: BulkEnqueues;

  constructor(options: ClientOptions = {}) {
    const connection = new Connection(options);
    this.#connection = connection;
    const route = new BatchRoute(connection);
    this.#merged = new MergedEnqueues(connection, route);
    this.#bulk = new BulkEnqueues(connection, route);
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

  /** Calls that overlap share a request, and each is answered as if it had made its own. */
  enqueue(queue: string, job: NewJob = {}, options?: CallOptions): Promise<EnqueuedJob> {
    return this.#merged.enqueue(queue, job, options);
  }

  /** Stores all of the jobs or none, and answers in their order. */
  async enqueueBulk(
    jobs: readonly QueuedJob[],
    { shuffle, ...options }: BulkOptions = {},
  ): Promise<EnqueuedJob[]> {
    return this.#bulk.enqueue({ jobs: [...jobs], shuffle }, options);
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
}
