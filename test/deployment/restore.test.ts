import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clockOf } from '../support/clock.ts';
import { fillEveryState, finishEverything, readEverything, stillToRun } from '../support/every-state.ts';
import { checkInvariants } from '../support/invariants.ts';
import { sqlOnce } from '../support/server.ts';
import { describeClusters, instanceOn, ownCluster } from './servers.ts';

/** Transaction ids mean nothing in another cluster, where they may be in the past or the future. */
async function clusterInEpoch(epoch) {
  const cluster = await ownCluster();
  await cluster.stop();
  await cluster.run('pg_resetwal', '-e', String(epoch), cluster.data);
  await cluster.start();
  return cluster;
}

describeClusters('after pg_dump and a restore', () => {
  test.each([
    ['younger', 1, 0],
    ['older', 0, 1],
  ])('into a cluster that is %s, every unfinished job is delivered', async (_, fromEpoch, toEpoch) => {
    const [source, target] = await Promise.all([clusterInEpoch(fromEpoch), clusterInEpoch(toEpoch)]);
    const before = await instanceOn(source.url);
    await fillEveryState(before.api);
    await before.maintenance.catchUp();
    await before.maintenance.stop();
    await before.api.enqueue('plain', { type: 'not yet counted' });
    const stored = await readEverything(before.api);

    const dump = join(source.folder.path, 'leasehold.dump');
    await source.run('pg_dump', '--format=custom', '--schema=leasehold', `--file=${dump}`, source.url);
    await target.run('pg_restore', '--no-owner', '--single-transaction', `--dbname=${target.url}`, dump);

    const after = await instanceOn(target.url);
    expect(await readEverything(after.api)).toEqual(stored);
    const added = await after.api.enqueue('plain');
    await clockOf(after.engine.db, new Set([after])).advance(7200);
    expect(await finishEverything(after.api)).toEqual([...stillToRun(stored.jobs), added].sort());
    await after.maintenance.catchUp();
    await checkInvariants((text) => sqlOnce(target.url, text));
  });
});
