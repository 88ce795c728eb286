import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { drain, stock } from '../load/drain.ts';
import { drainRate, type Fields, tenants } from '../load/rates.ts';
import { traffic } from '../load/traffic.ts';
import { during } from '../time.ts';
import { atLeast, type Case, type Figure, ratio } from './case.ts';

const QUEUE = 'main';

/** Keeps vacuum from removing anything in the service's database, as a long report or a dump does. */
async function holdSnapshot({ sql }: Service): Promise<AsyncDisposable> {
  const client = await sql.pool.connect();
  await client.query('begin isolation level repeatable read; select from leasehold.live_jobs limit 1');
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      // Fails if the snapshot was lost along the way.
      await client.query('commit').finally(() => client.release());
    },
  };
}

async function compare(lab: Lab, kind: string, settings: object, fields?: Fields): Promise<Figure[]> {
  await using free = await startService(lab);
  await using held = await startService(lab);
  await using _snapshot = await holdSnapshot(held);
  const steady = ({ api }: Service, seconds: number): Promise<number> =>
    traffic(api, { queue: QUEUE, running: during(seconds), loops: 16, fields }).then(({ rate }) => rate);

  for (const service of [free, held]) {
    await service.api.configure(QUEUE, settings);
    for (let part = 0; part < (service === held ? 20 : 1); part++) {
      await drain(service.api, QUEUE, await stock(service.api, QUEUE, lab.count(25_000), fields));
    }
    await steady(service, lab.seconds(1));
  }
  const rates = await lab.interleave({
    freeDrain: () => drainRate(lab, `drain${kind}`, free, QUEUE, fields),
    heldDrain: () => drainRate(lab, `drain${kind}, behind a snapshot`, held, QUEUE, fields),
    freeSteady: () => lab.measure(`near-empty${kind}`, () => steady(free, lab.runSeconds)),
    heldSteady: () => lab.measure(`near-empty${kind}, behind a snapshot`, () => steady(held, lab.runSeconds)),
  });
  const behind = `behind an open snapshot${kind}, to the free rate`;
  return [
    atLeast(0.8, ratio(`Drain ${behind}`, rates.heldDrain, rates.freeDrain)),
    atLeast(0.8, ratio(`Near-empty traffic ${behind}`, rates.heldSteady, rates.freeSteady)),
  ];
}

export const snapshot: Case = {
  name: 'snapshot',
  summary: 'drain and near-empty traffic after 500,000 jobs behind an open snapshot',
  minutes: 5,
  gigabytes: 10,
  async run(lab) {
    const plain = await compare(lab, '', { paused: false });
    const limited = await compare(lab, ' with group limits', { groupConcurrency: 5 }, tenants(1000));
    return { figures: [...plain, ...limited] };
  },
};
