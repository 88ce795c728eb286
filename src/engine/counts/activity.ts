import type { ActivityPoint, QueueActivity, TotalActivityQuery } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';

const PERIODS = { hour: { stepSeconds: 60, steps: 60 }, day: { stepSeconds: 900, steps: 96 } };

const activityPoints = sqlFunction('activity_points', 'activity').as<ActivityPoint>();

/** The last point is the step that is under way, and lags by the second between roll-ups. */
export async function getActivity(
  engine: Engine,
  caller: Caller,
  { queue, period = 'hour' }: TotalActivityQuery,
): Promise<QueueActivity> {
  const { stepSeconds, steps } = PERIODS[period];
  const points = await activityPoints(engine.db, { stepSeconds, steps, queue, reach: caller.reach });
  return { stepSeconds, points };
}
