import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import type { Sql } from '../harness/database.ts';
import type { Payload } from '../load/ledger.ts';
import { AHEAD, type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';
import { lastingPool } from './pool.ts';

export async function open({ databaseUrl, instances, tune }: Assignment, sql: Sql): Promise<Contender> {
  // A pool of 10 measured quicker than 25 and 64 for single jobs, and 64 quickest for the drain.
  // Producers keep 10 even at a distance: each call sends a NOTIFY, so their commits take turns.
  const { producerPool = 10, pool = 10, workers = 24, batch = 2000, completeDelay = 0 } = tune;
  const logger = new Logger(() => () => {});
  const utils = await makeWorkerUtils({ connectionString: databaseUrl, maxPoolSize: producerPool, logger });
  await utils.migrate();

  const workPool = lastingPool({ connectionString: databaseUrl, max: pool });
  const drainPool = lastingPool({ connectionString: databaseUrl, max: tune.pool ?? CALLERS });
  const batched = { completeJobBatchDelay: completeDelay, failJobBatchDelay: completeDelay };
  const settings = {
    drain: { ...batched, concurrentJobs: workers, localQueue: { size: batch } },
    work: { ...batched, concurrentJobs: CALLERS / instances, localQueue: { size: -1 } },
    ahead: { ...batched, concurrentJobs: CALLERS, localQueue: { size: AHEAD } },
    latency: { concurrentJobs: 1 },
  };

  return {
    enqueue: (payload) => utils.addJob(QUEUE, payload),
    enqueueMany: (payloads) => utils.addJobs(payloads.map((payload) => ({ identifier: QUEUE, payload }))),
    async work(shift, tally) {
      const runner = await run({
        logger,
        pgPool: shift === 'drain' ? drainPool : workPool,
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
