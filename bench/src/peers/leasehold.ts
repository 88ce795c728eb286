import type { Sql } from '../harness/database.ts';
import { Api, type Calls, leaseOf } from '../load/api.ts';
import { BATCH_CREW, exchange, work } from '../load/drain.ts';
import type { Tally } from '../load/ledger.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';

/** One worker in a long poll. A job without a payload tells it to stop. */
function waitForJobs(calls: Calls, tally: Tally): () => Promise<unknown> {
  async function loop(): Promise<void> {
    for (let stopped = false; !stopped; ) {
      const jobs = await exchange(calls, { queues: [QUEUE], waitSeconds: 30 });
      for (const { payload } of jobs) {
        if (payload) tally.see(payload);
        else stopped = true;
      }
      await exchange(calls, { queues: [QUEUE], maxJobs: 0, complete: jobs.map(leaseOf) });
    }
  }
  const looping = loop();
  return () => Promise.all([calls.enqueue(QUEUE, {}), looping]);
}

export function contenderFor(calls: Calls, sql: Sql, tune: Assignment['tune']): Contender {
  const crews = { drain: { ...BATCH_CREW, ...tune }, work: { workers: CALLERS, batch: 1 } };
  return {
    enqueue: (payload) => calls.enqueue(QUEUE, { payload }),
    enqueueMany: (payloads) => calls.enqueueMany(payloads.map((payload) => ({ queue: QUEUE, payload }))),
    async work(workload, tally) {
      if (workload === 'latency') return waitForJobs(calls, tally);
      const working = work(calls, QUEUE, crews[workload], tally);
      return () => working;
    },
    drained: async () => !(await sql.number('select exists (select from leasehold.live_jobs)')),
  };
}

export async function open({ serverUrl, key, tune }: Assignment, sql: Sql): Promise<Contender> {
  return contenderFor(new Api(serverUrl, key), sql, tune);
}
