import { and, eq, getTableColumns, gt, lte, or, sql } from 'drizzle-orm';
import {
  DEFAULT_PAGE_SIZE,
  LIMITS,
  type PageQuery,
  type Schedule,
  type ScheduleList,
} from '../../contract/index.ts';
import { schedules } from '../../db/tables/index.ts';
import { type Caller, withinReach } from '../access.ts';
import type { Engine } from '../engine.ts';
import { cursorOfName, nameOfCursor } from '../paging.ts';
import { found, named, toSchedule } from './row.ts';

/** A row's fields besides its job and payload are allowed for with 2 kB. */
const PAGE_COLUMNS = {
  ...getTableColumns(schedules),
  more: sql<boolean>`lead(true, 1, false) over (order by name)`.as('more'),
  place: sql<number>`(row_number() over (order by name))::int`.as('place'),
  bytes:
    sql<number>`sum(2048::float8 + octet_length(job) + coalesce(octet_length(payload), 0)) over (order by name)`.as(
      'bytes',
    ),
};

export async function getSchedule(engine: Engine, caller: Caller, name: string): Promise<Schedule> {
  const rows = await engine.db.orm('get_schedule', (orm) =>
    orm.select().from(schedules).where(named(caller, name)),
  );
  return toSchedule(found(name, rows));
}

/** Large payloads shorten the page. */
export async function listSchedules(engine: Engine, caller: Caller, query: PageQuery): Promise<ScheduleList> {
  const after = nameOfCursor(query.cursor);
  const rows = await engine.db.orm('list_schedules', (orm) => {
    const page = orm
      .select(PAGE_COLUMNS)
      .from(schedules)
      .where(and(gt(schedules.name, after), withinReach(caller, schedules.queue)))
      .orderBy(schedules.name)
      .limit(query.limit ?? DEFAULT_PAGE_SIZE)
      .as('page');
    return orm
      .select()
      .from(page)
      .where(or(eq(page.place, 1), lte(page.bytes, LIMITS.answerBytes)))
      .orderBy(page.name);
  });
  const last = rows.at(-1);
  return { schedules: rows.map(toSchedule), nextCursor: last?.more ? cursorOfName(last.name) : null };
}
