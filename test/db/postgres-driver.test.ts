import { expect, test } from 'vitest';
import { openDatabase } from '../../src/db/open.ts';
import { cleanUp, createDatabase, describePostgres, startProxy, until } from '../support/index.ts';

const POOL_SIZE = 4;
const UNAVAILABLE = { name: 'DatabaseError', unavailable: true };

async function open(databaseUrl, databaseTimeoutSeconds = 30) {
  const db = await openDatabase({ databaseUrl, poolSize: POOL_SIZE, databaseTimeoutSeconds });
  cleanUp(() => db.close());
  const sql = (text, on = db) => on.query({ label: 'test', text });

  /** Resolves only when every connection is in a transaction at once. */
  async function fillPool() {
    let inside = 0;
    const work = () => ++inside && until(() => inside === POOL_SIZE);
    await Promise.all(Array.from({ length: POOL_SIZE }, () => db.transaction(work)));
  }
  return { db, sql, fillPool };
}

const setDefault = (database, setting) =>
  database.sql(`alter database ${new URL(database.url).pathname.slice(1)} set ${setting}`);

describePostgres('the PostgreSQL driver', async () => {
  const shared = await createDatabase({ empty: true });

  test("is not swayed by the server's defaults", async () => {
    const database = await createDatabase({ empty: true });
    await setDefault(database, `default_transaction_isolation = 'serializable'`);
    await setDefault(database, `timezone = 'Asia/Kathmandu'`);
    await setDefault(database, `datestyle = 'German'`);
    const { db, sql } = await open(database.serviceUrl);
    const text = `select current_setting('transaction_isolation') as level, '2030-01-02 03:04:05Z'::timestamptz as at`;
    const expected = [{ level: 'read committed', at: '2030-01-02T03:04:05Z' }];
    expect(await sql(text)).toEqual(expected);
    expect(await db.transaction((transaction) => sql(text, transaction))).toEqual(expected);
  });

  test('gets its whole pool back after connections are cut at BEGIN', async () => {
    const proxy = await startProxy(shared.serviceUrl);
    const { db, fillPool } = await open(proxy.url);
    for (let cuts = 0; cuts <= POOL_SIZE; cuts++) {
      proxy.cutOnRequest('begin isolation');
      await expect(db.transaction(async () => {})).rejects.toMatchObject(UNAVAILABLE);
    }
    await fillPool();
    expect(db.pool()).toEqual({ size: POOL_SIZE, open: POOL_SIZE, idle: POOL_SIZE, waiting: 0 });
  });

  test('survives the loss of a connection between two statements of a transaction', async () => {
    const { db, sql } = await open(shared.url);
    const work = db.transaction(async (transaction) => {
      const [{ pid }] = await sql('select pg_backend_pid() as pid', transaction);
      await shared.sql('select pg_terminate_backend($1, 10000)', [pid]);
    });
    await expect(work).rejects.toMatchObject(UNAVAILABLE);
    expect(await sql('select 1 as one')).toEqual([{ one: 1 }]);
  });

  test('half-open connections cost one timeout between them', async () => {
    const proxy = await startProxy(shared.serviceUrl);
    const { sql, fillPool } = await open(proxy.url, 1);
    await fillPool();
    proxy.halfOpen();
    await expect(sql('select 1')).rejects.toMatchObject({ ...UNAVAILABLE, message: 'no answer within 2 s' });
    await fillPool();
  });

  test('a stalled server is unavailable to more callers than there are connections', async () => {
    const proxy = await startProxy(shared.serviceUrl);
    const { sql, fillPool } = await open(proxy.url, 1);
    proxy.stall();
    const results = await Promise.allSettled(Array.from({ length: POOL_SIZE * 3 }, () => sql('select 1')));
    for (const { reason } of results) expect(reason).toMatchObject(UNAVAILABLE);
    proxy.restore();
    await fillPool();
  });

  test('the server ends a statement that takes too long, but not one that runs alone', async () => {
    const { db, sql } = await open(shared.url, 1);
    const alone = db.runAlone({ label: 'alone', text: 'select pg_sleep(2.2)' });
    await expect(sql('select pg_sleep(60)')).rejects.toMatchObject({ timedOut: true, unavailable: false });
    await alone;
  });

  test('the server frees the locks of an instance that vanished in mid-transaction', async () => {
    const proxy = await startProxy(shared.serviceUrl);
    const { db, sql } = await open(proxy.url, 1);
    const work = db.transaction(async (transaction) => {
      await sql('select pg_advisory_xact_lock(1)', transaction);
      proxy.halfOpen();
      await shared.sql('select pg_advisory_xact_lock(1)');
      proxy.cut();
    });
    await expect(work).rejects.toMatchObject({ ...UNAVAILABLE, label: 'commit' });
  });

  test.runIf(process.platform === 'linux')('and of one that stopped reading in mid-answer', async () => {
    const proxy = await startProxy(shared.url);
    const { sql } = await open(proxy.url, 1);
    const holds = `select from pg_locks where locktype = 'advisory' and objid = 2 and database = (
      select oid from pg_database where datname = current_database())`;
    await sql('select');
    const answer = sql(
      `select pg_advisory_xact_lock(2), repeat('x', 100000) from generate_series(1, 100000)`,
    );
    answer.catch(() => {});
    await until(async () => (await shared.sql(holds)).length > 0);
    proxy.stall();
    await shared.sql('select pg_advisory_xact_lock(2)');
    await expect(answer).rejects.toMatchObject({ name: 'DatabaseError' });
  });

  test('refuses a server that takes no writes', async () => {
    const database = await createDatabase({ empty: true });
    await setDefault(database, 'default_transaction_read_only = on');
    const { sql } = await open(database.url);
    await expect(sql('select 1')).rejects.toMatchObject({
      ...UNAVAILABLE,
      message: expect.stringMatching(/read-only/),
    });
  });
});
