import { describe, expect, test } from 'vitest';
import { buildOf, thisBuild } from '../../src/db/functions/build.ts';
import { checkIn } from '../../src/db/functions/install.ts';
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
    leaveUnused: ({ id }) =>
      sql(`update leasehold.builds set seen_at = now() - interval '25 hours' where id = $1`, [id]),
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
  expect(await checkIn(db, later)).toEqual({ installed: true, dropped: [] });
  expect(await checkIn(db, earlier)).toEqual({ installed: false, dropped: [] });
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
  expect((await checkIn(db, later)).dropped).toEqual([]);

  await leaveUnused(thisBuild());
  expect((await checkIn(db, later)).dropped).toEqual([thisBuild().id]);
  expect(await objectsOf(thisBuild())).toBe(0);

  await maintenance.catchUp();
  expect(logs.at(-1).msg).toMatch(/Installed the SQL functions again/);
  await api.enqueue('mail');
  expect(await api.claim('mail')).toHaveLength(1);
});

test('after a rollback `leasehold.enqueue` comes back, a day before the functions that it called go', async () => {
  const { db, servingEnqueue, objectsOf, leaveUnused } = await setUp();
  const abandoned = laterBuild({ migrations: 1 });
  await checkIn(db, abandoned);
  await leaveUnused(abandoned);
  expect((await checkIn(db, thisBuild())).dropped).toEqual([]);
  expect(await servingEnqueue()).toBe(thisBuild().id);

  await leaveUnused(abandoned);
  expect((await checkIn(db, thisBuild())).dropped).toEqual([abandoned.id]);
  expect(await objectsOf(abandoned)).toBe(0);
  expect(await servingEnqueue()).toBe(thisBuild().id);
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
