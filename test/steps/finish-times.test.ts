// A job that finishes on account of a relative is never recorded as having finished before it.
import { expect, test } from 'vitest';
import { describePostgres, startStack, until } from '../support/index.ts';
import { newQueue, reachesState } from '../support/scenes.ts';
import { scenesOn } from './scenes.ts';

describePostgres('a relative that finishes just after the clock was read', async () => {
  const { api, instances, sql } = await startStack({ instances: 2 });
  const other = instances[1].api;
  const { running, next, withChildren } = scenesOn(api);

  /** When `caller` reads the clock, it gets the answer only once `job` has finished. */
  const stall = (caller, job) =>
    sql(`create or replace function leasehold.now() returns timestamptz language plpgsql volatile as $$
      declare
        v_at timestamptz := clock_timestamp();
        v_callers text;
      begin
        get diagnostics v_callers = pg_context;
        while v_callers ~ '${caller}' and exists (select from leasehold.live_jobs where id = ${job.id}) loop
          perform pg_sleep(0.005);
        end loop;
        return v_at;
      end $$`);
  const stalled = () =>
    until(async () => {
      const rows = await sql(
        `select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`,
      );
      return rows.length > 0;
    });

  async function expectOrder(first, second, state) {
    await reachesState(api, second.id, state);
    const order = await sql(
      `select job_id::text from leasehold.outcomes where job_id in (${first.id}, ${second.id}) order by finished_at`,
    );
    expect(order.map((row) => row.job_id)).toEqual([first.id, second.id]);
  }

  test.each(['split_jobs', 'take_steps'])('is earlier than its parent, in %s', async (caller) => {
    const parent = await running();
    await withChildren(parent, [{}]);
    const child = await next(parent.queue);
    await stall(caller, child);
    await Promise.all([api.complete(parent), stalled().then(() => other.complete(child))]);
    await expectOrder(child, parent, 'completed');
  });

  test('is earlier than the dependant that it brings down', async () => {
    const dependency = await running();
    await stall('take_steps', dependency);
    const [id] = await Promise.all([
      api.enqueue(newQueue(), { dependsOn: [dependency.id] }),
      stalled().then(() => other.fail(dependency, { retryable: false })),
    ]);
    await expectOrder(dependency, { id }, 'cancelled');
  });
});
