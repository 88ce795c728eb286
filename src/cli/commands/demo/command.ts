import { setTimeout as pause } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { ApiError, type Leasehold } from '../../../client/index.ts';
import { action, type Context, type Host, interruption } from '../action.ts';
import { deleteWhole } from '../queues-delete.ts';
import { counted, duration, tally } from '../terminal/words.ts';
import { seconds, upTo } from '../values.ts';
import { QUEUES, SCHEDULES } from './setting.ts';
import { openingJobs, randomJobs, tide } from './traffic.ts';
import { demoWorkers } from './workers.ts';

type Flags = { duration: number; rate: number; clean?: boolean };
type Counts = Record<'enqueued' | 'completed' | 'failed', number>;

const STEP_MS = 250;

export function addDemo(demo: Command, host: Host): void {
  demo
    .summary('fill a running service with traffic to look at')
    .description(
      'Runs producers, workers and schedules on five queues named demo.*, with tenants, failures and workflows. When it ends its schedules go, and its jobs stay until --clean.',
    )
    .addOption(new Option('--duration <duration>', 'how long it runs').argParser(seconds).default(600, '10m'))
    .option('--rate <number>', 'new jobs a second, on average', upTo(200), 20)
    .option('--clean', "delete the demo's queues and schedules, and do nothing else");
  action<Flags>(host, demo, (context) => (context.flags.clean ? clean(context) : run(context)));
}

async function run(context: Context<Flags>): Promise<void> {
  const { client, terminal, flags } = context;
  const interrupted = interruption(context.host);
  for (const [name, settings] of Object.entries(QUEUES)) await client.queues.patch(name, settings);

  const counts: Counts = { enqueued: 0, completed: 0, failed: 0 };
  const workers = demoWorkers(flags.rate, {
    client: context.connect({ json: 'plain' }),
    onError: (error) => terminal.remark(error.message),
    onOutcome: (_, { state }) => {
      if (state === 'completed' || state === 'failed') counts[state]++;
    },
  });
  const ended = new AbortController();
  try {
    for (const [name, schedule] of Object.entries(SCHEDULES)) await client.schedules.put(name, schedule);
    terminal.remark(`Running for ${duration(flags.duration)}, or until Ctrl-C. Watch it at ${client.url}/`);
    const producing = produce(context, counts, AbortSignal.any([interrupted, ended.signal]));
    await Promise.race([producing, ...workers.map((worker) => worker.run())]);
  } finally {
    ended.abort();
    await Promise.all([
      deleteSchedules(client),
      ...workers.map((worker) => worker.stop({ graceSeconds: 0 })),
    ]);
  }
  terminal.result(counts, `Done: ${tally(counts)}. "leasehold demo --clean" deletes what is left.`);
}

async function produce(
  { client, terminal, flags }: Context<Flags>,
  counts: Counts,
  signal: AbortSignal,
): Promise<void> {
  const start = performance.now();
  let jobs = openingJobs();
  let owed = 0;
  for (
    let elapsed = 0;
    elapsed <= flags.duration && !signal.aborted;
    elapsed = (performance.now() - start) / 1000
  ) {
    if (jobs.length > 0) counts.enqueued += (await client.enqueueBulk(jobs, { retrySeconds: 30 })).length;
    terminal.progress(tally(counts), elapsed / flags.duration);
    await pause(STEP_MS);
    owed += (flags.rate * tide(elapsed) * STEP_MS) / 1000;
    jobs = Array.from({ length: Math.floor(owed) }, randomJobs).flat();
    owed %= 1;
  }
}

async function clean(context: Context<Flags>): Promise<void> {
  const { client, terminal } = context;
  await deleteSchedules(client);
  let deletedJobs = 0;
  // In this order the emails go before the reports that they depend on.
  for (const name of Object.keys(QUEUES)) {
    deletedJobs += (await deleteWhole(context, name, true).catch(ignoreMissing))?.deletedJobs ?? 0;
  }
  terminal.result({ deletedJobs }, `Deleted ${counted(deletedJobs, 'job')} with the demo's queues.`);
}

async function deleteSchedules(client: Leasehold): Promise<void> {
  await Promise.all(Object.keys(SCHEDULES).map((name) => client.schedules.delete(name).catch(ignoreMissing)));
}

function ignoreMissing(error: unknown): undefined {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
}
