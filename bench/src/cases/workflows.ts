import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { type Api, leaseOf, type NewJob } from '../load/api.ts';
import { drain, exchange, stock } from '../load/drain.ts';
import { Ledger } from '../load/ledger.ts';
import { countsOf, warmUp } from '../load/rates.ts';
import { traffic } from '../load/traffic.ts';
import { percentile } from '../statistics.ts';
import { during, timed, until } from '../time.ts';
import { atLeast, atMost, type Case, type Figure, ratio } from './case.ts';

const BRANCHES = 100;
/** A call that takes longer than this counts as stalled. */
const STALL_MS = 250;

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

async function cancelChain(lab: Lab, { api }: Service): Promise<Figure[]> {
  const length = Math.min(10_000, lab.count(10_000));
  const links = Array.from({ length }, (_, n) => ({
    queue: 'chain',
    ref: `${n}`,
    dependsOnRefs: n ? [`${n - 1}`] : [],
  }));
  const { jobs } = await api.enqueueMany(links);
  const others = { queue: 'others', loops: 4, pauseMs: 5 };
  const calm = await traffic(api, { ...others, running: during(lab.seconds(2)) });

  let cancelling = true;
  const cancelled = timed(async () => {
    await api.call('POST', `/v1/jobs/${jobs[0]?.id}/cancel`);
    const done = async (): Promise<boolean> => (await countsOf(api, 'chain')).cancelled === length;
    await until('the chain to be cancelled', done, { seconds: 60, everyMs: 100 });
  }).finally(() => {
    cancelling = false;
  });
  const [seconds, busy] = await Promise.all([
    cancelled,
    traffic(api, { ...others, running: () => cancelling }),
  ]);

  const chain = `a chain of ${length.toLocaleString('en-US')}`;
  const detail = `${percentile(calm.cycleMs, 1).toFixed(1)} ms beforehand`;
  const slowest = percentile(busy.cycleMs, 1);
  return [
    { name: `Cancelling ${chain}`, value: seconds, unit: 's' },
    atMost(STALL_MS, {
      name: `Slowest enqueue, claim and complete, together, while ${chain} is cancelled`,
      value: slowest,
      unit: 'ms',
      detail,
    }),
  ];
}

export const workflows: Case = {
  name: 'workflows',
  summary: '100,000 descendants of one root; cancelling a chain of 10,000',
  minutes: 1.25,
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
    return {
      figures: [atLeast(0.5, ratio(name, rates.tree, rates.plain)), ...(await cancelChain(lab, service))],
    };
  },
};
