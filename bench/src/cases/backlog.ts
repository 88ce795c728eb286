import { fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { BATCH_CREW, work } from '../load/drain.ts';
import { countsOf, drainRate, warmUp } from '../load/rates.ts';
import { during, timed } from '../time.ts';
import { atLeast, type Case, ratio } from './case.ts';

const QUEUE = 'main';
/** The small queue holds this many times what the rounds should take, so that a quick one cannot empty it. */
const SPARE = 2;
/** Enough for a round at the smallest scale. */
const LEAST_BACKLOG = 100_000;

/** Works a filled queue for the length of a run, and leaves the rest. */
function workSome(lab: Lab, name: string, { api }: Service): Promise<number> {
  const seen = new Set<number>();
  return lab.measure(name, async () => {
    const running = during(lab.runSeconds);
    const seconds = await timed(() =>
      work(api, QUEUE, BATCH_CREW, {
        wanted: running,
        see({ n }) {
          if (seen.has(n)) throw new Error(`Job ${n} was delivered twice.`);
          seen.add(n);
        },
      }),
    );
    return seen.size / seconds;
  });
}

export const backlog: Case = {
  name: 'backlog',
  summary: 'drain at the head of a backlog of five million',
  minutes: 2.5,
  gigabytes: 10,
  async run(lab) {
    const count = Math.max(lab.count(5_000_000), LEAST_BACKLOG);
    await using large = await startService(lab, (sql) => fillLive(sql, { queue: QUEUE, count }));
    // Both are filled in the same way. A drain of another queue shows how many jobs the rounds will take.
    const worked = lab.options.rounds * lab.runSeconds * (await drainRate(lab, 'pilot', large, 'pilot'));
    await using small = await startService(lab, (sql) =>
      fillLive(sql, {
        queue: QUEUE,
        count: Math.ceil(SPARE * worked) + BATCH_CREW.workers * BATCH_CREW.batch,
      }),
    );
    await warmUp(lab, small, large);
    const rates = await lab.interleave({
      small: () => workSome(lab, 'small tables', small),
      large: () => workSome(lab, 'with a backlog', large),
    });
    for (const { api } of [small, large]) {
      if (!(await countsOf(api, QUEUE)).ready)
        throw new Error('A queue ran out of jobs before the last round ended.');
    }
    const name = `Drain with a backlog of ${count.toLocaleString('en-US')}, to small tables`;
    return { figures: [atLeast(0.9, ratio(name, rates.large, rates.small))] };
  },
};
