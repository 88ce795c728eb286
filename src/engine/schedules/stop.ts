import { eq } from 'drizzle-orm';
import type { Schedule } from '../../contract/index.ts';
import { schedules } from '../../db/tables/index.ts';
import { tickAfter } from '../../policy/ticks.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { databaseTime, found, lockSchedule, named, timeOrNull, toSchedule } from './row.ts';

export function pauseSchedule(
  engine: Engine,
  caller: Caller,
  name: string,
  paused: boolean,
): Promise<Schedule> {
  return engine.db.transaction(async (transaction) => {
    const row = await lockSchedule(transaction, caller, name);
    if (row.paused === paused) return toSchedule(row);
    const nextRunAt = paused ? null : timeOrNull(tickAfter(row, await databaseTime(transaction)));
    await transaction.orm('pause_schedule', (orm) =>
      orm.update(schedules).set({ paused, nextRunAt }).where(eq(schedules.name, name)),
    );
    return toSchedule({ ...row, paused, nextRunAt });
  });
}

/** The jobs that it has made carry on. */
export async function deleteSchedule(engine: Engine, caller: Caller, name: string): Promise<Schedule> {
  const rows = await engine.db.orm('delete_schedule', (orm) =>
    orm.delete(schedules).where(named(caller, name)).returning(),
  );
  return toSchedule({ ...found(name, rows), nextRunAt: null });
}
