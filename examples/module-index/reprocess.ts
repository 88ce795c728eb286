import { setTimeout as sleep } from 'node:timers/promises';
import { type Leasehold, ReleaseJob, Worker, type WorkerJob } from '../../src/client/index.ts';
import { scratchName } from '../support/service.ts';
import { until } from '../support/until.ts';
import { MIB, type ModuleVersion } from './catalog.ts';

export const WORKERS = 8;
export const MEMORY_KIB = 100 * MIB;
const SLOTS = 8;

export interface Run {
  /** In the order in which they finished, with the seconds since the start. */
  done: (ModuleVersion & { at: number })[];
  /** Jobs that a worker handed back because they did not fit beside its others. */
  shed: number;
  /** The most memory that a worker's jobs asked for together, when it had more than one. */
  peakKib: number;
}

/** Reprocesses every version. `sized` is the only difference between the two runs that are compared. */
export async function reprocess(client: Leasehold, versions: ModuleVersion[], sized: boolean): Promise<Run> {
  const queue = scratchName('modules');
  // These jobs take milliseconds, so the default minute of being passed over is scaled down with them.
  await client.queues.patch(queue, { maxPassOverSeconds: 0.05 });
  await client.enqueueBulk(
    versions.map((version) => ({
      queue,
      type: 'index',
      payload: version,
      priority: version.isLatest ? 10 : 0,
      cost: sized ? version.kib : undefined,
    })),
    { shuffle: sized },
  );

  const run: Run = { done: [], shed: 0, peakKib: 0 };
  const startedAt = performance.now();
  const workers = Array.from({ length: WORKERS }, () => {
    const handlers = { index: indexer(run, startedAt) };
    return new Worker({
      client,
      queues: [queue],
      concurrency: SLOTS,
      capacity: sized ? MEMORY_KIB : undefined,
      handlers,
    });
  });
  try {
    await Promise.race([
      until(() => run.done.length >= versions.length),
      ...workers.map((worker) => worker.run()),
    ]);
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await client.queues.delete(queue, { force: true });
  }
  return run;
}

/** One worker's handler. It keeps its own books on memory, and sheds a job that would exhaust it. */
function indexer(run: Run, startedAt: number): (job: WorkerJob<ModuleVersion>) => Promise<void> {
  let usedKib = 0;
  return async ({ payload: version }) => {
    if (usedKib > 0) {
      run.peakKib = Math.max(run.peakKib, usedKib + version.kib);
      if (usedKib + version.kib > MEMORY_KIB) {
        run.shed++;
        throw new ReleaseJob({ delaySeconds: 0.25 });
      }
    }
    usedKib += version.kib;
    // Stands in for the download and the analysis.
    await sleep(10 + version.kib / MIB);
    usedKib -= version.kib;
    run.done.push({ ...version, at: (performance.now() - startedAt) / 1000 });
  };
}
