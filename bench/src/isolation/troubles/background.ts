// Troubles that give one of the service's background loops a great deal to do at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { atLeast } from '../../cases/case.ts';
import type { Api } from '../../load/api.ts';
import { stock } from '../../load/drain.ts';
import { countsOf } from '../../load/rates.ts';
import { formatNumber } from '../../report/format.ts';
import { during, inParallel, now, secondsSince, sleepUntil, timed, until } from '../../time.ts';
import { type Trouble, verify } from '../trouble.ts';

const QUEUE = 'trouble';

interface Progress {
  count: number;
  seconds: number;
}

/** Waits until `all` of the queue's jobs are in the state, or for as long as `patience`, in seconds. */
async function follow(api: Api, state: string, all: number, patience: number): Promise<Progress> {
  const start = performance.now();
  let count = 0;
  for (const patient = during(patience); count < all && patient(); ) {
    await sleep(100);
    count = (await countsOf(api, QUEUE))[state] ?? 0;
  }
  return { count, seconds: secondsSince(start) };
}

const describe = ({ count, seconds }: Progress, all: number, what: string): string =>
  `${formatNumber(count)} of ${formatNumber(all)} ${what} after ${formatNumber(seconds)} s`;

export const wideFailure: Trouble = {
  title: 'one failure among 5,000 dependencies of 200 jobs',
  service: { settings: { LEASEHOLD_DATABASE_TIMEOUT_SECONDS: '1' } },
  async make({ lab, api, measured }) {
    const dependants = lab.count(200);
    const dependsOn: string[] = [];
    for (let call = 0; call < 5; call++) {
      const { jobs } = await api.enqueueMany(Array(1000).fill({ queue: 'dependencies', maxAttempts: 1 }));
      dependsOn.push(...jobs.map((job) => job.id));
    }
    let made = 0;
    await inParallel(2, async () => {
      while (made < dependants) {
        // With so short a time-out even one job may be refused, so the call is made safe to repeat.
        const body = JSON.stringify({ dependsOn, idempotencyKey: `${made++}` });
        const stored = async (): Promise<boolean> =>
          (await api.send('POST', `/v1/queues/${QUEUE}/jobs`, body)).status === 200;
        await until('a dependant to be stored', stored, { seconds: 30, everyMs: 250 });
      }
    });
    verify((await countsOf(api, QUEUE)).waiting === dependants, 'the dependants were not all waiting');
    const [lease] = (await api.claim({ queues: ['dependencies'] })).jobs;

    const progress = await measured(async () => {
      const failure = { leaseToken: lease?.leaseToken, error: { message: 'On purpose' } };
      const { state } = await api.call<{ state: string }>('POST', `/v1/jobs/${lease?.id}/fail`, failure);
      verify(state === 'failed', `the dependency is ${state}`);
      return follow(api, 'cancelled', dependants, 15);
    });
    const name = 'dependants cancelled within 15 s';
    return {
      evidence: `The dependency failed; ${describe(progress, dependants, 'dependants were cancelled')}`,
      figures: [atLeast(dependants, { name, value: progress.count, unit: '' })],
    };
  },
};

export const dueTogether: Trouble = {
  title: '200,000 jobs that fall due together',
  async make({ lab, api, measured }) {
    const count = lab.count(200_000);
    // They must all be stored before their time comes, so a twentieth shows how long that will take.
    const trial = await timed(() =>
      stock(api, 'trial', Math.ceil(count / 20), () => ({ delaySeconds: 3600 })),
    );
    const due = new Date(now() + 1000 * (2 + 40 * trial));
    await stock(api, QUEUE, count, () => ({ runAt: due.toISOString() }));
    verify((await countsOf(api, QUEUE)).scheduled === count, 'some jobs fell due before all were stored');

    await sleepUntil(due.getTime());
    const progress = await measured(() => follow(api, 'ready', count, 60));
    verify(progress.count > 0, 'no job became ready');
    return { evidence: describe(progress, count, 'were ready') };
  },
};

export const longCancel: Trouble = {
  title: 'the cancel of a chain of 10,000',
  async make({ lab, api, measured }) {
    const length = Math.min(10_000, lab.count(10_000));
    const links = Array.from({ length }, (_, n) => ({
      queue: QUEUE,
      ref: `${n}`,
      dependsOnRefs: n ? [`${n - 1}`] : [],
    }));
    const { jobs } = await api.enqueueMany(links);
    const start = performance.now();
    const { count, seconds } = await measured(async () => {
      await api.call('POST', `/v1/jobs/${jobs[0]?.id}/cancel`);
      return { ...(await follow(api, 'cancelled', length, 60)), seconds: secondsSince(start) };
    });
    verify(count === length, describe({ count, seconds }, length, 'were cancelled'));
    return {
      evidence: `All ${formatNumber(length)} were cancelled`,
      figures: [{ name: `cancelling a chain of ${formatNumber(length)}`, value: seconds, unit: 's' }],
    };
  },
};
