import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, timed } from '../time.ts';
import { type Api, leaseOf } from './api.ts';
import { drain, exchange } from './drain.ts';
import { Ledger } from './ledger.ts';
import type { Fields } from './rates.ts';

export interface Traffic {
  rate: number;
  claimMs: number[];
  /** From the enqueue to the completion. */
  cycleMs: number[];
}

interface Pattern {
  queue: string;
  running: () => boolean;
  loops: number;
  /** Jobs in each call. */
  batch?: number;
  pauseMs?: number;
  heartbeats?: boolean;
  fields?: Fields;
  /** For a caller that watches the count while the traffic runs. */
  ledger?: Ledger;
}

/** Loops that enqueue, claim and complete, so that the queue stays nearly empty. */
export async function traffic(api: Api, pattern: Pattern): Promise<Traffic> {
  const { queue, running, loops, batch = 1, pauseMs, heartbeats, fields, ledger = new Ledger() } = pattern;
  const claimMs: number[] = [];
  const cycleMs: number[] = [];
  async function cycle(): Promise<void> {
    await api.enqueueMany(ledger.take(batch).map((payload) => ({ queue, payload, ...fields?.(payload.n) })));
    const asked = performance.now();
    const jobs = await exchange(api, { queues: [queue], maxJobs: batch });
    claimMs.push(performance.now() - asked);
    if (jobs.length === 0) return;
    for (const job of jobs) ledger.see(job.payload);
    const leases = jobs.map(leaseOf);
    if (heartbeats) {
      const beats = leases.map((lease, index) => (index % 10 ? lease : { ...lease, progress: 0.5 }));
      await api.call('POST', '/v1/leases/heartbeat', { jobs: beats });
    }
    await exchange(api, { queues: [queue], maxJobs: 0, complete: leases });
  }
  const seconds = await timed(() =>
    inParallel(loops, async () => {
      do {
        cycleMs.push(1000 * (await timed(cycle)));
        if (pauseMs) await sleep(pauseMs);
      } while (running());
    }),
  );
  const rate = ledger.seen / seconds;
  // Limits may have left a few jobs behind.
  await drain(api, queue, ledger);
  return { rate, claimMs, cycleMs };
}

export const CHURN_RETENTION_SECONDS = 10;

/** As much as the service will take, with heartbeats and short retention. One payload in 500 is 100 kB. */
export async function churn(
  api: Api,
  running: () => boolean,
  ledger?: Ledger,
  keptSeconds = CHURN_RETENTION_SECONDS,
): Promise<Traffic> {
  await api.configure('churn', { retention: { completedSeconds: keptSeconds } });
  const incompressible = randomBytes(75_000).toString('base64');
  const fields: Fields = (n) => (n % 500 ? {} : { payload: { n, text: incompressible } });
  return traffic(api, { queue: 'churn', running, loops: 4, batch: 200, heartbeats: true, fields, ledger });
}
