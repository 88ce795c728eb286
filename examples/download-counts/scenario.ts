import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Job, Leasehold } from '../../src/client/index.ts';
import { scratchName } from '../support/service.ts';
import { Crew, type Step } from './crew.ts';
import { count, Store, sum } from './store.ts';

export interface Setup {
  client: Leasehold;
  workers: number;
  usualRows: number;
  crawlerRows: number;
  msPerThousandRows: number;
  tickSeconds: number;
  leaseSeconds: number;
  /** Called at each step of the crawler's run. The worker waits for it. */
  watch?: (step: Step, isKilled: boolean) => Promise<void>;
}

export interface Run {
  seconds: number;
  /** The downloads that there really were, that were counted, and that the summary showed when the run ended. */
  downloads: { real: number; counted: number; summarised: number };
  isExact: boolean;
  skippedTicks: number;
}

export interface SplitRun extends Run {
  /** The chunks and the summary. */
  children: Job[];
  killed: Job;
  /** Chunks that had been claimed as the urgent job arrived, and those that it overtook. */
  urgent: { behind: number; aheadOf: number };
}

/** One job does it all, and nothing keeps the next tick from starting another. */
export function runSerial(setup: Setup): Promise<Run> {
  return withStage(setup, async (stage) => {
    const started: string[] = [];
    const run = await crawlerRun(setup, stage, 'serial', async (step) => {
      // One overlap makes the point.
      if (step.kind === 'started' && started.push(step.id) === 2)
        await setup.client.schedules.patch(stage.name, { paused: true });
      await setup.watch?.(step, false);
    });
    for (const id of started) await setup.client.jobs.wait(id);
    return { ...run, ...audit(stage.store, run.downloads.summarised) };
  });
}

/** The job splits itself. Along the way a worker is killed and an urgent job arrives. */
export function runSplit(setup: Setup): Promise<SplitRun> {
  const { client, usualRows, crawlerRows } = setup;
  return withStage(setup, async (stage) => {
    const has = ({ from, to }: Step, share: number): boolean =>
      from <= usualRows + share * crawlerRows && usualRows + share * crawlerRows < to;
    const startedSinceUrgent = new Set<string>();
    let killedId = '';
    let urgentId = '';
    const run = await crawlerRun(setup, stage, 'split', async (step, worker) => {
      // The worst moment: the totals have changed, and the queue has not heard of it.
      const isKilled = step.kind === 'folded' && !killedId && has(step, 0.1);
      if (isKilled) {
        killedId = step.id;
        worker.kill('SIGKILL');
      }
      if (step.kind === 'started' && urgentId) startedSinceUrgent.add(step.id);
      if (step.kind === 'started' && !urgentId && has(step, 0.5)) {
        urgentId = (await client.enqueue(stage.name, { type: 'urgent', priority: 100 })).id;
      }
      await setup.watch?.(step, isKilled);
    });

    const children: Job[] = [];
    for await (const child of client.jobs.list({ parentId: run.id })) children.push(child);
    const urgent = await client.jobs.wait(urgentId);
    const startOf = (job: Job): number => Date.parse(job.startedAt ?? '');
    const behind = children.filter(
      (job) => startedSinceUrgent.has(job.id) && startOf(job) < startOf(urgent),
    ).length;
    const killed = await client.jobs.get(killedId);
    return { ...run, children, killed, urgent: { behind, aheadOf: startedSinceUrgent.size - behind } };
  });
}

interface Stage {
  /** Of the queue and the schedule. */
  name: string;
  store: Store;
  crew: Crew;
}

/** A usual run, so that there is an older summary, and then the timed one after the crawler. */
async function crawlerRun(
  setup: Setup,
  { name, store, crew }: Stage,
  type: 'serial' | 'split',
  onStep: Crew['onStep'],
): Promise<Run & { id: string }> {
  const { client } = setup;
  store.receive(setup.usualRows);
  await client.jobs.result((await client.enqueue(name, { type })).id);

  store.receive(setup.crawlerRows);
  crew.onStep = onStep;
  const overlap = type === 'serial' ? 'allow' : 'skip';
  await client.schedules.put(name, { everySeconds: setup.tickSeconds, job: { queue: name, type }, overlap });
  try {
    const startedAt = performance.now();
    const { id } = await client.schedules.run(name);
    await client.jobs.result(id);
    const seconds = (performance.now() - startedAt) / 1000;
    const counts = audit(store, store.summary().downloads);
    return { id, seconds, ...counts, skippedTicks: (await client.schedules.get(name)).skippedRuns };
  } finally {
    await client.schedules.delete(name);
  }
}

function audit(store: Store, summarised: number): Pick<Run, 'downloads' | 'isExact'> {
  const real = count({ from: 0, to: store.changed().to });
  const counted = store.totals();
  return {
    downloads: { real: sum(real), counted: sum(counted), summarised },
    isExact: isDeepStrictEqual(counted, real),
  };
}

async function withStage<Result>(setup: Setup, play: (stage: Stage) => Promise<Result>): Promise<Result> {
  const { client, msPerThousandRows, leaseSeconds } = setup;
  const name = scratchName('downloads');
  await client.queues.patch(name, { defaults: { leaseSeconds } });
  const store = new Store(await mkdtemp(join(tmpdir(), 'leasehold-downloads-')));
  const crew = new Crew(client.url, { queue: name, folder: store.folder, msPerThousandRows });
  try {
    await Promise.all(Array.from({ length: setup.workers }, () => crew.hire()));
    return await play({ name, store, crew });
  } finally {
    await crew.dismiss();
    await rm(store.folder, { recursive: true });
    await client.queues.delete(name, { force: true });
  }
}
