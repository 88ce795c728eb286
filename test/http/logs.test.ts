import { expect, test } from 'vitest';
import {
  createDatabase,
  describePostgres,
  startInstance,
  startProxy,
  startStack,
  until,
} from '../support/index.ts';

const adminKey = 'the-admin-key-of-this-test';
const MARK = 'MARKED';

test('no line holds a payload, a token or a key, even at the most detailed level', async () => {
  const { api, logs } = await startStack({ adminKey, logLevel: 'trace' });
  const { id, key } = await api.post('/v1/keys', { name: 'worker', scopes: ['admin'] });
  const caller = api.withKey(key);
  await caller.enqueue('q', { payload: MARK, idempotencyKey: MARK });
  const [job] = await caller.claim('q');
  await caller.complete(job, { result: MARK });
  await caller.send('POST', '/v1/queues/q/jobs', { [MARK]: 1 });
  await caller.send('POST', '/v1/queues/q/jobs', `{"payload":${MARK}}`);
  await caller.send('GET', `/v1/jobs?key=${key}`);
  await caller.send('DELETE', `/v1/keys/${key}`);
  await api.withKey(MARK).send('GET', '/v1/jobs');

  expect(logs).toContainEqual(expect.objectContaining({ operation: 'completeJob', status: 200, keyId: id }));
  expect(logs).toContainEqual(expect.objectContaining({ operation: 'enqueueJob', code: 'invalid_request' }));
  for (const secret of [MARK, key, adminKey, job.leaseToken])
    expect(JSON.stringify(logs)).not.toContain(secret);
});

test("by default an operator's changes are logged, and the traffic of jobs is not", async () => {
  const { api, logs } = await startStack();
  const id = await api.enqueue('q');
  await api.release((await api.claim('q'))[0]);
  await api.job(id);
  await api.post(`/v1/jobs/${id}/cancel`);
  expect(logs.filter(({ operation }) => operation)).toMatchObject([
    { operation: 'cancelJob', params: { id } },
  ]);
});

describePostgres('while the database is down', () => {
  test('the answer is a 503, and neither it nor the log holds the payload, the token or SQL', async () => {
    const database = await createDatabase();
    const proxy = await startProxy(database.serviceUrl);
    const { api, logs } = await startInstance(database, { databaseUrl: proxy.url, logLevel: 'trace' });
    await api.enqueue('q');
    const [{ id, leaseToken }] = await api.claim('q');

    proxy.refuse();
    const answers = [
      await api.send('POST', '/v1/queues/q/jobs', { payload: MARK }),
      await api.send('POST', `/v1/jobs/${id}/complete`, { leaseToken, result: MARK }),
      await api.send('GET', '/readyz'),
    ];
    for (const { status, headers } of answers) expect([status, headers['retry-after']]).toEqual([503, '1']);
    expect(await api.get('/healthz')).toEqual({ status: 'ok' });
    expect(logs).toContainEqual(expect.objectContaining({ operation: 'enqueueJob', code: 'unavailable' }));
    expect(JSON.stringify([answers, logs])).not.toMatch(
      new RegExp(`${MARK}|${leaseToken}|select |leasehold\\.\\w+\\(`, 'i'),
    );

    proxy.restore();
    await until(() => api.get('/readyz'));
  });
});
