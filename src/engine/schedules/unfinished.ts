import type { Queryable } from '../../db/database.ts';
import type { ScheduleRow } from './row.ts';

const UNFINISHED = {
  label: 'unfinished_runs',
  text: `select name, live.id from unnest($1::text[]) as name,
    lateral (select id from leasehold.live_jobs where schedule = name limit 1) live`,
};

/**
 * For each schedule that must skip now, an unfinished job of an earlier run. Lock the schedules first, in a
 * statement of its own: only a later statement sees the run that the lock's last holder made.
 */
export async function runsInTheWay(
  transaction: Queryable,
  schedules: readonly ScheduleRow[],
): Promise<Map<string, string>> {
  const names = schedules.filter(({ overlap }) => overlap === 'skip').map(({ name }) => name);
  if (names.length === 0) return new Map();
  const rows = await transaction.query<{ name: string; id: string }>(UNFINISHED, [names]);
  return new Map(rows.map(({ name, id }) => [name, id]));
}
