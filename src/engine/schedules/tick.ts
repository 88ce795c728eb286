import { Problem } from '../../contract/problem.ts';
import { isContention, isOutageOrTimeout } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Core } from '../core.ts';
import type { Page, Work } from '../sweeps/part.ts';
import { Sweep } from '../sweeps/sweep.ts';
import { type DueRow, decider } from './decide.ts';
import { asRunProblem, readTerms, specsOfRun } from './terms.ts';

const dueSchedules = sqlFunction('due_schedules').as<Page>();
const commitTicks = sqlFunction('tick_schedules').as<{
  name: string;
  queue: string;
  /** Null when the tick made no run. */
  duplicate: boolean | null;
  error: string | null;
}>();

/** What to do about one due tick, as `leasehold.tick_schedules` reads it. */
interface Tick {
  readonly name: string;
  readonly version: string;
  readonly due: string;
  readonly next: string | null;
  readonly run: boolean;
  readonly specs: string | undefined;
  readonly error: string | undefined;
}

/** Makes the runs of the ticks that are due. */
export function sweepTicks(core: Core): Sweep {
  const work: Work = {
    name: 'tick',
    batch: 50,
    find: (query) => dueSchedules(core.db, query),
    async act(names) {
      await tickTogether(core, names).catch((error: Error) => {
        // A schedule that is at fault itself records why, and moves on. Otherwise its tick stays due.
        if (names.length > 1 || mayPass(error)) throw error;
        return tickTogether(core, names, error.message);
      });
      return { handled: names.length };
    },
  };
  return new Sweep(work, core.log);
}

function mayPass(error: unknown): boolean {
  return (
    isContention(error) ||
    isOutageOrTimeout(error) ||
    (error instanceof Problem && error.code === 'unavailable')
  );
}

/**
 * Handles the due ticks of these schedules in one commit. It passes over a schedule that is locked or has changed
 * since it was read. With `failure`, it records that instead of trying to make the jobs.
 */
async function tickTogether(core: Core, names: string[], failure?: string): Promise<void> {
  const decide = decider();
  const ticks = (await readTerms(core.db, { names }))
    .filter((terms): terms is DueRow => terms.due)
    .map((terms): Tick => {
      const { name, version, nextRunAt: due } = terms;
      const { run, next, error } = decide(terms);
      const specs = run && failure === undefined ? specsOfRun(terms) : undefined;
      return { name, version, due, next, run, specs, error: run ? failure : error };
    });
  if (ticks.length === 0) return;

  const handled = await commitTicks(core.db, { ticks: JSON.stringify(ticks) }).catch(asRunProblem);
  for (const { name, queue, duplicate, error } of handled) {
    if (duplicate === false) core.events.emit('enqueued', queue);
    if (error) core.log.warn({ schedule: name, reason: error }, 'A schedule could not make its job');
  }
  if (handled.some(({ duplicate }) => duplicate !== null)) core.changes.announce();
}
