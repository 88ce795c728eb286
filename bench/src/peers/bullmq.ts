import { createPostgresBackend, DEFAULT_SCHEMA, type Job, Queue, Worker } from 'bullmq';
import type { Payload } from '../load/ledger.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';
import { lastingPool } from './pool.ts';

type Processor = (job: Job<Payload>) => Promise<void>;

function onRedis({ serverUrl }: Assignment) {
  const { hostname, port } = new URL(serverUrl);
  const connection = { host: hostname, port: Number(port) };
  return {
    queue: new Queue(QUEUE, { connection }),
    worker: (processor: Processor, concurrency: number) =>
      new Worker(QUEUE, processor, { connection, concurrency, removeOnComplete: { count: 0 } }),
  };
}

function onPostgres({ databaseUrl, tune }: Assignment) {
  const connection = { connectionString: databaseUrl, max: tune.pool ?? 10, migrate: true };
  // One more, since the worker takes its listener from a pool that it is given.
  const pool = lastingPool({
    connectionString: databaseUrl,
    max: connection.max + 1,
    keepAlive: true,
    options: `-c search_path=${DEFAULT_SCHEMA}`,
  });
  return {
    queue: new Queue(QUEUE, { connection }, createPostgresBackend),
    worker: (processor: Processor, concurrency: number) =>
      new Worker(QUEUE, processor, { connection: pool, concurrency }, createPostgresBackend),
  };
}

export async function open(assignment: Assignment): Promise<Contender> {
  const { queue, worker } = assignment.serverUrl ? onRedis(assignment) : onPostgres(assignment);
  await queue.waitUntilReady();
  // BullMQ has no batch fetch: it drains as it works, since a concurrency of 300 measured no quicker.
  const concurrency = {
    drain: assignment.tune.workers ?? CALLERS,
    work: CALLERS / assignment.instances,
    ahead: CALLERS,
    latency: 1,
  };

  return {
    enqueue: (payload) => queue.add(QUEUE, payload),
    enqueueMany: (payloads) => queue.addBulk(payloads.map((data) => ({ name: QUEUE, data }))),
    async work(shift, tally) {
      const started = worker(async (job) => tally.see(job.data), concurrency[shift]);
      await started.waitUntilReady();
      return () => started.close();
    },
    unfinished: () => queue.getJobCountByTypes('waiting', 'active', 'delayed', 'failed'),
  };
}
