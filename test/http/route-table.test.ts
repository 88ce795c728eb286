import { describe, expect, test } from 'vitest';
import { SCOPES } from '../../src/contract/index.ts';
import { ADMIN } from '../../src/engine/keys/grant.ts';
import { authorise } from '../../src/http/access/authorise.ts';
import { buildApp } from '../../src/http/app.ts';
import { ROUTES } from '../../src/http/routes/index.ts';
import { startStack } from '../support/index.ts';
import { foreignTo, SECRET } from './foreign-queue.ts';

const { api, engine } = await startStack({ adminKey: 'the-admin-key-of-this-test' });
const keyFor = async (grant) => api.withKey((await api.post('/v1/keys', { name: 'test', ...grant })).key);
const scoped = Object.fromEntries(
  await Promise.all(SCOPES.map(async (scope) => [scope, await keyFor({ scopes: [scope] })])),
);
const restricted = await keyFor({ scopes: ['admin'], queues: ['own', 'own.*'] });
const foreign = await foreignTo(api);

const PUBLIC = ['/healthz', '/readyz'];

/** The rules of docs/access.md, written apart from the routes' own declarations. */
const MAY = {
  produce: (call) =>
    /^(POST \/v1\/(queues\/:queue\/(jobs|signal)|jobs\/(bulk|batch|:id\/(cancel|signal|watch-token)))|GET \/v1\/jobs\/:id(\/(steps|log|events))?)$/.test(
      call,
    ),
  work: (call) =>
    /^POST \/v1\/(claim|jobs\/:id\/(suspend|inputs)|(jobs\/:id|leases)\/(heartbeat|complete|fail|release|steps))$/.test(
      call,
    ),
  read: (call) =>
    call === 'POST /v1/jobs/:id/watch-token' ||
    (call.startsWith('GET') &&
      !['GET /v1/keys', 'GET /v1/audit', 'GET /v1/queues/:queue/push-secret'].includes(call)),
  admin: () => true,
};

describe.each(ROUTES.filter(({ path }) => !PUBLIC.includes(path)))('$method $path', (route) => {
  // The unknown parameter stops a permitted call before it can do anything.
  const harmless = `${route.path.replaceAll(':', '')}?unknown=1`;

  test('refuses a missing or unknown key', async () => {
    for (const key of [undefined, 'guess']) {
      const { status, headers, body } = await api.withKey(key).send(route.method, harmless);
      expect([status, body.code, headers['www-authenticate']]).toEqual([401, 'unauthorized', 'Bearer']);
    }
  });

  test('lets in just the right scopes', async () => {
    for (const scope of SCOPES) {
      const permitted = route.path === '/v1/key' || MAY[scope](`${route.method} ${route.path}`);
      const { status } = await scoped[scope].send(route.method, harmless);
      expect(status, scope).toBe(permitted ? 400 : 403);
    }
  });

  test('keeps a restricted key out of a foreign queue', async () => {
    const before = await foreign.state();
    for (const { path, body, status } of foreign.attempts(route)) {
      const answer = await restricted.send(route.method, path, body);
      expect(answer.status, `${path}: ${answer.text}`).toBe(status);
      expect(answer.text).not.toContain(SECRET);
      if (status === 200) expect(answer.text).not.toMatch(/foreign|"ok":true/);
    }
    expect(await foreign.state()).toEqual(before);
  });
});

test.each(PUBLIC)('%s needs no key', async (path) => {
  expect(await api.withKey(undefined).get(path)).toEqual({ status: 'ok' });
});

test.each([[undefined], [[]]])('a route whose scopes are %j is closed even to the admin key', (access) => {
  expect(() => authorise({ access }, ADMIN)).toThrow('no scope');
});

test('a route that is added without a declaration is closed', async () => {
  const app = await buildApp({ engine, log: engine.log });
  app.get('/v1/forgotten', async () => 'open');
  expect((await app.inject('/v1/forgotten')).json()).toMatchObject({ status: 403 });
  await app.close();
});

test('a foreign id gets the same answer as an unknown one', async () => {
  const about = async (id) => (await restricted.send('GET', `/v1/jobs/${id}`)).text.replaceAll(id, 'ID');
  expect(await about(foreign.job.id)).toBe(await about('987654321'));
});
