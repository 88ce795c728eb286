import type { GroupBackoff, Leasehold } from '../../src/client/index.ts';
import type { Service } from '../support/service.ts';
import { BROKEN, FLAKY, Indexer } from './indexer.ts';

export interface Setup extends Service {
  healthy: number;
  syncs: number;
  syncSeconds: number;
  /** Resolves when the next sync is due. */
  nextSync(): Promise<void>;
}

export interface Tally {
  healthyIndexed: number;
  medianSyncMs: number;
  /** Seconds from each attempt to the next. */
  brokenGaps: number[];
  flakyGaps: number[];
}

export interface Reprieve {
  /** How long the job took to start. */
  waitedSeconds: number;
  /** How much longer the backoff would have held it. */
  savedSeconds: number;
}

export interface Report {
  healthyOnly: Tally;
  withoutBackoff: Tally;
  withBackoff: Tally;
  /** The broken repository's `blockedUntil` on both sides of the restart. */
  restart?: { before: string | null; after: string | null };
  newOptions: Reprieve;
  reset: Reprieve;
}

export function backoffFor(syncSeconds: number): GroupBackoff {
  return {
    strategy: 'exponential',
    baseSeconds: 1.4 * syncSeconds,
    maxSeconds: 4.5 * syncSeconds,
    // One failure is forgiven. A repository that never fails twice running is left to the rate.
    afterFailures: 2,
    failureRate: { threshold: 0.4, window: 4 },
  };
}

/** Syncs three queues in turn, so that all three are measured under the same conditions. */
export async function runScenario(setup: Setup): Promise<Report> {
  const { client, healthy, syncs } = setup;
  const healthyOnly = new Indexer(client, healthy, []);
  const plain = new Indexer(client, healthy, [BROKEN, FLAKY]);
  const guarded = new Indexer(client, healthy, [BROKEN, FLAKY]);
  const all = [healthyOnly, plain, guarded];
  try {
    for (const indexer of all)
      await indexer.start(indexer === guarded ? { groupBackoff: backoffFor(setup.syncSeconds) } : {});
    let restart: Report['restart'];
    for (let sync = 1; sync <= syncs; sync++) {
      if (sync > 1) await setup.nextSync();
      for (const indexer of all) await indexer.sync();
      if (setup.restart && !restart && (await guarded.attempts(BROKEN)).length >= 4) {
        const before = await blockedUntil(client, guarded);
        await setup.restart();
        restart = { before, after: await blockedUntil(client, guarded) };
      }
    }
    return {
      healthyOnly: await tally(healthyOnly),
      withoutBackoff: await tally(plain),
      withBackoff: await tally(guarded),
      restart,
      newOptions: await reprieve(client, guarded, 'options-1', () => guarded.enqueue([BROKEN], 'options-2')),
      reset: await reprieve(client, guarded, 'options-2', () => client.groups.reset(guarded.queue, BROKEN)),
    };
  } finally {
    for (const indexer of all) await indexer.close();
  }
}

async function blockedUntil(client: Leasehold, { queue }: Indexer): Promise<string | null> {
  return (await client.groups.get(queue, BROKEN)).blockedUntil;
}

/** With a job of the broken repository held back, does something that should set it free, and times that. */
async function reprieve(
  client: Leasehold,
  indexer: Indexer,
  options: string,
  act: () => Promise<unknown>,
): Promise<Reprieve> {
  const [id = ''] = await indexer.enqueue([BROKEN], options);
  const heldUntil = await blockedUntil(client, indexer);
  const actedAt = performance.now();
  await act();
  const { startedAt, finishedAt } = await client.jobs.wait(id);
  const between = (from: string | null, to: string | null): number =>
    (Date.parse(to ?? '') - Date.parse(from ?? '')) / 1000;
  return {
    waitedSeconds: (performance.now() - actedAt) / 1000 - between(startedAt, finishedAt),
    savedSeconds: heldUntil ? between(startedAt, heldUntil) : 0,
  };
}

async function tally(indexer: Indexer): Promise<Tally> {
  const gaps = async (repository: string): Promise<number[]> => {
    const times = await indexer.attempts(repository);
    return times.slice(1).map((time, index) => (time - (times[index] ?? 0)) / 1000);
  };
  return {
    healthyIndexed: indexer.healthyIndexed,
    medianSyncMs: indexer.syncMs.toSorted((a, b) => a - b)[indexer.syncMs.length >> 1] ?? 0,
    brokenGaps: await gaps(BROKEN),
    flakyGaps: await gaps(FLAKY),
  };
}
