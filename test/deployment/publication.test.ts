import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMigrations } from '../../src/db/migrations/files.ts';
import { migrate } from '../../src/db/migrations/migrate.ts';
import { openDatabase } from '../../src/db/open.ts';
import { clockOf } from '../support/clock.ts';
import { fillEveryState, finishEverything } from '../support/every-state.ts';
import { cleanUp, own, run, until } from '../support/index.ts';
import { sqlOnce } from '../support/server.ts';
import { describeClusters, instanceOn, ownCluster } from './servers.ts';

const clusters = () =>
  Promise.all([
    ownCluster({ settings: { wal_level: 'logical' } }),
    ownCluster({ settings: { wal_retrieve_retry_interval: 100 } }),
  ]);

async function subscribe(publisher, subscriber) {
  const schema = join(publisher.folder.path, 'schema.dump');
  await publisher.run('pg_dump', '-Fc', '--schema-only', '--schema=leasehold', '-f', schema, publisher.url);
  await subscriber.run('pg_restore', `--dbname=${subscriber.url}`, schema);
  await sqlOnce(publisher.url, 'create publication everything for all tables');
  await sqlOnce(
    subscriber.url,
    `create subscription copy connection '${publisher.url}' publication everything`,
  );
  const copying = `select from pg_subscription_rel where srsubstate <> 'r'`;
  await until(async () => (await sqlOnce(subscriber.url, copying)).length === 0, { timeoutMs: 120_000 });
}

async function expectSame(publisher, subscriber, rows) {
  const read = ({ url }) => sqlOnce(url, `select t::text from ${rows} t order by 1`);
  await until(async () => {
    expect(await read(subscriber)).toEqual(await read(publisher));
    return true;
  });
}

describeClusters('under a publication for all tables', () => {
  test('jobs run, maintenance works, a queue can be deleted, and a subscriber follows', async () => {
    const [publisher, subscriber] = await clusters();
    const instance = await instanceOn(publisher.url, { steered: true });
    const { api, engine } = instance;
    await subscribe(publisher, subscriber);

    await fillEveryState(api);
    await clockOf(engine.db, new Set([instance])).advance(7200);
    await finishEverything(api);
    await api.enqueue('doomed');
    expect((await api.send('DELETE', '/v1/queues/doomed?force=true')).body).toMatchObject({
      remainingJobs: 0,
    });
    await sqlOnce(publisher.url, 'reindex table concurrently leasehold.news');
    await sqlOnce(publisher.url, own(`select leasehold.trim_news('0', leasehold.news_horizon(), 5000)`));
    expect(await sqlOnce(publisher.url, 'select from leasehold.news')).toEqual([]);
    await instance.maintenance.catchUp();
    await api.enqueue('last');

    const tables = await sqlOnce(publisher.url, 'select tablename from pg_publication_tables');
    for (const { tablename } of tables) await expectSame(publisher, subscriber, `leasehold.${tablename}`);
  });

  test("the keys are added over a backlog, beside the first release's writes", async () => {
    const [publisher, subscriber] = await clusters();
    const db = await openDatabase({ databaseUrl: publisher.url, poolSize: 2, databaseTimeoutSeconds: 60 });
    cleanUp(() => db.close());
    const migrations = readMigrations(run.migrations);
    const keys = migrations.findIndex(({ tag }) => tag.endsWith('_row_keys'));
    await migrate(db, migrations.slice(0, keys));
    await subscribe(publisher, subscriber);

    // No build is installed, so these are the first release's functions.
    const first = (text) => sqlOnce(publisher.url, text);
    let enqueued = 0;
    const enqueue = async (count) => {
      await first(`select leasehold.enqueue('q') from generate_series(1, ${count})`);
      enqueued += count;
    };
    await enqueue(300);
    await expect(first('select leasehold.roll_up_counts(100)')).rejects.toThrow('replica identity');

    let migrating = true;
    const migrated = migrate(db, migrations.slice(0, keys + 1)).finally(() => {
      migrating = false;
    });
    while (migrating) await enqueue(2);
    await migrated;
    const manual = readFileSync(new URL('../../docs/deployment.md', import.meta.url), 'utf8');
    await sqlOnce(subscriber.url, /```sql\n(alter table leasehold\.news[^`]*)```/.exec(manual)[1]);

    await enqueue(2);
    await first('select leasehold.roll_up_counts(1000000)');
    await first(`select leasehold.trim_news('0', pg_current_xact_id(), 1000000)`);
    expect(await first('select from leasehold.news union all select from leasehold.count_changes')).toEqual(
      [],
    );
    expect(await first('select jobs::int from leasehold.queue_counts')).toEqual([{ jobs: enqueued }]);
    await enqueue(2);
    for (const rows of ['jobs', 'queue_counts']) await expectSame(publisher, subscriber, `leasehold.${rows}`);
    await expectSame(publisher, subscriber, '(select * from leasehold.news where row_number > 0)');
  });
});
