import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import {
  cleanUp,
  createDatabase,
  describePostgres,
  freePort,
  spawnLeasehold,
  spawnServe,
  temporaryFolder,
  urlWith,
} from '../support/index.ts';

async function expectOneLine(args, env, message, cwd = undefined) {
  const { code, stderr } = await spawnLeasehold(args, { env, cwd }).exited;
  expect(stderr).toMatch(/^leasehold: .*\n$/);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('SECRET');
  expect(code).toBe(1);
}

test('a bad setting gets one line', () =>
  expectOneLine(['serve', '--port', 'http'], {}, /--port must be a whole/));

test('an unreachable database gets one line', async () => {
  const env = { DATABASE_URL: `postgres://me:SECRET@127.0.0.1:${await freePort()}/jobs` };
  await expectOneLine(
    ['migrate'],
    env,
    /Cannot use the database at 127.0.0.1:\d+\/jobs: connect ECONNREFUSED/,
  );
});

test('the embedded database has one user at a time, and keeps its jobs through a kill', async () => {
  const cwd = temporaryFolder();
  const first = await spawnServe({}, { cwd });
  expect(first.output.stderr).toContain('the embedded database in .leasehold');
  const id = await first.api.enqueue('mail', { payload: 'kept' });
  await expectOneLine(['migrate'], {}, /Another Leasehold is using the data folder/, cwd);
  await first.kill('SIGKILL');

  const second = await spawnServe({}, { cwd });
  expect(await second.api.claim('mail')).toMatchObject([{ id, payload: 'kept' }]);
  expect(await second.kill('SIGINT')).toMatchObject({ code: 0 });
}, 120_000);

describePostgres('with PostgreSQL', async () => {
  const { url, serviceUrl, sql } = await createDatabase({ empty: true });

  test('migrate makes the schema, and exits', async () => {
    const { code, stdout } = await spawnLeasehold(['migrate', '--database-url', serviceUrl]).exited;
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^Applied 0000_tables, /) });
    expect(await sql('select from leasehold.service')).toHaveLength(1);
  });

  test('a missing database gets one line', () =>
    expectOneLine(
      ['migrate'],
      { DATABASE_URL: urlWith(url, { pathname: 'absent' }) },
      /"absent" does not exist/,
    ));

  test('a taken port gets one line', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    cleanUp(() => server.close());
    await expectOneLine(
      ['serve'],
      { DATABASE_URL: serviceUrl, PORT: server.address().port },
      /the port is taken/,
    );
  });
});
