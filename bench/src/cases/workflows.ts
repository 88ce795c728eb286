import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { type Api, leaseOf, type NewJob } from '../load/api.ts';
import { drain, exchange, stock } from '../load/drain.ts';
import { Ledger } from '../load/ledger.ts';
import { warmUp } from '../load/rates.ts';
import { timed } from '../time.ts';
import { atLeast, type Case, ratio } from './case.ts';

const BRANCHES = 100;

/** Completes every job that is ready in the queue, each with children of its own. */
async function split(api: Api, queue: string, children: () => NewJob[]): Promise<void> {
  for (const job of await exchange(api, { queues: [queue], maxJobs: BRANCHES, leaseSeconds: 300 })) {
    const { id, leaseToken } = leaseOf(job);
    await api.call('POST', `/v1/jobs/${id}/complete`, { leaseToken, children: children() });
  }
}

/** From the first claim of a leaf until the root has completed. */
async function treeRate(lab: Lab, { api }: Service, leaves: number): Promise<number> {
  const ledger = new Ledger();
  const root = await api.enqueue('tree', {});
  await split(api, 'tree', () => Array.from({ length: BRANCHES }, () => ({})));
  await split(api, 'tree', () => ledger.take(Math.ceil(leaves / BRANCHES)).map((payload) => ({ payload })));
  return lab.measure('descendants', async () => {
    const seconds = await timed(async () => {
      await drain(api, 'tree', ledger);
      const { state } = await api.call<{ state: string }>('GET', `/v1/jobs/${root.id}?waitSeconds=55`);
      if (state !== 'completed') throw new Error(`The root is ${state}.`);
    });
    return ledger.issued / seconds;
  });
}

export const workflows: Case = {
  name: 'workflows',
  summary: '100,000 descendants of one root',
  minutes: 1,
  gigabytes: 3,
  async run(lab) {
    await using service = await startService(lab);
    await warmUp(lab, service);
    const count = lab.count(100_000);
    const rates = await lab.interleave({
      async plain() {
        const ledger = await stock(service.api, 'plain', count);
        return lab.measure('plain', () => drain(service.api, 'plain', ledger));
      },
      tree: () => treeRate(lab, service, count),
    });
    const name = `Drain of ${count.toLocaleString('en-US')} descendants of one root, to plain`;
    return { figures: [atLeast(0.5, ratio(name, rates.tree, rates.plain))] };
  },
};
