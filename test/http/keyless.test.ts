import request from 'supertest';
import { expect, test } from 'vitest';
import { startInstance, startStack } from '../support/index.ts';

const { url, api, database } = await startStack();
const { port } = new URL(url);

test.each([
  {},
  { Host: `localhost:${port}` },
  { Host: `[::1]:${port}` },
  { Origin: url },
  { Authorization: 'Bearer left-over' },
])('a local caller with %j may do everything', async (headers) => {
  const { body } = await request(url).get('/v1/key').set(headers).expect(200);
  expect(body).toMatchObject({ scopes: ['admin'], keyless: true });
});

const FOREIGN = [
  { Host: 'queue.example' },
  { Host: `localhost.example:${port}` },
  { Host: '127.0.0.1.example' },
  { Origin: 'https://site.example' },
  { Origin: 'http://127.0.0.1:1' },
  { Origin: 'null' },
  { Forwarded: 'for=192.0.2.1' },
  { 'X-Forwarded-For': '192.0.2.1' },
  { 'X-Forwarded-Host': 'queue.example' },
  { 'X-Real-IP': '192.0.2.1' },
  { Via: '1.1 proxy' },
];

test.each(FOREIGN)('a request with %j is refused, whatever it asks for', async (headers) => {
  const { body } = await request(url).post('/v1/queues/guarded/jobs').set(headers).expect(403);
  expect(body.detail).toContain('LEASEHOLD_ADMIN_KEY');
  for (const path of ['/', '/openapi.json', '/nothing'])
    await request(url).get(path).set(headers).expect(403);
  expect(await api.claim('guarded')).toEqual([]);
});

test('no key is made', async () => {
  const { body } = await api.send('POST', '/v1/keys', { name: 'a', scopes: ['read'] });
  expect(body).toMatchObject({ status: 403, detail: expect.stringContaining('LEASEHOLD_ADMIN_KEY') });
});

test('with an admin key, it is the key that counts', async () => {
  const adminKey = 'the-admin-key-of-this-test';
  const keyed = await startInstance(database, { adminKey });
  for (const headers of FOREIGN) {
    await request(keyed.url)
      .get('/v1/key')
      .set(headers)
      .set('Authorization', `bearer ${adminKey}`)
      .expect(200);
  }
});
