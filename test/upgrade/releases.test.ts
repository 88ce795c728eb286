import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { readConfig } from '../../src/cli/config.ts';
import { startService } from '../../src/cli/service.ts';
import { BREAKPOINT, migrationOf, readMigrations } from '../../src/db/migrations/files.ts';
import { migrate } from '../../src/db/migrations/migrate.ts';
import { openDatabase } from '../../src/db/open.ts';
import { describeClusters, ownCluster } from '../deployment/servers.ts';
import { apiAt } from '../support/api.ts';
import { clockOf } from '../support/clock.ts';
import { fillEveryState, finishEverything, readEverything, stillToRun } from '../support/every-state.ts';
import { cleanUp, spawnLeasehold, temporaryFolder } from '../support/index.ts';
import { times } from '../support/scenes.ts';
import { sqlOnce } from '../support/server.ts';
import { RELEASES, released, serve, today } from './builds.ts';
import { databaseOn, rollOut } from './rollout.ts';

/** Many times over, since a call is only at risk if a table changes while it is under way. */
async function addColumns({ url }) {
  const tables = ['live_jobs', 'queues', 'groups', 'jobs', 'outcomes', 'follow_ups', 'news', 'count_changes'];
  const statements = times(10, (n) =>
    tables.map((table) => `alter table leasehold.${table} add column extra_${n} text`),
  ).flat();
  const db = await openDatabase({ databaseUrl: url, poolSize: 1, databaseTimeoutSeconds: 60 });
  cleanUp(() => db.close());
  await migrate(db, [...readMigrations(), migrationOf('9999_columns', statements.join(BREAKPOINT))]);
}

describeClusters('an upgrade', async () => {
  const cluster = await ownCluster();

  describe.each(RELEASES)('from %s', async (commit) => {
    const release = await released(commit);
    const builds = { earlier: [release], later: today };

    test('fails no call and loses no job under load', () => rollOut(cluster, builds));

    test('does the same through PgBouncer', () => rollOut(cluster, { ...builds, pooled: true }));

    test('does the same when an administrator runs `leasehold migrate` first', () =>
      rollOut(cluster, {
        ...builds,
        async prepare({ adminUrl }) {
          const migration = spawnLeasehold(['migrate'], {
            command: today.command,
            env: { DATABASE_URL: adminUrl },
          });
          expect(await migration.exited).toMatchObject({
            code: 0,
            stdout: expect.stringMatching(/^Applied /),
          });
        },
      }));

    test('does the same while the tables whose rows the functions pass around gain columns', () =>
      rollOut(cluster, { earlier: [release, today], later: today, prepare: addColumns }));

    test('is noticed if it breaks the release', async () => {
      const prepare = ({ url }) => sqlOnce(url, 'drop function leasehold.repeat_claims');
      await expect(rollOut(cluster, { ...builds, prepare })).rejects.toThrow('POST /v1/claim gave 500');
    });

    test.each([
      ['PostgreSQL', async () => ({ DATABASE_URL: (await databaseOn(cluster)).url })],
      ['embedded', async () => ({ LEASEHOLD_DATA_DIR: temporaryFolder() })],
    ])('opens its %s data whole, leaves it fit for a rollback, and runs its jobs', async (_, place) => {
      const env = await place();
      const before = await serve(release, env);
      const { running } = await fillEveryState(before.api);
      const stored = await readEverything(before.api);
      await before.kill('SIGTERM');

      for (const build of [today, release]) {
        const { api, kill } = await serve(build, env);
        expect(await readEverything(api)).toMatchObject(stored);
        await kill('SIGTERM');
      }

      // In this process, since only that can steer the embedded database's clock.
      const service = await startService(readConfig({ port: '0' }, env), { log: pino({ level: 'error' }) });
      cleanUp(service.close);
      const api = apiAt(service.url);
      await api.heartbeat(running);
      await clockOf(service.engine.db, new Set([service])).advance(7200);
      expect(await finishEverything(api)).toEqual(stillToRun(stored.jobs));
    });
  });
});
