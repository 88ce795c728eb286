import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import type { Sql } from '../harness/database.ts';
import type { Payload } from '../load/ledger.ts';
import { AHEAD, type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';

export async function open({ databaseUrl, tune }: Assignment, sql: Sql): Promise<Contender> {
  // A pool of 10 measured quicker than 25 and 64 for single jobs, and 64 quickest for the drain.
  const { pool = 10, workers = 24, batch = 2000, completeDelay = 0 } = tune;
  const shared = { connectionString: databaseUrl, maxPoolSize: pool, logger: new Logger(() => () => {}) };
  const utils = await makeWorkerUtils(shared);
  await utils.migrate();

  const batched = { completeJobBatchDelay: completeDelay, failJobBatchDelay: completeDelay };
  const settings = {
    drain: { ...batched, concurrentJobs: workers, localQueue: { size: batch } },
    work: { ...batched, concurrentJobs: CALLERS, localQueue: { size: -1 } },
    ahead: { ...batched, concurrentJobs: CALLERS, localQueue: { size: AHEAD } },
    latency: { concurrentJobs: 1 },
  };

  return {
    enqueue: (payload) => utils.addJob(QUEUE, payload),
    enqueueMany: (payloads) => utils.addJobs(payloads.map((payload) => ({ identifier: QUEUE, payload }))),
    async work(shift, tally) {
      const runner = await run({
        ...shared,
        maxPoolSize: tune.pool ?? (shift === 'drain' ? CALLERS : pool),
        noHandleSignals: true,
        crontab: '',
        preset: { worker: settings[shift] },
        taskList: { [QUEUE]: (payload) => tally.see(payload as Payload) },
      });
      return () => runner.stop();
    },
    unfinished: () => sql.number('select count(*) from graphile_worker._private_jobs'),
  };
}
