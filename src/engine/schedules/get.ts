import { and, eq, getTableColumns, gt, lte, or, type SQL, sql } from 'drizzle-orm';
import { DEFAULT_PAGE_SIZE, type PageQuery, type Schedule, type ScheduleList } from '../../contract/index.ts';
import { schedules } from '../../db/tables/index.ts';
import { type Caller, withinReach } from '../access.ts';
import type { Engine } from '../engine.ts';
import { cursorOfName, nameOfCursor } from '../paging.ts';
import { pageSizes, type Reading, type Room, readWithin, USUAL_ANSWER } from '../room.ts';
import { found, named, toSchedule } from './row.ts';

/** Of a row and those before it. A row's fields besides its job and payload are allowed for with 2 kB. */
const BYTES = sql<number>`sum(2048::float8 + octet_length(job) + coalesce(octet_length(payload), 0)) over (order by name)`;

export async function getSchedule(
  engine: Engine,
  caller: Caller,
  name: string,
  room: Room,
): Promise<Schedule> {
  const which = named(caller, name);
  const page = await readWithin(room, { usual: USUAL_ANSWER }, (bytes) => readPage(engine, which, 1, bytes));
  return found(name, page.schedules);
}

/** Large payloads shorten the page. */
export function listSchedules(
  engine: Engine,
  caller: Caller,
  query: PageQuery,
  room: Room,
): Promise<ScheduleList> {
  const { limit = DEFAULT_PAGE_SIZE } = query;
  const which = and(gt(schedules.name, nameOfCursor(query.cursor)), withinReach(caller, schedules.queue));
  return readWithin(room, pageSizes(limit, 4096), (bytes) => readPage(engine, which, limit, bytes));
}

async function readPage(
  { db }: Engine,
  which: SQL | undefined,
  limit: number,
  mostBytes: number,
): Promise<Reading<ScheduleList>> {
  const rows = await db.orm('read_schedules', (orm) => {
    const page = orm
      .select({
        ...getTableColumns(schedules),
        job: sql<string>`case when ${BYTES} <= ${mostBytes} then job end`.as('job'),
        payload: sql<string | null>`case when ${BYTES} <= ${mostBytes} then payload end`.as('payload'),
        more: sql<boolean>`lead(true, 1, false) over (order by name)`.as('more'),
        place: sql<number>`(row_number() over (order by name))::int`.as('place'),
        bytes: BYTES.as('bytes'),
      })
      .from(schedules)
      .where(which)
      .orderBy(schedules.name)
      .limit(limit)
      .as('page');
    return orm
      .select()
      .from(page)
      .where(or(eq(page.place, 1), lte(page.bytes, mostBytes)))
      .orderBy(page.name);
  });
  const last = rows.at(-1);
  if (last && last.bytes > mostBytes) return { needs: last.bytes };
  const nextCursor = last?.more ? cursorOfName(last.name) : null;
  return {
    answer: { schedules: rows.map(toSchedule), nextCursor },
    cut: nextCursor !== null && rows.length < limit,
  };
}
