import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkerSettings } from '../../../src/client/worker/options.ts';
import type { Lab } from '../harness/lab.ts';
import { loadBuilt } from '../harness/product.ts';
import { type Service, startService } from '../harness/service.ts';
import { BATCH_CREW, stock } from '../load/drain.ts';
import type { Payload } from '../load/ledger.ts';
import { DRAIN_JOBS, drainRate, warmUp } from '../load/rates.ts';
import { secondsSince, timed } from '../time.ts';
import { atLeast, type Case, ratio } from './case.ts';

const SLOTS = 100;
const JOB_MS = 50;
const POLL_SLOTS = 10;

interface Shift {
  name: string;
  jobs: number;
  settings: Omit<WorkerSettings, 'client' | 'queues'>;
  handle?: () => unknown;
}

/** Has the TypeScript worker complete a stock of jobs, and gives `figure` of the seconds that it took. */
async function runShift(
  lab: Lab,
  { api }: Service,
  shift: Shift,
  figure: (seconds: number) => number,
): Promise<number> {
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
      return shift.handle?.();
    },
    onOutcome(_job, { kind }) {
      if (kind !== 'completed') done.reject(new Error(`A job was ${kind}.`));
      else if (++completed === shift.jobs) done.resolve();
    },
    onError: done.reject,
  });
  try {
    return await lab.measure(shift.name, async () => {
      const seconds = await timed(() => Promise.race([worker.run(), done.promise]));
      ledger.verify();
      return figure(seconds);
    });
  } finally {
    await worker.stop();
  }
}

function noOpRate(lab: Lab, service: Service, jobs: number): Promise<number> {
  // As many jobs in hand as the raw drain has.
  const settings = { concurrency: BATCH_CREW.workers * BATCH_CREW.batch };
  return runShift(lab, service, { name: 'worker', jobs, settings }, (seconds) => jobs / seconds);
}

/** The percentage of the slots' time that is spent inside handlers, for as long as there is a backlog. */
function busyShare(lab: Lab, service: Service, prefetch: number): Promise<number> {
  const jobs = Math.max(5 * SLOTS, lab.count(5000));
  const spans: { from: number; to: number }[] = [];
  async function handle(): Promise<void> {
    const from = performance.now();
    await sleep(JOB_MS);
    spans.push({ from, to: performance.now() });
  }
  const shift = {
    name: `busy-prefetch-${prefetch}`,
    jobs,
    settings: { concurrency: SLOTS, prefetch },
    handle,
  };
  return runShift(lab, service, shift, () => {
    const starts = spans.map((span) => span.from);
    const [first, last] = [Math.min(...starts), Math.max(...starts)];
    const busy = spans.reduce((total, { from, to }) => total + Math.min(to, last) - from, 0);
    return (100 * busy) / (SLOTS * (last - first));
  });
}

/** From the first batch's arrival to the last one's. A cooldown of a whole interval is one claim an interval. */
function pollRate(lab: Lab, service: Service, cooldownSeconds: number): Promise<number> {
  const claims = Math.ceil(lab.seconds(4) / cooldownSeconds);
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
  return runShift(lab, service, shift, () => (claims * POLL_SLOTS) / seconds);
}

export const worker: Case = {
  name: 'worker',
  summary: 'the TypeScript worker: no-op jobs, 50 ms jobs, poll-only mode',
  minutes: 0.75,
  gigabytes: 2,
  async run(lab) {
    await using service = await startService(lab);
    await warmUp(lab, service);
    await noOpRate(lab, service, lab.count(10_000));
    const { raw, noOp, busy, prefetched } = await lab.interleave({
      raw: () => drainRate(lab, 'raw', service, 'raw'),
      noOp: () => noOpRate(lab, service, lab.count(DRAIN_JOBS)),
      busy: () => busyShare(lab, service, 0),
      prefetched: () => busyShare(lab, service, SLOTS),
    });
    const [eager, plain] = await Promise.all([pollRate(lab, service, 0.1), pollRate(lab, service, 1)]);
    const slots = `Worker: share of ${SLOTS} slots busy on ${JOB_MS} ms jobs`;
    return {
      figures: [
        atLeast(0.8, ratio('Worker: no-op jobs, to the raw batch drain', noOp, raw)),
        atLeast(95, { name: slots, value: busy, unit: '%' }),
        atLeast(95, { name: `${slots}, with prefetch ${SLOTS}`, value: prefetched, unit: '%' }),
        atLeast(9, ratio('Worker: poll-only, to one claim an interval', eager, plain)),
      ],
    };
  },
};
