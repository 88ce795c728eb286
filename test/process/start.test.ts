import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { lockFolder } from '../../src/db/embedded/folder-lock.ts';
import {
  cleanUp,
  createDatabase,
  describePostgres,
  freePort,
  spawnLeasehold,
  temporaryFolder,
  urlWith,
} from '../support/index.ts';

async function expectOneLine(args, env, message) {
  const { code, stderr } = await spawnLeasehold(args, { env }).exited;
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

test('a data folder in use gets one line', async () => {
  const folder = temporaryFolder();
  cleanUp(await lockFolder(folder));
  await expectOneLine(['migrate', '--data-dir', folder], {}, /Another Leasehold is using the data folder/);
});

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
