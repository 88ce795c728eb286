import type { Lab } from '../harness/lab.ts';
import type { Service } from '../harness/service.ts';
import type { Api, NewJob } from './api.ts';
import { drain, stock } from './drain.ts';

export type Fields = (n: number) => NewJob;

/** Named apart from the groups that a fill makes. */
export const tenants =
  (count: number): Fields =>
  (n) => ({ group: `tenant-${n % count}` });

export async function countsOf(api: Api, queue: string): Promise<Record<string, number>> {
  return (await api.call<{ counts: Record<string, number> }>('GET', `/v1/queues/${queue}`)).counts;
}

/** Enqueues jobs, and measures their batch drain. */
export function drainRate(
  lab: Lab,
  name: string,
  { api }: Service,
  queue: string,
  fields?: Fields,
): Promise<number> {
  return lab.rate(name, async (jobs) => {
    const ledger = await stock(api, queue, jobs, fields);
    return { jobs, work: () => drain(api, queue, ledger) };
  });
}

/** Lets the JIT compile the hot paths, in a queue of its own. */
export async function warmUp(lab: Lab, ...services: Service[]): Promise<void> {
  for (const { api } of services) await drain(api, 'warm-up', await stock(api, 'warm-up', lab.count(10_000)));
}
