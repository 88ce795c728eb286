import { describe, expect, test } from 'vitest';
import { buildOf, thisBuild } from '../../src/db/functions/build.ts';
import { checkIn, dropGoneBuilds } from '../../src/db/functions/install.ts';
import { laterBuild } from '../support/builds.ts';
import { startStack } from '../support/index.ts';

async function setUp() {
  const stack = await startStack({ steered: true });
  const { sql } = stack;
  return {
    ...stack,
    objectsOf: async ({ id }) =>
      (
        await sql('select from pg_proc where proname ~ $1 union all select from pg_type where typname ~ $1', [
          id,
        ])
      ).length,
    leaveUnused: ({ id }, time = '25 hours') =>
      sql('update leasehold.builds set seen_at = now() - $2::text::interval where id = $1', [id, time]),
    /** The build whose functions `leasehold.enqueue` calls. */
    async servingEnqueue() {
      await sql(`select leasehold.enqueue('mail')`);
      const [{ prosrc }] = await sql(`select prosrc from pg_proc where proname = 'enqueue' and prosecdef`);
      return /add_jobs_(\w+)/.exec(prosrc)[1];
    },
  };
}

test('a later build takes `leasehold.enqueue` over, and a restart of the earlier one does not take it back', async () => {
  const { db, servingEnqueue, objectsOf } = await setUp();
  const [earlier, later] = [thisBuild(), laterBuild()];
  const objects = await objectsOf(earlier);
  expect(await checkIn(db, later)).toBe(true);
  expect(await checkIn(db, earlier)).toBe(false);
  expect(await servingEnqueue()).toBe(later.id);
  expect([await objectsOf(earlier), await objectsOf(later)]).toEqual([objects, objects + 1]);
});

test('a build that knows fewer migrations is the earlier one, whenever it is installed', async () => {
  const { db, servingEnqueue } = await setUp();
  await checkIn(db, laterBuild({ migrations: -1 }));
  expect(await servingEnqueue()).toBe(thisBuild().id);
});

test('functions go a day after their last instance, and come back if one returns', async () => {
  const { api, db, maintenance, objectsOf, leaveUnused, logs } = await setUp();
  const later = laterBuild({ migrations: 1 });
  await checkIn(db, later);
  await leaveUnused(thisBuild());
  await maintenance.catchUp();
  expect(await dropGoneBuilds(db)).toEqual([]);

  await leaveUnused(thisBuild());
  expect(await dropGoneBuilds(db)).toEqual([thisBuild().id]);
  expect(await objectsOf(thisBuild())).toBe(0);

  await maintenance.catchUp();
  expect(logs.at(-1).msg).toMatch(/Installed the SQL functions again/);
  await api.enqueue('mail');
  expect(await api.claim('mail')).toHaveLength(1);
});

test.each(['3 minutes', '25 hours'])(
  '%s after a rollback `leasehold.enqueue` is back, and what it called stays another day',
  async (time) => {
    const { db, maintenance, servingEnqueue, objectsOf, leaveUnused } = await setUp();
    const abandoned = laterBuild({ migrations: 1 });
    await checkIn(db, abandoned);
    await leaveUnused(abandoned, time);
    expect(await dropGoneBuilds(db)).toEqual([]);
    await maintenance.catchUp();
    expect(await servingEnqueue()).toBe(thisBuild().id);
    expect(await objectsOf(abandoned)).toBeGreaterThan(0);

    await leaveUnused(abandoned);
    await maintenance.catchUp();
    expect(await objectsOf(abandoned)).toBe(0);
    expect(await servingEnqueue()).toBe(thisBuild().id);
  },
);

test('a build whose row was lost is installed again', async () => {
  const { api, db, sql, servingEnqueue } = await setUp();
  await api.enqueue('mail');
  await sql('delete from leasehold.builds');
  expect(await checkIn(db, thisBuild())).toBe(true);
  expect(await servingEnqueue()).toBe(thisBuild().id);
  await api.enqueue('mail');
  expect(await api.claim('mail', { maxJobs: 5 })).toHaveLength(3);
});

describe('the sources', () => {
  const build = (text) => buildOf(new Map([['a.sql', text]]), 1);

  test("give only functions and types the build's names, and not tables or lock keys", () => {
    const { id, rename } = build('create function leasehold.counts() …;\ncreate type leasehold.pair as ();');
    expect(
      rename(
        `leasehold.counts(), 'leasehold.counts', leasehold.pair[], leasehold.jobs (id), leasehold.now()`,
      ),
    ).toBe(
      `leasehold.counts_${id}(), 'leasehold.counts', leasehold.pair_${id}[], leasehold.jobs (id), leasehold.now()`,
    );
  });

  test('take values from the contract, and may not name one that it lacks', () => {
    expect(build('{{DEFAULTS.job.maxAttempts}}, {{DEFAULTS.job.retry.strategy}}').ownSql).toBe(
      `20, 'exponential'`,
    );
    expect(() => build('{{DEFAULTS.job.maxAtempts}}')).toThrow(
      '{{DEFAULTS.job.maxAtempts}} stands for nothing',
    );
  });
});
