import { sweepTicks } from '../../src/engine/schedules/tick.ts';
import { startStack } from '../support/index.ts';

/** Instances whose ticks happen only when the clock is moved, ten seconds past noon. */
export async function startSchedules(settings = {}) {
  const stack = await startStack({ steered: true, ...settings });
  const { api, clock, sql } = stack;
  await clock.set('2027-03-01T12:00:10Z');
  return {
    ...stack,
    /** Every minute unless told otherwise, into a queue of its own name. */
    put: (name, { job = {}, ...fields } = {}) =>
      api.put(`/v1/schedules/${name}`, { cron: '* * * * *', ...fields, job: { queue: name, ...job } }),
    get: (name) => api.get(`/v1/schedules/${name}`),
    /** The minutes at which the schedule's runs were made. */
    async runs(name) {
      const rows = await sql(
        'select created_at from leasehold.jobs where schedule = $1 and run_id = id order by id',
        [name],
      );
      return rows.map((row) => row.created_at.slice(11, 16));
    },
  };
}

/** Makes the ticks that are due, as an instance that has just started would. */
export async function tickSchedules(engine) {
  for (const sweep = sweepTicks(engine); await sweep.pass(); );
}
