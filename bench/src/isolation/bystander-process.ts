// The bystander. It has a process to itself, so that making the trouble does not hold up its timers.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { ClaimedJob, Transport } from '../../../src/client/index.ts';
import { loadBuilt } from '../harness/product.ts';
import { FILLER } from '../load/ledger.ts';
import { during, now, sleepUntil } from '../time.ts';
import { type Assignment, BYSTANDERS_QUEUE, type Diary, type Wait } from './bystander.ts';

const ROUND_EVERY_MS = 20;
/** Not a divisor of the periods of the service's loops, so that the probes meet them in every phase. */
const PROBE_EVERY_MS = 190;
const DUE_AFTER_MS = 500;
const PATIENCE_SECONDS = 10;
const [ABANDONED, DELAYED, DEPENDENT] = ['bystander-abandoned', 'bystander-delayed', 'bystander-dependent'];

const { dist, url, key, databaseUrl }: Assignment = JSON.parse(process.argv[2] ?? '');
const { ApiError, Leasehold } = await loadBuilt(dist, 'client/index');
const { nodeTransport } = await loadBuilt(dist, 'client/transport/node');

const diary: Diary = {
  rounds: [],
  starts: [],
  bareCommits: [],
  reclaims: [],
  dueJobs: [],
  dependants: [],
  faults: [],
};
const awaited = new Map<string, Wait>();
let leaving = false;

// Turning the client's repeats off would also drop its idempotency keys, so a 503 is noted beneath them.
const send = nodeTransport(url) as Transport;
const transport: Transport = async (request) => {
  const response = await send(request);
  if (response.status === 503) diary.faults.push({ at: now(), what: '503' });
  return response;
};
const client = new Leasehold({ url, key, transport });

function noteFault(error: Error): void {
  if (error instanceof ApiError && error.status === 503) return;
  diary.faults.push({ at: now(), what: error instanceof ApiError ? error.code : error.name });
}

function expect(waits: Wait[], name: string, at: number): void {
  const wait = { at, ms: 0 };
  waits.push(wait);
  awaited.set(name, wait);
}

function arrived(name: string): void {
  const wait = awaited.get(name);
  if (wait) wait.ms = now() - wait.at;
  awaited.delete(name);
}

/** Each start has its time fixed beforehand and waits for no earlier one, so a stall cannot thin out the samples. */
async function steadily(everyMs: number, start: (n: number, at: number) => Promise<unknown>): Promise<void> {
  const first = now();
  for (let n = 0; !leaving; n++) {
    const at = first + n * everyMs;
    await sleepUntil(at);
    start(n, at).catch(noteFault);
  }
}

/** A worker that always has a claim waiting. */
async function attend(
  queue: string,
  handle: (job: ClaimedJob) => unknown,
  leaseSeconds?: number,
): Promise<void> {
  for (;;) {
    try {
      const { jobs } = await client.claim({ queues: [queue], maxJobs: 100, waitSeconds: 20, leaseSeconds });
      for (const job of jobs) Promise.resolve(handle(job)).catch(noteFault);
    } catch (error) {
      noteFault(error as Error);
      await sleep(100);
    }
  }
}

const complete = ({ id, leaseToken }: ClaimedJob): Promise<unknown> =>
  client.leases.complete(id, { leaseToken });

void steadily(ROUND_EVERY_MS, async (n, at) => {
  diary.starts.push({ at, ms: now() - at });
  expect(diary.rounds, `round ${n}`, at);
  await client.enqueue(BYSTANDERS_QUEUE, { payload: { n, text: FILLER } });
  let job: ClaimedJob | undefined;
  while (!job) [job] = (await client.claim({ queues: [BYSTANDERS_QUEUE], waitSeconds: 20 })).jobs;
  await complete(job);
  arrived(`round ${n}`);
});

void steadily(PROBE_EVERY_MS, () => client.enqueue(ABANDONED));
void attend(
  ABANDONED,
  async (job) => {
    if (job.attempt === 1) return expect(diary.reclaims, `reclaim ${job.id}`, Date.parse(job.leaseExpiresAt));
    arrived(`reclaim ${job.id}`);
    await complete(job);
  },
  1,
);

void steadily(PROBE_EVERY_MS, (n, at) => {
  const runAt = new Date(at + DUE_AFTER_MS);
  expect(diary.dueJobs, `due ${n}`, runAt.getTime());
  return client.enqueue(DELAYED, { payload: n, runAt: runAt.toISOString() });
});
void attend(DELAYED, (job) => {
  arrived(`due ${job.payload}`);
  return complete(job);
});

void steadily(PROBE_EVERY_MS, (n) =>
  client.enqueueBulk([
    { queue: DEPENDENT, payload: n, type: 'first', ref: 'first' },
    { queue: DEPENDENT, payload: n, dependsOnRefs: ['first'] },
  ]),
);
void attend(DEPENDENT, (job) => {
  // From before the call, since its answer may itself wait for the dependant's release.
  if (job.type === 'first') expect(diary.dependants, `dependant ${job.payload}`, now());
  else arrived(`dependant ${job.payload}`);
  return complete(job);
});

const database = new pg.Pool({ connectionString: databaseUrl, max: 1 });
void steadily(ROUND_EVERY_MS, async (_, at) => {
  // It writes to the log and to no table, so none of the service's locks can be in its way.
  await database.query(`select pg_logical_emit_message(true, 'bare commit', '')`);
  diary.bareCommits.push({ at, ms: now() - at });
});

process.once('disconnect', () => process.exit());
process.send?.('at work');
await once(process, 'message');
leaving = true;
const leftAt = now();
const overdue = (): Wait[] => [...awaited.values()].filter((wait) => wait.at <= leftAt);
for (const patient = during(PATIENCE_SECONDS); overdue().length > 0 && patient(); ) await sleep(20);
for (const wait of overdue()) Object.assign(wait, { ms: now() - wait.at, unfinished: true });
process.send?.(diary, () => process.exit());
