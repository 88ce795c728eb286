import { clock } from './ledger.ts';

/**
 * A job does not say which tick it is for, and ticks missed in an outage make one job between them. But a tick
 * is handled after the job before it was made, so every job puts a floor under the ticks of later ones.
 */
export function* oneJobPerTick({ schedules, jobs, calmAt }) {
  for (const { name, everySeconds, nextRuns } of schedules) {
    const first = Date.parse(nextRuns[0]);
    const period = everySeconds * 1000;
    const tickAfter = (time) => first + (Math.floor((time - first) / period) + 1) * period;
    const runs = [...jobs.values()]
      .filter(({ schedule }) => schedule === name)
      .map(({ id, createdAt }) => ({ id, at: Date.parse(createdAt) }))
      .sort((a, b) => a.at - b.at);

    let due = first;
    for (const [index, { id, at }] of runs.entries()) {
      if (at < due) yield `${name} made job ${id} at ${clock(at)}, with no tick due before ${clock(due)}`;
      else due = tickAfter(Math.max(due, runs[index - 1]?.at ?? due));
    }
    if (!runs.some(({ at }) => at >= calmAt)) yield `${name} made no job after the faults stopped`;
  }
}
