import type { ActivityPoint, QueueActivity, TotalActivityQuery } from '../../contract/index.ts';
import type { Caller } from '../access.ts';
import type { Engine } from '../engine.ts';

const PERIODS = { hour: { stepSeconds: 60, steps: 60 }, day: { stepSeconds: 900, steps: 96 } };

const ACTIVITY = {
  label: 'activity',
  text: `
    with latest as (select date_bin(make_interval(secs => $1::int), leasehold.now(), 'epoch') as at),
    steps as (
      select latest.at - make_interval(secs => $1::int * back) as at from latest, generate_series(0, $2::int - 1) back
    )
    select steps.at,
      coalesce(sum(enqueued), 0)::float8 as enqueued,
      coalesce(sum(started), 0)::float8 as started,
      coalesce(sum(completed), 0)::float8 as completed,
      coalesce(sum(failed), 0)::float8 as failed,
      coalesce(sum(cancelled), 0)::float8 as cancelled,
      coalesce(sum(retried), 0)::float8 as retried,
      sum(waited_seconds) / nullif(sum(started), 0) as "waitSeconds",
      sum(ran_seconds) / nullif(sum(ended), 0) as "runSeconds"
    from steps
    left join leasehold.activity a on a.at = steps.at and a.step_seconds = $1::int
      and ($3::text is null or a.queue = $3) and ($4::text is null or a.queue ~ $4)
    group by 1 order by 1`,
};

/** The last point is the step that is under way, and lags by the second between roll-ups. */
export async function getActivity(
  engine: Engine,
  caller: Caller,
  { queue, period = 'hour' }: TotalActivityQuery,
): Promise<QueueActivity> {
  const { stepSeconds, steps } = PERIODS[period];
  const values = [stepSeconds, steps, queue ?? null, caller.reach];
  return { stepSeconds, points: await engine.db.query<ActivityPoint>(ACTIVITY, values) };
}
