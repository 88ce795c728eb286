import { describe, expect, it } from 'vitest';
import { startInstance, startStack, until } from '../support/index.ts';
import { jobIn, pushOne, startReceiver } from './support.ts';

const adminKey = 'the-admin-key';
const stack = await startStack({ adminKey, secret: 's'.repeat(32), logLevel: 'trace' });
const { api } = stack;
const url = 'http://127.0.0.1:9/hush';

const keyWith = async (scopes, queues = undefined) =>
  api.withKey((await api.post('/v1/keys', { name: 'test', scopes, queues })).key);
const pushCheck = async (on) => (await on.get('/v1/diagnostics')).checks.find(({ name }) => name === 'push');

describe('push.url', () => {
  it('is shown to admin keys alone', async () => {
    expect((await api.patch('/v1/queues/shown', {})).push).toBeNull();
    await api.patch('/v1/queues/shown', { push: { url, concurrency: 2 } });
    const [admin, reader] = [await keyWith(['admin'], ['shown']), await keyWith(['read'], ['shown'])];
    expect((await admin.get('/v1/queues/shown')).push).toEqual({ url, concurrency: 2 });
    expect((await reader.get('/v1/queues/shown')).push).toEqual({ concurrency: 2 });
    expect((await reader.get('/v1/queues')).queues[0].push).toEqual({ concurrency: 2 });
    expect((await api.patch('/v1/queues/shown', { reset: ['push'] })).push).toBeNull();
  });

  it.each([
    '',
    'hush',
    'ftp://hush/',
    'http:///hush',
    'http://[hush/',
    'http://a/hush\n',
    'http://a\\hush',
    'http://hush:0',
  ])('is refused as %j, without being quoted', async (bad) => {
    const { status, body } = await api.send('PATCH', '/v1/queues/bad', { push: { url: bad } });
    expect([status, body.detail]).toEqual([400, expect.stringContaining('`push.url`')]);
    expect(body.detail).not.toContain('hush');
  });

  it('is not called on loopback unless that is allowed, which jobs and diagnostics say', async () => {
    const { port, sockets } = await startReceiver();
    const jobs = [];
    for (const host of ['127.0.0.1', 'localhost', '0x7f.1', '[::ffff:127.0.0.1]'])
      jobs.push(await pushOne(api, `http://${host}:${port}/hush`));
    for (const { errors } of jobs)
      expect(errors).toMatchObject([
        { code: 'address_refused', message: expect.stringContaining('LEASEHOLD_PUSH_ALLOW') },
      ]);
    expect(sockets.size).toBe(0);
    expect(await pushCheck(api)).toMatchObject({
      status: 'error',
      detail: expect.stringContaining(jobs[0].queue),
    });

    const elsewhere = await Promise.all(
      ['/v1/audit', '/metrics', '/v1/diagnostics'].map((path) => api.get(path)),
    );
    expect(JSON.stringify([jobs, elsewhere, stack.logs])).not.toContain('hush');
    for (const { queue } of jobs) await api.delete(`/v1/queues/${queue}`);
    await until(async () => (await pushCheck(api)) === undefined);
  });
});

describe('the secret', () => {
  const path = '/v1/queues/kept/push-secret';
  const current = async () => (await api.get(path)).secret;

  it('stays until it is rotated or its queue is deleted, and an old one never comes back', async () => {
    const first = await current();
    expect(first).toMatch(/^whsec_[\w+/]{43}=$/);
    expect((await api.send('GET', '/v1/queues/kept')).status).toBe(404);
    await api.patch('/v1/queues/kept', { push: { url } });
    expect(await current()).toBe(first);

    const { secret: second } = await api.post(path);
    await api.patch('/v1/queues/kept', { reset: ['push'] });
    await api.patch('/v1/queues/kept', { push: { url } });
    expect(await current()).toBe(second);
    await api.delete('/v1/queues/kept');
    expect(new Set([first, second, await current()]).size).toBe(3);
  });

  it('is for admin keys that reach the queue', async () => {
    for (const key of [await keyWith(['read', 'produce', 'work']), await keyWith(['admin'], ['other'])])
      for (const method of ['GET', 'POST']) expect((await key.send(method, path)).status).toBe(403);
  });

  it('needs LEASEHOLD_SECRET, and an instance without it leaves the jobs alone', async () => {
    const before = await current();
    await api.patch('/v1/queues/unsigned', { push: { url } });
    await stack.pusher.stop(0);
    const id = await api.enqueue('unsigned');
    const lacking = (await startInstance(stack.database, { adminKey })).api;
    for (const call of [
      ['GET', path],
      ['POST', path],
      ['PATCH', '/v1/queues/kept', { push: { url } }],
    ]) {
      const { status, body } = await lacking.send(...call);
      expect([status, body.detail]).toEqual([409, expect.stringContaining('LEASEHOLD_SECRET')]);
    }
    expect(await current()).toBe(before);
    expect((await until(() => pushCheck(lacking))).detail).toMatch(/no LEASEHOLD_SECRET.*unsigned/);
    expect((await jobIn(api, id, 'ready')).attempt).toBe(0);
    await lacking.patch('/v1/queues/unsigned', { reset: ['push'] });
  });
});
