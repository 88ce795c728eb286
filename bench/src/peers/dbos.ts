import { DBOS } from '@dbos-inc/dbos-sdk';
import type { Sql } from '../harness/database.ts';
import type { Payload, Tally } from '../load/ledger.ts';
import { inParallel } from '../time.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';
import { lastingPool } from './pool.ts';
import { checkRecorded, tenSteps, unfinishedIn } from './ten-steps.ts';

/** Without `queued`, 64 loops call the workflow directly, which spares it the queue's statements and its polling. */
export async function open({ databaseUrl, tune }: Assignment, sql: Sql, queued = true): Promise<Contender> {
  const { pool = 10, poll = 10 } = tune;
  // Its queue starts workflows as soon as they are enqueued, so the first 64 wait here for the shift.
  let shift = Promise.withResolvers<Tally>();
  const workflow = DBOS.registerWorkflow(
    async (payload: Payload) => {
      await (await shift.promise).see(payload);
      await tenSteps(payload, (name, run) => DBOS.runStep(run, { name }));
    },
    { name: 'job' },
  );
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: databaseUrl,
    systemDatabasePool: lastingPool({ connectionString: databaseUrl, max: pool }),
    logLevel: 'error',
    runAdminServer: false,
  });
  await DBOS.launch();
  if (queued) await DBOS.registerQueue(QUEUE, { workerConcurrency: CALLERS, minPollingIntervalMs: poll });

  const stock: Payload[] = [];
  const enqueue = async (payload: Payload): Promise<unknown> =>
    queued ? DBOS.startWorkflow(workflow, { queueName: QUEUE })(payload) : stock.push(payload);
  return {
    enqueue,
    enqueueMany: (payloads) => Promise.all(payloads.map(enqueue)),
    async work(_shift, tally) {
      shift.resolve(tally);
      const loops = inParallel(CALLERS, async () => {
        for (let payload = stock.pop(); payload; payload = stock.pop()) await workflow(payload);
      });
      return async () => {
        await loops;
        shift = Promise.withResolvers();
        await checkRecorded(sql, 'dbos.operation_outputs', 'dbos.workflow_status');
      };
    },
    unfinished: unfinishedIn(sql, `dbos.workflow_status where status <> 'SUCCESS'`),
  };
}
