import type { Schedule } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { COLUMNS, found, NAMED, type ScheduleRow, toSchedule } from './row.ts';

const DELETE = {
  label: 'delete_schedule',
  text: `delete from leasehold.schedules where ${NAMED} returning ${COLUMNS}`,
};

/** The jobs that it has made carry on. */
export async function deleteSchedule(engine: Engine, caller: Caller, name: string): Promise<Schedule> {
  const row = found(name, await engine.db.query<ScheduleRow>(DELETE, [name, caller.reach]));
  return toSchedule({ ...row, nextRunAt: null });
}
