import { lte, sql } from 'drizzle-orm';
import { DatabaseError } from '../../db/database.ts';
import { isContention } from '../../db/errors.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { schedules } from '../../db/tables/index.ts';
import type { Engine } from '../engine.ts';
import { type DueRow, decider } from './decide.ts';
import { asRunProblem, readTerms, specsOfRun } from './terms.ts';

const PER_PASS = 1000;
const PER_STATEMENT = 50;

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

/** Handles the ticks that are due. Returns true when there may be more. */
export async function tickSchedules(engine: Engine): Promise<boolean> {
  const due = await engine.db.orm('due_schedules', (orm) =>
    orm
      .select({ name: schedules.name })
      .from(schedules)
      .where(lte(schedules.nextRunAt, sql`(select leasehold.now())`))
      .orderBy(schedules.nextRunAt)
      .limit(PER_PASS),
  );
  const names = due.map(({ name }) => name);
  let handled = 0;
  for (let start = 0; start < names.length; start += PER_STATEMENT) {
    handled += await tickApartIfNeeded(engine, names.slice(start, start + PER_STATEMENT));
  }
  return names.length === PER_PASS && handled > 0;
}

/** Halves a batch that fails until the broken schedule stands alone, so that it never stops another. */
async function tickApartIfNeeded(engine: Engine, names: string[]): Promise<number> {
  try {
    return await tickTogether(engine, names);
  } catch (error) {
    if (error instanceof DatabaseError && error.unavailable) throw error;
    if (names.length === 1) {
      // It only lost to another transaction, so the tick stays due.
      if (isContention(error)) return 0;
      return tickTogether(engine, names, (error as Error).message);
    }
    const half = names.length >> 1;
    const first = await tickApartIfNeeded(engine, names.slice(0, half));
    return first + (await tickApartIfNeeded(engine, names.slice(half)));
  }
}

/**
 * Handles the due ticks of these schedules in one commit, and gives their number. It passes over a schedule that
 * is locked or has changed since it was read. It throws the DatabaseError if a run meets another transaction's
 * lock, and a Problem if one is refused. With `failure`, it records that instead of trying to make the jobs.
 */
export async function tickTogether(engine: Engine, names: string[], failure?: string): Promise<number> {
  const decide = decider();
  const ticks = (await readTerms(engine.db, { names }))
    .filter((terms): terms is DueRow => terms.due)
    .map((terms): Tick => {
      const { name, version, nextRunAt: due } = terms;
      const { run, next, error } = decide(terms);
      const specs = run && failure === undefined ? specsOfRun(terms) : undefined;
      return { name, version, due, next, run, specs, error: run ? failure : error };
    });
  if (ticks.length === 0) return 0;

  const handled = await commitTicks(engine.db, { ticks: JSON.stringify(ticks) }).catch(asRunProblem);
  for (const { name, queue, duplicate, error } of handled) {
    if (duplicate === false) engine.events.emit('enqueued', queue);
    if (error) engine.log.warn({ schedule: name, reason: error }, 'A schedule could not make its job');
  }
  if (handled.some(({ duplicate }) => duplicate !== null)) engine.changes.announce();
  return handled.length;
}
