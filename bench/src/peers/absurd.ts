import { execFileSync } from 'node:child_process';
import { Absurd } from 'absurd-sdk';
import type { Sql } from '../harness/database.ts';
import { pythonTool } from '../harness/python.ts';
import type { Payload, Tally } from '../load/ledger.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';
import { lastingPool } from './pool.ts';
import { checkRecorded, tenSteps, unfinishedIn } from './ten-steps.ts';

export async function open({ databaseUrl, tune }: Assignment, sql: Sql): Promise<Contender> {
  // Its tables and functions come with its command line, and not with the SDK.
  execFileSync(pythonTool('absurdctl'), ['init', '-d', databaseUrl], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const db = lastingPool({ connectionString: databaseUrl, max: tune.pool ?? 64 });
  const app = new Absurd({ db, queueName: QUEUE });
  await app.createQueue();
  let current: Tally | undefined;
  app.registerTask<Payload>({ name: 'job' }, async (payload, context) => {
    await current?.see(payload);
    await tenSteps(payload, (name, run) => context.step(name, run));
  });

  const enqueue = (payload: Payload): Promise<unknown> => app.spawn('job', payload);
  return {
    enqueue,
    enqueueMany: (payloads) => Promise.all(payloads.map(enqueue)),
    async work(_shift, tally) {
      current = tally;
      const worker = await app.startWorker({ concurrency: CALLERS });
      return async () => {
        await worker.close();
        await checkRecorded(sql, `absurd.c_${QUEUE}`, `absurd.t_${QUEUE}`);
      };
    },
    unfinished: unfinishedIn(sql, `absurd.t_${QUEUE} where state <> 'completed'`),
  };
}
