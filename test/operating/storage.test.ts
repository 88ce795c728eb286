import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { bloatedIndexes, tendIndexes } from '../../src/engine/health/bloat.ts';
import { createDatabase, describePostgres, startStack, until } from '../support/index.ts';
import { copies, finishAll } from './scenes.ts';
import { seedJobs } from './seed.ts';

const DAY = 86_400;

const OLD_SNAPSHOTS = `select from pg_stat_activity
  where datname = current_database() and age(backend_xmin) >= age($1::xid8::xid)`;

/**
 * Waits until no snapshot can see the dead rows, or they would stay and the next writes would need new pages.
 * The service's check of its indexes may hold one, since moving the clock starts it without awaiting it. The
 * asking session counts too: its snapshot is as old as the oldest write that is open in any database.
 */
async function vacuum(sql, tables) {
  const [{ xid }] = await sql('select pg_current_xact_id() as xid');
  await until(async () => (await sql(OLD_SNAPSHOTS, [xid])).length === 0);
  await sql(`vacuum analyze ${tables.map((table) => `leasehold.${table}`).join()}`);
}

describePostgres('storage', async () => {
  test('tables, indexes and TOAST level off over rounds of large jobs', async () => {
    const { api, sql, clock } = await startStack({ steered: true });
    const large = () => randomBytes(75_000).toString('base64');
    const sizes = [];
    for (let round = 0; round < 10; round++) {
      await api.enqueueAll(
        'churn',
        Array.from({ length: 8 }, () => ({ payload: large() })),
      );
      const jobs = (await api.claim('churn', { maxJobs: 8 })).map(({ id, leaseToken }) => ({
        id,
        leaseToken,
      }));
      await api.post('/v1/leases/heartbeat', { jobs: jobs.map((job) => ({ ...job, checkpoint: large() })) });
      await api.post('/v1/leases/complete', { jobs: jobs.map((job) => ({ ...job, result: large() })) });
      await clock.advance(DAY + 60);
      await vacuum(sql, ['jobs', 'live_jobs', 'outcomes', 'progress']);
      const [{ bytes }] = await sql(`select sum(pg_total_relation_size(relid))::float8 as bytes
        from pg_stat_user_tables where schemaname = 'leasehold'`);
      sizes.push(bytes);
    }
    // A round writes 2.4 MB. The allowance is for the small tables, which gain a few pages when first vacuumed.
    expect(Math.max(...sizes) - sizes[2], `Sizes: ${sizes}`).toBeLessThan(300_000);
  });

  test('two instances collect a large backlog under traffic, and nothing else goes', async () => {
    const { api, sql } = await startStack({ instances: 2 });
    await api.enqueueAll('busy', copies(50, { delaySeconds: DAY }));
    await seedJobs(sql, { queue: 'busy', state: 'completed', count: 10_000, ageSeconds: 2 * DAY });
    let worked = 0;
    await until(async () => {
      worked += (await finishAll(api, 'busy', copies(10))).length;
      return (await api.get('/v1/queues/busy')).counts.completed === worked;
    });
    expect(await sql('select count(*)::int as jobs from leasehold.jobs')).toEqual([{ jobs: worked + 50 }]);
  });

  test('an index is rebuilt when it has emptied, not while it fills, and by one instance', async () => {
    const { db, sql } = await createDatabase({ invariants: false });
    const small = 500_000;
    const names = async () => (await bloatedIndexes(db, small)).map(({ name }) => name);
    await sql('alter table leasehold.live_jobs set (autovacuum_enabled = false)');
    await vacuum(sql, ['live_jobs']);
    await seedJobs(sql, { queue: 'q'.repeat(128), state: 'ready', count: 5000 });
    expect(await names()).toEqual([]);
    await vacuum(sql, ['live_jobs']);
    expect(await names()).toEqual([]);

    await sql('delete from leasehold.live_jobs where id % 100 <> 0');
    // A session reports its writes late, and until the next analyze they count as entries.
    await until(() =>
      vacuum(sql, ['live_jobs'])
        .then(names)
        .then(({ length }) => length),
    );
    expect(await names()).toEqual(['live_jobs_ready']);
    const done = await until(async () => {
      const both = (await Promise.all([tendIndexes(db, small), tendIndexes(db, small)])).filter(Boolean);
      return both.length > 0 && both;
    });
    expect(done).toEqual(['reindex index concurrently leasehold.live_jobs_ready']);
    expect(await names()).toEqual([]);
  });

  test('what an interrupted rebuild left is dropped', async () => {
    const { db, sql } = await createDatabase({ invariants: false });
    await seedJobs(sql, { queue: 'q', state: 'ready', count: 2 });
    // A concurrent build that fails leaves an invalid index, as one that is cut off does.
    const build = sql(
      'create unique index concurrently live_jobs_ready_ccnew on leasehold.live_jobs (queue)',
    );
    await expect(build).rejects.toThrow('could not create unique index');
    // One that was tried a minute ago, and is still there, leaves the turn to others.
    await sql(`insert into leasehold.rebuilds values ('live_jobs_ready_ccnew', now() - interval '1 minute')`);
    expect(await tendIndexes(db)).toBeNull();
    await sql(`update leasehold.rebuilds set started_at = now() - interval '11 minutes'`);
    await until(() => tendIndexes(db));
    expect(await sql('select from pg_index where not indisvalid')).toEqual([]);
  });
});
