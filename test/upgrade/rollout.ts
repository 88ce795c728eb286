import { randomBytes } from 'node:crypto';
import { expect, onTestFailed } from 'vitest';
import { cleanUp, urlWith } from '../support/index.ts';
import { checkInvariants } from '../support/invariants.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { sqlOnce } from '../support/server.ts';
import { serve } from './builds.ts';
import { startLoad } from './load.ts';

/** A database as the manual describes it: the service's role owns a schema, and may not create another. */
export async function databaseOn(cluster) {
  const name = `upgrade_${randomBytes(4).toString('hex')}`;
  await sqlOnce(cluster.url, `create database ${name}`);
  const adminUrl = urlWith(cluster.url, { pathname: name });
  await sqlOnce(
    adminUrl,
    `create role ${name} login; create role ${name}_app login; create schema leasehold authorization ${name}`,
  );
  return {
    adminUrl,
    url: urlWith(adminUrl, { username: name }),
    applicationUrl: urlWith(adminUrl, { username: `${name}_app` }),
    grantEnqueue: () =>
      sqlOnce(adminUrl, `grant execute on function leasehold.enqueue(text, text, text) to ${name}_app`),
  };
}

const TUNE = `alter table leasehold.live_jobs set (autovacuum_vacuum_threshold = 777);
  alter table leasehold.jobs set (autovacuum_vacuum_scale_factor = 0.007)`;
const TUNING = `select relname, reloptions from pg_class
  where oid in ('leasehold.live_jobs'::regclass, 'leasehold.jobs'::regclass) order by 1`;

/**
 * Runs the `earlier` builds under load, starts `later` beside them, restarts each of them, and then stops them.
 * No call may fail, no job may be lost, no instance may log an error, and the operator's tuning must stay.
 * `prepare` runs under load, before `later` starts. Gives the instance of `later`, still running.
 */
export async function rollOut(
  cluster,
  { earlier, later, pooled = false, prepare = async (_database) => {} },
) {
  const database = await databaseOn(cluster);
  const env = { DATABASE_URL: database.url };
  if (pooled) {
    const pooler = await startPgBouncer(database.url);
    cleanUp(pooler.remove);
    env.DATABASE_URL = urlWith(database.url, { host: pooler.host });
  }
  const everyInstance = [];
  const loggedErrors = () =>
    everyInstance.flatMap(({ build, output }) =>
      (output.stdout.match(/^\{"level":[56]0,.*/gm) ?? []).map((line) => `${build.name}: ${line}`),
    );
  onTestFailed(() => console.error(loggedErrors().join('\n')));
  async function start(build) {
    const instance = { ...(await serve(build, env)), build };
    everyInstance.push(instance);
    return instance;
  }

  const running = [];
  for (const build of earlier) running.push(await start(build));
  await database.grantEnqueue();
  await sqlOnce(database.url, TUNE);
  const tuning = await sqlOnce(database.url, TUNING);
  const load = await startLoad(running[0], database.applicationUrl);
  for (const instance of running.slice(1)) load.add(instance);
  await load.flowing();

  async function stop(instance) {
    await load.remove(instance);
    expect(await instance.kill('SIGTERM')).toMatchObject({ code: 0 });
  }

  await prepare(database);
  const upgraded = await start(later);
  load.add(upgraded);
  await load.flowing();
  for (const [index, instance] of running.entries()) {
    await stop(instance);
    running[index] = await start(instance.build);
    load.add(running[index]);
  }
  await load.flowing();
  for (const instance of running) await stop(instance);
  await load.flowing();

  const { jobs, calls } = await load.finish();
  console.log(
    `${earlier.map(({ name }) => name).join(' and ')} to ${later.name}: ${jobs} jobs, ${calls} calls`,
  );
  expect(loggedErrors()).toEqual([]);
  expect(await sqlOnce(database.url, TUNING)).toEqual(tuning);
  await checkInvariants((text) => sqlOnce(database.url, text));
  return { ...upgraded, database };
}
