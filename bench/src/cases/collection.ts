import { fillFinished, fillLive } from '../fill/jobs.ts';
import { startService } from '../harness/service.ts';
import { countsOf } from '../load/rates.ts';
import { traffic } from '../load/traffic.ts';
import { percentile } from '../statistics.ts';
import { during, secondsSince, until } from '../time.ts';
import { atMost, type Case, ratio } from './case.ts';

const QUEUE = 'main';
const UNFINISHED = 1000;

export const collection: Case = {
  name: 'collection',
  summary: 'claim latency while a million jobs are collected',
  minutes: 1.25,
  gigabytes: 4,
  async run(lab) {
    const count = lab.count(1_000_000);
    await using service = await startService(lab, async (sql) => {
      await fillLive(sql, { queue: QUEUE, count: UNFINISHED }, 'scheduled');
      await fillFinished(sql, { queue: QUEUE, count });
    });
    const { api, sql } = service;
    // Paced, since at saturation the latency would only show the length of the line.
    const claims = async (running: () => boolean): Promise<number[]> =>
      (await traffic(api, { queue: QUEUE, running, loops: 4, pauseMs: 10 })).claimMs;
    const old = `from leasehold.outcomes where queue = $1 and state = 'completed' and retained_from < now() - interval '1 hour'`;
    const oldAtFirst = await sql.number(`select count(*) ${old}`, [QUEUE]);

    await claims(during(lab.seconds(2)));
    const before = await claims(during(lab.seconds(6)));

    await api.configure(QUEUE, { retention: { completedSeconds: 3600 } });
    const start = performance.now();
    const patient = during(60);
    let collecting = true;
    const busy = claims(() => collecting);
    // The newest of the old jobs goes last, and asking for it walks none of the deleted ones.
    const gone = async (): Promise<boolean> =>
      !patient() ||
      (await sql.rows(`select ${old} order by retained_from desc limit 1`, [QUEUE])).length === 0;
    const collected = until('collection', gone, { everyMs: 250 }).finally(() => {
      collecting = false;
    });
    const [meanwhile] = await Promise.all([busy, collected]);
    const seconds = secondsSince(start);
    const left = await sql.number(`select count(*) ${old}`, [QUEUE]);
    if (left === oldAtFirst) throw new Error('Nothing was collected.');
    if ((await countsOf(api, QUEUE)).scheduled !== UNFINISHED)
      throw new Error('Unfinished jobs were collected.');

    const name = `Claim p99 while ${count.toLocaleString('en-US')} jobs are collected, to that without`;
    const detail = `${(oldAtFirst - left).toLocaleString('en-US')} collected, ${left.toLocaleString('en-US')} left`;
    return {
      figures: [
        atMost(2, ratio(name, percentile(meanwhile, 0.99), percentile(before, 0.99), 'ms')),
        {
          name: 'Collection under that traffic',
          value: (oldAtFirst - left) / seconds,
          unit: 'jobs/s',
          detail,
        },
      ],
    };
  },
};
