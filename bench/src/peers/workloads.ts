import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../harness/database.ts';
import { Ledger } from '../load/ledger.ts';
import { during, inParallel, secondsSince, timed, until } from '../time.ts';
import { type Assignment, CALLERS, type Contender, type Progress, type Workload } from './contender.ts';

/** Long enough for every contender to have gone back to waiting. */
const IDLE_MS = 8;

async function enqueueInBulk(contender: Contender, ledger: Ledger, jobs: number): Promise<number[]> {
  const seconds = await timed(() =>
    inParallel(4, async () => {
      while (ledger.issued < jobs)
        await contender.enqueueMany(ledger.take(Math.min(1000, jobs - ledger.issued)));
    }),
  );
  return [ledger.issued / seconds];
}

async function enqueueSingly(contender: Contender, ledger: Ledger, seconds: number): Promise<number[]> {
  const running = during(seconds);
  const took = await timed(() =>
    inParallel(CALLERS, async () => {
      while (running()) await contender.enqueue(ledger.next());
    }),
  );
  return [ledger.issued / took];
}

async function workOff(contender: Contender, ledger: Ledger, workload: 'drain' | 'work'): Promise<number[]> {
  const stop = await contender.work(workload, ledger);
  // A library's start-up is not held against it.
  const start = performance.now();
  await ledger.allSeen();
  const end = await until('the last completion', () => contender.drained(), { everyMs: 2 });
  await stop();
  ledger.verify();
  return [(ledger.issued * 1000) / (end - start)];
}

/** Milliseconds from the call to enqueue until an idle worker has the job. */
async function pickUp(contender: Contender, samples: number): Promise<number[]> {
  const ledger = new Ledger();
  const stop = await contender.work('latency', ledger);
  const times: number[] = [];
  for (let sample = -10; sample < samples; sample++) {
    await sleep(IDLE_MS);
    const payload = ledger.next();
    const start = performance.now();
    const arrival = ledger.allSeen().then(() => secondsSince(start) * 1000);
    await contender.enqueue(payload);
    times.push(await arrival);
  }
  await until('the last completion', () => contender.drained());
  await stop();
  ledger.verify();
  return times.slice(-samples);
}

export async function runWorkloads(
  contender: Contender,
  sql: Sql,
  { workloads, jobs, singleJobs, seconds, samples }: Assignment,
  report: (progress: Progress) => void,
): Promise<void> {
  async function measure(workload: Workload, action: () => Promise<number[]>): Promise<void> {
    report({ workload });
    report({ workload, values: await action() });
  }

  // First, while the tables are empty, as they are in an idle queue.
  if (workloads.includes('latency')) await measure('latency', () => pickUp(contender, samples));
  if (workloads.includes('enqueue') || workloads.includes('work')) {
    const ledger = new Ledger();
    await measure('enqueue', () => enqueueSingly(contender, ledger, seconds));
    await enqueueInBulk(contender, ledger, singleJobs);
    await sql.rows('vacuum analyze');
    await measure('work', () => workOff(contender, ledger, 'work'));
  }
  if (workloads.includes('bulk') || workloads.includes('drain')) {
    const ledger = new Ledger();
    await measure('bulk', () => enqueueInBulk(contender, ledger, jobs));
    await sql.rows('vacuum analyze');
    await measure('drain', () => workOff(contender, ledger, 'drain'));
  }
}
