import { expect, test } from 'vitest';
import {
  cleanUp,
  createDatabase,
  describeIf,
  onPostgres,
  startInstance,
  until,
  urlWith,
} from '../support/index.ts';
import { findPgBouncer, startPgBouncer } from '../support/pgbouncer.ts';
import { sqlOnce } from '../support/server.ts';
import { startTraffic } from './traffic.ts';

describeIf(onPostgres && findPgBouncer(), 'PgBouncer')('through PgBouncer in transaction mode', async () => {
  const database = await createDatabase({ empty: true, invariants: true });
  const pooler = await startPgBouncer(database.url);
  cleanUp(pooler.remove);
  const databaseUrl = urlWith(database.url, { host: pooler.host });

  test('it migrates and works, and says that wake-ups fall back to polling', async () => {
    const [first, second] = await Promise.all([1, 2].map(() => startInstance(database, { databaseUrl })));
    await until(() => first.logs.some(({ msg }) => /fall back to polling.*LEASEHOLD_LISTEN_URL/.test(msg)));

    const claimed = first.api.claim('mail', { waitSeconds: 55 });
    await until(() => first.engine.dispatcher.waiting === 1);
    const id = await second.api.enqueue('mail');
    expect(await claimed).toMatchObject([{ id }]);

    const traffic = startTraffic(first.api);
    await traffic.flowing();
    await traffic.finish();
    expect(traffic.seen.unavailable).toBe(0);
  });

  test('it leaves nothing behind on the sessions that it shares', async () => {
    const { engine } = await startInstance(database, { databaseUrl });
    const state = `select current_setting('statement_timeout') as timeout,
      (select count(*) from pg_listening_channels()) as channels,
      (select count(*) from pg_prepared_statements) as prepared`;
    for (let turn = 0; turn <= engine.db.pool().size * 2; turn++) {
      expect(await sqlOnce(databaseUrl, state)).toEqual([{ timeout: '0', channels: '0', prepared: '0' }]);
    }
  });

  test('a direct URL brings wake-ups back', async () => {
    const { notifications, logs } = await startInstance(database, { databaseUrl, listenUrl: database.url });
    await until(() => notifications.listening);
    expect(logs.filter(({ level }) => level >= 40)).toEqual([]);
  });

  test('a listen URL that is the pooler after all fails its self-test', async () => {
    const settings = { databaseUrl, listenUrl: databaseUrl, databaseTimeoutSeconds: 2 };
    const { notifications, logs } = await startInstance(database, settings);
    await until(() =>
      logs.some(({ msg }) => /fall back to polling: a test notification did not arrive/.test(msg)),
    );
    expect(notifications.listening).toBe(false);
  });
});
