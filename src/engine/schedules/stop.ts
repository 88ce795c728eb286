import type { Schedule } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { schedules } from '../../db/tables/index.ts';
import { tickAfter } from '../../policy/ticks.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { retryOnContention } from '../refusals.ts';
import { found, named, timeOrNull, toSchedule } from './row.ts';
import { termsOf } from './terms.ts';

const writePause = sqlFunction('pause_schedule');

export async function pauseSchedule(
  engine: Engine,
  caller: Caller,
  name: string,
  paused: boolean,
): Promise<void> {
  await retryOnContention(async () => {
    const terms = await termsOf(engine.db, caller, name);
    if (terms.paused === paused) return;
    const next = paused ? null : timeOrNull(tickAfter(terms, Date.parse(terms.now)));
    await writePause(engine.db, { name, version: terms.version, paused, next });
  });
}

/** The jobs that it has made carry on. */
export async function deleteSchedule(engine: Engine, caller: Caller, name: string): Promise<Schedule> {
  const rows = await engine.db.orm('delete_schedule', (orm) =>
    orm.delete(schedules).where(named(caller, name)).returning(),
  );
  return toSchedule({ ...found(name, rows), nextRunAt: null });
}
