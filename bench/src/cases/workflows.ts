import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { type Api, leaseOf, type NewJob } from '../load/api.ts';
import { drain, exchange } from '../load/drain.ts';
import { Ledger } from '../load/ledger.ts';
import { drainRate, warmUp } from '../load/rates.ts';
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
function treeRate(lab: Lab, { api }: Service): Promise<number> {
  return lab.rate('descendants', async (leaves) => {
    const ledger = new Ledger();
    const root = await api.enqueue('tree', {});
    await split(api, 'tree', () => Array.from({ length: BRANCHES }, () => ({})));
    await split(api, 'tree', () => ledger.take(Math.ceil(leaves / BRANCHES)).map((payload) => ({ payload })));
    async function work(): Promise<void> {
      await drain(api, 'tree', ledger);
      const { state } = await api.call<{ state: string }>('GET', `/v1/jobs/${root.id}?waitSeconds=55`);
      if (state !== 'completed') throw new Error(`The root is ${state}.`);
    }
    return { jobs: ledger.issued, work };
  });
}

export const workflows: Case = {
  name: 'workflows',
  summary: 'drain of the descendants of one root',
  minutes: 1.5,
  gigabytes: 5,
  async run(lab) {
    await using service = await startService(lab);
    await warmUp(lab, service);
    const rates = await lab.interleave({
      plain: () => drainRate(lab, 'plain', service, 'plain'),
      tree: () => treeRate(lab, service),
    });
    const name = 'Drain of the descendants of one root, to plain';
    return { figures: [atLeast(0.5, ratio(name, rates.tree, rates.plain))] };
  },
};
