import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Leasehold, Worker, type WorkerJob } from '../../src/client/index.ts';
import type { CrewSettings, Step } from './crew.ts';
import { type Range, Store } from './store.ts';

const CHUNK_ROWS = 1000;

const { queue, folder, msPerThousandRows }: CrewSettings = JSON.parse(process.argv[2] ?? '');
const store = new Store(folder);

const worker = new Worker({
  client: new Leasehold(),
  queues: [queue],
  handlers: {
    /** The old way: one job does it all. */
    async serial(job) {
      const range = store.changed();
      await fold(job, range);
      store.refreshSummary(range.to);
    },

    split(_, { addChildren }) {
      const { from, to } = store.changed();
      const chunks = Array.from({ length: Math.ceil((to - from) / CHUNK_ROWS) }, (_, index) => {
        const start = from + index * CHUNK_ROWS;
        return {
          type: 'chunk',
          ref: `rows-${start}`,
          payload: { from: start, to: Math.min(start + CHUNK_ROWS, to) },
        };
      });
      addChildren([...chunks, { type: 'summary', payload: to, dependsOnRefs: chunks.map(({ ref }) => ref) }]);
    },

    chunk: (job: WorkerJob<Range>) => fold(job, job.payload),
    summary: (job: WorkerJob<number>) => store.refreshSummary(job.payload),
    urgent: () => {},
  },
});

async function fold({ id, attempt }: WorkerJob, range: Range): Promise<void> {
  await tell({ kind: 'started', id, attempt, ...range });
  // Stands in for the database's work.
  await sleep(((range.to - range.from) / 1000) * msPerThousandRows);
  store.fold(id, range);
  await tell({ kind: 'folded', id, attempt, ...range });
}

/** Lets the example watch, and step in at an exact moment. */
async function tell(step: Step): Promise<void> {
  process.send?.(step);
  await once(process, 'message');
}

process.on('disconnect', () => process.exit());
process.send?.('ready');
await worker.run();
