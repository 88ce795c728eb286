import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, timed } from '../time.ts';
import { type Api, type Claim, type Claimed, type Lease, leaseOf, type NewJob } from './api.ts';
import { Ledger, type Tally } from './ledger.ts';

export interface Crew {
  workers: number;
  batch: number;
}

export const BATCH_CREW: Crew = { workers: 4, batch: 1000 };

/** A claim that also completes jobs, and fails the run unless all of them are accepted. */
export async function exchange(api: Api, request: Claim): Promise<Claimed['jobs']> {
  const { jobs, completed } = await api.claim(request);
  const accepted = completed?.filter((result) => result.ok).length ?? 0;
  if (accepted !== (request.complete?.length ?? 0)) {
    throw new Error(`A completion was refused: ${JSON.stringify(completed?.find((result) => !result.ok))}`);
  }
  return jobs;
}

/** Works while `wanted` says so, and resolves when the last completion is committed. */
export function work(api: Api, queue: string, crew: Crew, tally: Tally): Promise<void> {
  return inParallel(crew.workers, async () => {
    let complete: Lease[] = [];
    let progressed = performance.now();
    while (tally.wanted() || complete.length > 0) {
      const jobs = await exchange(api, {
        queues: [queue],
        maxJobs: tally.wanted() ? crew.batch : 0,
        complete,
      });
      for (const job of jobs) tally.see(job.payload);
      complete = jobs.map(leaseOf);
      if (jobs.length > 0) progressed = performance.now();
      else if (performance.now() - progressed > 30_000) throw new Error(`Jobs are missing from ${queue}.`);
      else if (tally.wanted()) await sleep(2);
    }
  });
}

/** Jobs a second, until every job of the ledger is completed. */
export async function drain(api: Api, queue: string, ledger: Ledger, crew = BATCH_CREW): Promise<number> {
  const seconds = await timed(() => work(api, queue, crew, ledger));
  ledger.verify();
  return ledger.issued / seconds;
}

/** Enqueues in calls of a thousand. */
export async function stock(
  api: Api,
  queue: string,
  count: number,
  fields?: (n: number) => NewJob,
): Promise<Ledger> {
  const ledger = new Ledger();
  await inParallel(2, async () => {
    while (ledger.issued < count) {
      const payloads = ledger.take(Math.min(1000, count - ledger.issued));
      await api.enqueueMany(payloads.map((payload) => ({ queue, payload, ...fields?.(payload.n) })));
    }
  });
  return ledger;
}
