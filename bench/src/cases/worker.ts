import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkerJob } from '../../../src/client/worker/handler.ts';
import type { WorkerSettings } from '../../../src/client/worker/options.ts';
import type { Lab } from '../harness/lab.ts';
import { loadBuilt } from '../harness/product.ts';
import { type Service, startService } from '../harness/service.ts';
import { BATCH_CREW, stock } from '../load/drain.ts';
import type { Payload } from '../load/ledger.ts';
import { drainRate, warmUp } from '../load/rates.ts';
import { percentile, sum } from '../statistics.ts';
import { now, secondsSince } from '../time.ts';
import { atLeast, type Case, type Figure, overRounds, ratio } from './case.ts';

const SLOTS = 100;
const JOB_MS = 50;
const POLL_SLOTS = 10;

interface Shift {
  name: string;
  jobs: number;
  settings: Omit<WorkerSettings, 'client' | 'queues'>;
  handle?: (job: WorkerJob) => unknown;
}

/** Stocks jobs, and gives the function that has the TypeScript worker complete them. */
async function prepareShift(lab: Lab, { api }: Service, shift: Shift): Promise<() => Promise<void>> {
  const { Leasehold, Worker } = await loadBuilt(lab.options.dist, 'client/index');
  const ledger = await stock(api, shift.name, shift.jobs);
  const done = Promise.withResolvers<void>();
  let completed = 0;
  const worker = new Worker({
    client: new Leasehold({ url: api.url, key: api.key }),
    queues: [shift.name],
    ...shift.settings,
    handler(job) {
      ledger.see(job.payload as Payload);
      return shift.handle?.(job);
    },
    onOutcome(_job, { kind }) {
      if (kind !== 'completed') done.reject(new Error(`A job was ${kind}.`));
      else if (++completed === shift.jobs) done.resolve();
    },
    onError: done.reject,
  });
  return async () => {
    try {
      await Promise.race([worker.run(), done.promise]);
      ledger.verify();
    } finally {
      await worker.stop();
    }
  };
}

function noOpRate(lab: Lab, service: Service): Promise<number> {
  // As many jobs in hand as the raw drain has.
  const settings = { concurrency: BATCH_CREW.workers * BATCH_CREW.batch };
  return lab.rate('worker', async (jobs) => ({
    jobs,
    work: await prepareShift(lab, service, { name: 'worker', jobs, settings }),
  }));
}

interface SlotUse {
  /** The percentage of the slots' time that is spent inside handlers, for as long as there is a backlog. */
  busy: number;
  /** For each job, from the start of its lease to the start of its handler. */
  heldMs: number[];
}

async function slotUse(lab: Lab, service: Service, name: string, more: Shift['settings']): Promise<SlotUse> {
  // A tenth more than the slots could start in a run, since a timer may fire early.
  const jobs = Math.ceil((1.1 * SLOTS * lab.runSeconds * 1000) / JOB_MS);
  const spans: { from: number; to: number }[] = [];
  const heldMs: number[] = [];
  async function handle({ leaseExpiresAt, leaseSeconds }: WorkerJob): Promise<void> {
    const from = now();
    heldMs.push(from - (Date.parse(leaseExpiresAt) - 1000 * leaseSeconds));
    await sleep(JOB_MS);
    spans.push({ from, to: now() });
  }
  const work = await prepareShift(lab, service, {
    name,
    jobs,
    settings: { concurrency: SLOTS, ...more },
    handle,
  });
  const busy = await lab.measure(name, async () => {
    await work();
    const starts = spans.map((span) => span.from);
    const [first, last] = [Math.min(...starts), Math.max(...starts)];
    return (100 * sum(spans.map(({ from, to }) => Math.min(to, last) - from))) / (SLOTS * (last - first));
  });
  return { busy, heldMs };
}

function slotFigures(rounds: SlotUse[], setting: string): Figure[] {
  const busy = rounds.map((round) => round.busy);
  const heldAt = (share: number): number[] => rounds.map((round) => percentile(round.heldMs, share));
  return [
    atLeast(
      95,
      overRounds(`Worker: share of ${SLOTS} slots busy on ${JOB_MS} ms jobs, ${setting}`, busy, '%'),
    ),
    {
      ...overRounds(`Worker: p99 from such a job's lease to its start, ${setting}`, heldAt(0.99), 'ms'),
      detail: `longest ${Math.round(Math.max(...heldAt(1)))} ms`,
    },
  ];
}

/** From the first batch's arrival to the last one's. A cooldown of a whole interval is one claim an interval. */
async function pollRate(lab: Lab, service: Service, cooldownSeconds: number): Promise<number> {
  const claims = Math.ceil(lab.runSeconds / cooldownSeconds) + 1;
  let [first, seconds] = [0, 0];
  function handle(): void {
    first ||= performance.now();
    seconds = secondsSince(first);
  }
  const settings = { concurrency: POLL_SLOTS, pollIntervalSeconds: 1, cooldownSeconds };
  const shift = {
    name: `poll-cooldown-${cooldownSeconds}`,
    jobs: (claims + 1) * POLL_SLOTS,
    settings,
    handle,
  };
  const work = await prepareShift(lab, service, shift);
  return lab.measure(shift.name, () => work().then(() => (claims * POLL_SLOTS) / seconds));
}

export const worker: Case = {
  name: 'worker',
  summary: 'the TypeScript worker: no-op jobs, 50 ms jobs, poll-only mode',
  minutes: 2,
  gigabytes: 5,
  async run(lab) {
    await using service = await startService(lab);
    await warmUp(lab, service);
    const { raw, noOp } = await lab.interleave({
      raw: () => drainRate(lab, 'raw', service, 'raw'),
      noOp: () => noOpRate(lab, service),
    });
    // Otherwise autovacuum would clear up after those drains while the slots are measured.
    await service.sql.rows('vacuum analyze');
    const { byDefault, prefetched } = await lab.interleave({
      byDefault: () => slotUse(lab, service, 'busy', {}),
      prefetched: () => slotUse(lab, service, 'busy-with-prefetch', { prefetch: SLOTS }),
    });
    const [eager, plain] = await Promise.all([pollRate(lab, service, 0.1), pollRate(lab, service, 1)]);
    return {
      figures: [
        atLeast(0.8, ratio('Worker: no-op jobs, to the raw batch drain', noOp, raw)),
        ...slotFigures(byDefault, 'by default'),
        ...slotFigures(prefetched, `with prefetch ${SLOTS}`),
        atLeast(9, ratio('Worker: poll-only, to one claim an interval', eager, plain)),
      ],
    };
  },
};
