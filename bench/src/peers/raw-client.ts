// The service without the shipped client: a raw socket for each caller, no idempotency keys and no heartbeats.
import type { Sql } from '../harness/database.ts';
import { Api, leaseOf } from '../load/api.ts';
import { BATCH_CREW, exchange, work } from '../load/drain.ts';
import type { Tally } from '../load/ledger.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';
import { liveJobs } from './leasehold.ts';

/** One worker in a long poll. A job without a payload tells it to stop. */
function waitForJobs(api: Api, tally: Tally): () => Promise<unknown> {
  async function loop(): Promise<void> {
    for (let stopped = false; !stopped; ) {
      const jobs = await exchange(api, { queues: [QUEUE], waitSeconds: 30 });
      for (const { payload } of jobs) {
        if (payload) tally.see(payload);
        else stopped = true;
      }
      await exchange(api, { queues: [QUEUE], maxJobs: 0, complete: jobs.map(leaseOf) });
    }
  }
  const looping = loop();
  return () => Promise.all([api.enqueue(QUEUE, {}), looping]);
}

export async function open({ serverUrl, key, tune }: Assignment, sql: Sql): Promise<Contender> {
  const api = new Api(serverUrl, key);
  return {
    enqueue: (payload) => api.enqueue(QUEUE, { payload }),
    enqueueMany: (payloads) => api.enqueueMany(payloads.map((payload) => ({ queue: QUEUE, payload }))),
    async work(shift, tally) {
      if (shift === 'latency') return waitForJobs(api, tally);
      const working = work(
        api,
        QUEUE,
        shift === 'drain' ? { ...BATCH_CREW, ...tune } : { workers: CALLERS, batch: 1 },
        tally,
      );
      return () => working;
    },
    unfinished: () => liveJobs(sql),
  };
}
