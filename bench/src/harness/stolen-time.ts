// On a virtual machine the host may give the cores to others for seconds at a time. A run that this hits can be half
// as fast, and flatters whatever it is compared with.
import { availableParallelism } from 'node:os';

/** Of all the cores' time. */
const TOLERATED_SHARE = 0.05;
const MOST_TRIES = 3;

/** Seconds by meter, among them `elapsed` and `stolen`. */
type Used = Record<string, number>;

function stolenShare({ stolen = 0, elapsed = 1 }: Used): number {
  return stolen / (elapsed * availableParallelism());
}

/** Repeats a run that the host disturbed, and gives the least disturbed. A run's own figure has no say in that. */
export async function leastDisturbed<Run extends { used: Used }>(run: () => Promise<Run>): Promise<Run> {
  let kept = await run();
  for (let tries = 1; tries < MOST_TRIES && stolenShare(kept.used) > TOLERATED_SHARE; tries++) {
    const next = await run();
    if (stolenShare(next.used) < stolenShare(kept.used)) kept = next;
  }
  return kept;
}

/** Says how many of the runs that were kept are disturbed all the same. */
export function describeDisturbance(runs: Used[]): string {
  const shares = runs.filter((used) => 'stolen' in used).map(stolenShare);
  if (shares.length === 0) return 'not measured';
  const over = shares.filter((share) => share > TOLERATED_SHARE);
  const most = over.length > 0 ? `, at most ${Math.round(100 * Math.max(...over))}%` : '';
  return `over ${100 * TOLERATED_SHARE}% in ${over.length} of ${shares.length} runs${most}`;
}
