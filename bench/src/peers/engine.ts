// The limit that the database sets: the service's own statements, coalesced as usual, called without HTTP.
import type { Sql } from '../harness/database.ts';
import { loadBuilt } from '../harness/product.ts';
import type { Calls } from '../load/api.ts';
import type { Assignment, Contender } from './contender.ts';
import { contenderFor } from './leasehold.ts';

export async function open({ dist, databaseUrl, tune }: Assignment, sql: Sql): Promise<Contender> {
  const { readConfig } = await loadBuilt(dist, 'cli/config');
  const { startService } = await loadBuilt(dist, 'cli/service');
  const { RawJson, rawText } = await loadBuilt(dist, 'contract/raw-json');
  const { ALWAYS_PRESENT, UNRESTRICTED } = await loadBuilt(dist, 'engine/access');
  const { claim } = await loadBuilt(dist, 'engine/dispatch/claim');
  const { engine } = await startService(readConfig({ databaseUrl, port: '0', logLevel: 'silent' }, {}));

  const calls: Calls = {
    enqueue: (queue, job) => calls.enqueueMany([{ queue, ...job }]),
    enqueueMany(jobs) {
      const raw = jobs.map(({ queue, payload }) => ({
        queue,
        payload: new RawJson(JSON.stringify(payload)),
      }));
      return engine.enqueue(UNRESTRICTED, raw, { path: 'jobs' });
    },
    async claim({ queues, maxJobs, complete }) {
      const request = { queues, maxJobs, complete: complete?.length ? complete : undefined };
      const { jobs, completed } = await claim(engine, UNRESTRICTED, request, ALWAYS_PRESENT);
      const parsed = jobs.map(({ id, leaseToken, group, payload }) => ({
        id,
        leaseToken,
        group,
        payload: JSON.parse(rawText(payload) ?? 'null'),
      }));
      return { jobs: parsed, completed };
    },
  };
  return contenderFor(calls, sql, tune);
}
