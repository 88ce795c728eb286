import { join } from 'node:path';
import { expect, test } from 'vitest';
import { urlWith } from '../support/index.ts';
import { sqlOnce } from '../support/server.ts';
import { describeClusters, instanceOn, ownCluster } from './servers.ts';

const enqueueInSql = async (url) => (await sqlOnce(url, `select leasehold.enqueue('q') as id`))[0].id;

function expectRising(ids) {
  const numbers = ids.map(Number);
  expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  expect(numbers.every(Number.isSafeInteger)).toBe(true);
}

describeClusters('no id is issued twice', () => {
  test('when one dump is restored again and again, and no instance runs', async () => {
    const cluster = await ownCluster();
    await (await instanceOn(cluster.url)).close();
    const dump = join(cluster.folder.path, 'dump');
    await cluster.run('pg_dump', '-Fc', '--schema=leasehold', '-f', dump, cluster.url);
    const ids = [await enqueueInSql(cluster.url), await enqueueInSql(cluster.url)];
    expect(ids).toEqual(['1', '2']);

    await sqlOnce(cluster.url, 'create database other');
    const other = urlWith(cluster.url, { pathname: 'other' });
    for (const url of [cluster.url, other, cluster.url]) {
      await cluster.run('pg_restore', '--clean', '--if-exists', '-1', `--dbname=${url}`, dump);
      ids.push(await enqueueInSql(url), await enqueueInSql(url));
    }
    expectRising(ids);
  });

  test('when an instance stays up through the restore, to a job or to an API key', async () => {
    const cluster = await ownCluster();
    const { api } = await instanceOn(cluster.url, { steered: true, adminKey: 'admin' });
    const newKey = async () => (await api.post('/v1/keys', { name: 'key', scopes: ['read'] })).id;
    const newJob = () => api.enqueue('q');
    const ids = [await newJob()];
    const dump = join(cluster.folder.path, 'dump');
    await cluster.run('pg_dump', '-Fc', '--schema=leasehold', '-f', dump, cluster.url);
    ids.push(await newKey(), await newJob());

    for (const next of [newJob, newKey]) {
      await cluster.run('pg_restore', '--clean', '-1', `--dbname=${cluster.url}`, dump);
      ids.push(await next());
    }
    expectRising(ids);
  });

  test('after failover to a standby that was behind', async () => {
    const primary = await ownCluster();
    const { api } = await instanceOn(primary.url);
    const ids = [await api.enqueue('q')];
    const standby = await ownCluster({ standbyOf: primary.url });
    await standby.promote();
    // More than the 32 that PostgreSQL logs ahead.
    ids.push(...(await api.enqueueAll('q', Array(100).fill({}))));
    ids.push(await enqueueInSql(standby.url));
    expectRising(ids);
  });
});
