import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, type Leasehold, type QueuePatch, Worker } from '../../src/client/index.ts';
import { scratchName } from '../support/service.ts';
import { until } from '../support/until.ts';

export const BROKEN = 'example.com/always-fails';
export const FLAKY = 'example.com/fails-every-other-time';

/** A queue, its worker, and the sync that enqueues every repository again. */
export class Indexer {
  readonly queue = scratchName('repositories');
  /** For each sync, the milliseconds until all the healthy repositories were indexed. */
  readonly syncMs: number[] = [];
  healthyIndexed = 0;
  readonly #client: Leasehold;
  readonly #healthy: string[];
  readonly #troubled: string[];
  readonly #worker: Worker;
  #flakyTries = 0;

  constructor(client: Leasehold, healthy: number, troubled: string[]) {
    this.#client = client;
    this.#healthy = Array.from({ length: healthy }, (_, index) => `example.com/healthy-${index}`);
    this.#troubled = troubled;
    this.#worker = new Worker({
      client,
      queues: [this.queue],
      concurrency: 100,
      handler: ({ group }) => this.#index(group),
      onOutcome: ({ group }, { kind }) => {
        if (kind === 'completed' && group !== FLAKY) this.healthyIndexed++;
      },
      // The restart is on purpose.
      onError: () => {},
    });
  }

  async start(settings: QueuePatch): Promise<void> {
    await this.#client.queues.patch(this.queue, settings);
    void this.#worker.run();
  }

  async sync(): Promise<void> {
    const target = this.healthyIndexed + this.#healthy.length;
    const startedAt = performance.now();
    const ids = await this.enqueue([...this.#troubled, ...this.#healthy], 'options-1');
    await until(() => this.healthyIndexed >= target);
    this.syncMs.push(performance.now() - startedAt);
    for (const id of ids.slice(0, this.#troubled.length)) await until(() => this.#isTriedOrBlocked(id));
  }

  /** One group per repository. The unique key keeps a blocked one from piling up jobs; the next sync is its retry. */
  async enqueue(repositories: string[], optionsHash: string): Promise<string[]> {
    const jobs = await this.#client.enqueueBulk(
      repositories.map((repository) => ({
        queue: this.queue,
        group: repository,
        groupVersion: optionsHash,
        uniqueKey: repository,
        maxAttempts: 1,
      })),
    );
    return jobs.map(({ id }) => id);
  }

  /** When each attempt on the repository started, by the service's clock, in milliseconds. */
  async attempts(repository: string): Promise<number[]> {
    const jobs: Job[] = [];
    for await (const job of this.#client.jobs.list({ queue: this.queue, group: repository })) jobs.push(job);
    return jobs.flatMap(({ startedAt }) => (startedAt ? [Date.parse(startedAt)] : [])).reverse();
  }

  async close(): Promise<void> {
    await this.#worker.stop();
    await this.#client.queues.delete(this.queue, { force: true });
  }

  async #index(repository: string | null): Promise<void> {
    const fails = repository === BROKEN || (repository === FLAKY && this.#flakyTries++ % 2 === 0);
    // Stands in for the indexer, which takes longer to give up than to succeed.
    await sleep(fails ? 50 : 5);
    if (fails) throw new Error('The indexer ran out of memory');
  }

  async #isTriedOrBlocked(id: string): Promise<boolean> {
    const { finishedAt, reason } = await this.#client.jobs.get(id);
    return finishedAt !== null || reason?.code === 'group_backoff';
  }
}
