import { expect, test } from 'vitest';
import { startProxy, until } from '../support/index.ts';
import { sqlOnce } from '../support/server.ts';
import { describeClusters, instanceOn, ownCluster } from './servers.ts';
import { startTraffic } from './traffic.ts';

async function expectWholePool({ engine: { db } }) {
  const { size } = db.pool();
  let inside = 0;
  const work = () => ++inside && until(() => inside === size);
  await Promise.all(Array.from({ length: size }, () => db.transaction(work)));
}

async function reconfigure(cluster, setting) {
  await sqlOnce(cluster.url, `alter system set ${setting}`);
  await sqlOnce(cluster.url, 'select pg_reload_conf()');
}

describeClusters('under load', () => {
  test.each([
    ['restart', 'fast'],
    ['crash', 'immediate'],
  ])('a %s of the database gives 503s, then recovery with nothing lost', async (_, mode) => {
    const cluster = await ownCluster();
    const instance = await instanceOn(cluster.url);
    const traffic = startTraffic(instance.api);
    await traffic.flowing();

    await cluster.stop(mode);
    await until(() => traffic.seen.unavailable > 0 && !instance.notifications.listening);
    await cluster.start();

    await traffic.flowing();
    await traffic.finish();
    await expectWholePool(instance);
    await until(() => instance.notifications.listening);
  });

  test('connections left on a demoted primary are dropped for the new one', async () => {
    const primary = await ownCluster();
    const standby = await ownCluster({ standbyOf: primary.url });
    await reconfigure(primary, `synchronous_standby_names = '*'`);
    await until(() =>
      sqlOnce(primary.url, `select from pg_stat_replication where sync_state = 'sync'`).then(
        (rows) => rows.length,
      ),
    );
    const address = await startProxy(primary.url);
    const instance = await instanceOn(address.url);
    const traffic = startTraffic(instance.api);
    await traffic.flowing();

    // The old primary stays up and keeps its connections, but takes no more writes.
    await reconfigure(primary, 'default_transaction_read_only = on');
    await until(() => traffic.seen.unavailable > 0);
    const busy = `select from pg_stat_activity where application_name = 'leasehold' and backend_xid is not null`;
    await until(async () => (await sqlOnce(primary.url, busy)).length === 0);
    await standby.promote();
    address.retarget(standby.url);

    await traffic.flowing();
    await traffic.finish();
    await expectWholePool(instance);
    const left = `select from pg_stat_activity where application_name = 'leasehold'`;
    await until(async () => (await sqlOnce(primary.url, left)).length === 0);
    await until(() => instance.notifications.listening);
    expect(await instance.api.get('/readyz')).toBeDefined();
  });
});
