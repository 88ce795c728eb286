import { PgBoss } from 'pg-boss';
import type { Sql } from '../harness/database.ts';
import type { Payload } from '../load/ledger.ts';
import { inParallel } from '../time.ts';
import { type Assignment, CALLERS, type Contender, QUEUE } from './contender.ts';

export async function open({ databaseUrl, instances, tune }: Assignment, sql: Sql): Promise<Contender> {
  const { pool = 25, workers = 4, batch = 2000 } = tune;
  // Among many instances, none is burdened with maintenance, schedules or a listener.
  const alone = instances === 1;
  const boss = new PgBoss({
    connectionString: databaseUrl,
    max: pool,
    useListenNotify: alone,
    supervise: alone,
    schedule: alone,
  });
  await boss.start();
  await boss.createQueue(QUEUE);

  return {
    enqueue: (payload) => boss.send(QUEUE, payload),
    enqueueMany: (payloads) =>
      boss.insert(
        QUEUE,
        payloads.map((data) => ({ data })),
      ),
    async work(shift, tally) {
      if (shift === 'latency') {
        // NOTIFY makes commits take turns, so it is on only where it helps.
        await boss.updateQueue(QUEUE, { notify: true });
        await boss.work<Payload>(
          QUEUE,
          { pollingIntervalSeconds: 0.5, notifyPollingIntervalSeconds: 0.5 },
          async (jobs) => {
            for (const job of jobs) tally.see(job.data);
          },
        );
        return () => boss.offWork(QUEUE).then(() => boss.updateQueue(QUEUE, { notify: false }));
      }
      // Loops of fetch and complete, since work() pauses between fetches of one job.
      const batchSize = shift === 'drain' ? batch : 1;
      const loops = inParallel(shift === 'drain' ? workers : CALLERS / instances, async () => {
        while (tally.wanted()) {
          const jobs = await boss.fetch<Payload>(QUEUE, { batchSize });
          if (jobs.length === 0) return;
          for (const job of jobs) tally.see(job.data);
          await boss.complete(
            QUEUE,
            jobs.map((job) => job.id),
          );
        }
      });
      return () => loops;
    },
    unfinished: () => sql.number(`select count(*) from pgboss.job where state <> 'completed'`),
  };
}
