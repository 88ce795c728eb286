// The worker under test:  worker.ts SETTINGS
import { Leasehold, Worker } from '../../../../src/client/index.ts';

const { queue, concurrency, grace, pollInterval, cooldown } = JSON.parse(process.argv[2]);

const worker = new Worker<{ download: { url: string } }>({
  client: new Leasehold(),
  queues: [queue],
  concurrency,
  pollIntervalSeconds: pollInterval,
  cooldownSeconds: cooldown,
  handlers: { download: async ({ payload }, { signal }) => (await fetch(payload.url, { signal })).json() },
});
process.once('SIGTERM', () => worker.stop({ graceSeconds: grace }));
await worker.run();
