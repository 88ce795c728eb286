import {
  DEFAULT_PAGE_SIZE,
  LIMITS,
  type PageQuery,
  type Schedule,
  type ScheduleList,
} from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';
import { cursorOfName, nameOfCursor } from '../paging.ts';
import { COLUMNS, found, NAMED, type ScheduleRow, toSchedule } from './row.ts';

const GET = { label: 'get_schedule', text: `select ${COLUMNS} from leasehold.schedules where ${NAMED}` };

/** Large payloads shorten the page. A row's other fields are allowed for with 2 kB. */
const LIST = {
  label: 'list_schedules',
  text: `select ${COLUMNS}, more from (
      select *, lead(true, 1, false) over by_name as more, row_number() over by_name as place,
        sum(2048 + octet_length(job) + coalesce(octet_length(payload), 0)) over by_name as bytes
      from leasehold.schedules
      where name > $1 and ($2::text is null or queue ~ $2)
      window by_name as (order by name) order by name limit $3
    ) page where place = 1 or bytes <= ${LIMITS.answerBytes} order by name`,
};

export async function getSchedule(engine: Engine, caller: Caller, name: string): Promise<Schedule> {
  return toSchedule(found(name, await engine.db.query<ScheduleRow>(GET, [name, caller.reach])));
}

export async function listSchedules(engine: Engine, caller: Caller, page: PageQuery): Promise<ScheduleList> {
  const values = [nameOfCursor(page.cursor), caller.reach, page.limit ?? DEFAULT_PAGE_SIZE];
  const rows = await engine.db.query<ScheduleRow & { more: boolean }>(LIST, values);
  const last = rows.at(-1);
  return { schedules: rows.map(toSchedule), nextCursor: last?.more ? cursorOfName(last.name) : null };
}
