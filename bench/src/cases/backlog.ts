import { fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { BATCH_CREW, work } from '../load/drain.ts';
import { DRAIN_JOBS, warmUp } from '../load/rates.ts';
import { timed } from '../time.ts';
import { atLeast, type Case, ratio } from './case.ts';

const QUEUE = 'main';

/** Works the next jobs of a filled queue, and leaves the rest. */
function workSome(lab: Lab, name: string, { api }: Service): Promise<number> {
  const seen = new Set<number>();
  return lab.measure(name, async () => {
    const seconds = await timed(() =>
      work(api, QUEUE, BATCH_CREW, {
        wanted: () => seen.size < lab.count(DRAIN_JOBS),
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
  minutes: 1.5,
  gigabytes: 10,
  async run(lab) {
    // Both are filled in the same way, the small one with only what the rounds will take.
    const worked = lab.options.rounds * (lab.count(DRAIN_JOBS) + BATCH_CREW.workers * BATCH_CREW.batch);
    const count = Math.max(worked, lab.count(5_000_000));
    await using large = await startService(lab, (sql) => fillLive(sql, { queue: QUEUE, count }));
    await using small = await startService(lab, (sql) => fillLive(sql, { queue: QUEUE, count: worked }));
    await warmUp(lab, small, large);
    const rates = await lab.interleave({
      small: () => workSome(lab, 'small tables', small),
      large: () => workSome(lab, 'with a backlog', large),
    });
    const name = `Drain with a backlog of ${count.toLocaleString('en-US')}, to small tables`;
    return { figures: [atLeast(0.9, ratio(name, rates.large, rates.small))] };
  },
};
