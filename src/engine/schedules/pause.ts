import type { Schedule } from '../../contract/index.ts';
import { tickAfter } from '../../policy/ticks.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { databaseTime, lockSchedule, timeOrNull, toSchedule } from './row.ts';

const SET_PAUSED = {
  label: 'pause_schedule',
  text: 'update leasehold.schedules set paused = $2, next_run_at = $3 where name = $1',
};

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
    await transaction.query(SET_PAUSED, [name, paused, nextRunAt]);
    return toSchedule({ ...row, paused, nextRunAt });
  });
}
