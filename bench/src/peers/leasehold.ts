import type { Sql } from '../harness/database.ts';
import { loadBuilt } from '../harness/product.ts';
import type { Payload } from '../load/ledger.ts';
import { AHEAD, type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';

export const liveJobs = (sql: Sql): Promise<number> => sql.number('select count(*) from leasehold.live_jobs');

/** The shipped client and worker. Whatever is not named here is their default. */
export async function open(
  { dist, serverUrl, key, instances, tune }: Assignment,
  sql: Sql,
): Promise<Contender> {
  const { Leasehold, Worker } = await loadBuilt(dist, 'client/index');
  const client = new Leasehold({ url: serverUrl, key });
  const settings = {
    latency: { concurrency: 1 },
    work: { concurrency: CALLERS / instances },
    ahead: { concurrency: CALLERS, prefetch: AHEAD },
    drain: { concurrency: tune.workers ?? 4000 },
  };

  return {
    enqueue: (payload) => client.enqueue(QUEUE, { payload }),
    enqueueMany: (payloads) => client.enqueueBulk(payloads.map((payload) => ({ queue: QUEUE, payload }))),
    async work(shift, tally) {
      const worker = new Worker({
        client,
        queues: [QUEUE],
        ...settings[shift],
        handler: (job) => tally.see(job.payload as Payload),
      });
      const running = worker.run();
      return () => Promise.all([worker.stop(), running]);
    },
    unfinished: () => liveJobs(sql),
  };
}
