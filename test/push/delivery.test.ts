import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { until } from '../support/index.ts';
import { hang, jobIn, pushOne, pushTo, startPushStack, startReceiver } from './support.ts';

const { api, clock, sql } = await startPushStack();

const secretOf = async (queue) => (await api.get(`/v1/queues/${queue}/push-secret`)).secret;
const verify = (secret, { text, headers }) => new Webhook(secret).verify(text, headers);
const idOf = ({ headers }) => headers['webhook-id'];

describe('a delivery', () => {
  it('is the claimed job without its token and steps, signed, with its payload byte for byte', async () => {
    const receiver = await startReceiver();
    const payload = '{ "n": 12345678901234567890, "é": "\\u0000😀" }';
    await api.post('/v1/queues/signed/jobs', `{"type":"mail","group":"g","tags":["t"],"payload":${payload}}`);
    const [claimed] = await api.claim('signed');
    await api.steps(claimed, { name: 'a' });
    await api.release(claimed, { checkpoint: { at: 3 } });
    const secret = await secretOf('signed');
    await api.patch('/v1/queues/signed', { push: { url: `${receiver.url}/jobs?a=1#part` } });

    const delivery = await receiver.nth(1);
    const { leaseToken: _token, ...fields } = claimed;
    const own = { leaseSeconds: 10, leaseExpiresAt: expect.any(String), maxAttempts: expect.any(Number) };
    expect(verify(secret, delivery)).toEqual({ ...fields, ...own, checkpoint: { at: 3 } });
    expect(delivery.text).toContain(`"payload":${payload}`);
    expect(delivery).toMatchObject({ method: 'POST', url: '/jobs?a=1' });
    expect(delivery.headers['content-type']).toBe('application/json');
    await jobIn(api, claimed.id, 'completed');
  });

  it("sends the URL's credentials as Basic authentication", async () => {
    const receiver = await startReceiver();
    await pushOne(api, receiver.url.replace('//', '//ada:p%40ss%zz@'));
    expect(receiver.deliveries[0].headers.authorization).toBe(`Basic ${btoa('ada:p@ss%zz')}`);
  });

  it("passes on a job's trace, but no other text as a header", async () => {
    const receiver = await startReceiver();
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
    for (const metadata of [
      { traceparent, tracestate: 'a=b' },
      { traceparent, tracestate: 'a\r\nx: y' },
      { traceparent: `${traceparent}\n` },
    ])
      await pushOne(api, receiver.url, {}, { metadata });
    expect(receiver.deliveries.map(({ headers }) => [headers.traceparent, headers.tracestate])).toEqual([
      [traceparent, 'a=b'],
      [traceparent, undefined],
      [undefined, undefined],
    ]);
  });

  it('is aborted when its job is cancelled or erased', async () => {
    const receiver = await startReceiver(hang);
    const [id] = await api.enqueueAll(await pushTo(api, receiver.url), [{}, { tags: ['erased'] }]);
    await receiver.nth(2);
    await api.post(`/v1/jobs/${id}/cancel`);
    await api.post('/v1/erase', { tag: 'erased' });
    await until(() => receiver.deliveries.every(({ closed }) => closed), { timeoutMs: 20_000 });
    expect((await jobIn(api, id, 'cancelled')).errors).toEqual([]);
  });

  it('keeps a short lease alive, however long it may take', async () => {
    const receiver = await startReceiver(hang);
    const id = await api.enqueue(await pushTo(api, receiver.url, { timeoutSeconds: 3600 }));
    const { job, response } = await receiver.nth(1);
    expect(job.leaseSeconds).toBe(10);
    await until(async () => (await api.job(id)).leaseExpiresAt > job.leaseExpiresAt);
    response.end();
    expect((await jobIn(api, id, 'completed')).attempt).toBe(1);
  });

  it('shows in the metrics, and its sender among the workers', async () => {
    const receiver = await startReceiver((response, { job }) => response.writeHead(job.payload).end());
    const queue = await pushTo(api, receiver.url);
    const ids = await api.enqueueAll(queue, [{ payload: 200 }, { payload: 410 }]);
    for (const id of ids) await jobIn(api, id, 'completed', 'failed');

    const metrics = await until(async () => {
      const text = await api.get('/metrics');
      return text.includes(`leasehold_push_duration_seconds_count{queue="${queue}"} 2`) && text;
    });
    for (const [outcome, count] of Object.entries({ completed: 1, rejected: 1, timeout: 0 }))
      expect(metrics).toContain(
        `leasehold_push_deliveries_total{queue="${queue}",outcome="${outcome}"} ${count}`,
      );
    expect((await api.get(`/v1/workers?queue=${queue}`)).workers[0].workerId).toMatch(/^push@/);
  });
});

describe('webhook-id', () => {
  it('lasts through attempts, and changes with a retry by hand or a new payload', async () => {
    const receiver = await startReceiver(hang);
    const queue = await pushTo(api, receiver.url);
    const job = { uniqueKey: 'k', onDuplicate: 'replace', retry: { strategy: 'fixed', baseSeconds: 3600 } };
    const id = await api.enqueue(queue, job);
    const now = { runAt: '2000-01-01T00:00:00Z' };
    const ids = [];
    async function answer(status, state, headers = {}) {
      const delivery = await receiver.nth(ids.length + 1);
      ids.push(idOf(delivery));
      delivery.response.writeHead(status, headers).end();
      await jobIn(api, id, state);
    }

    await answer(500, 'scheduled');
    await api.patch(`/v1/jobs/${id}`, { ...now, maxAttempts: 30 });
    await answer(410, 'failed');
    await api.post(`/v1/jobs/${id}/retry`);
    await answer(500, 'scheduled');
    await api.patch(`/v1/jobs/${id}`, { ...now, payload: 1 });
    await answer(500, 'scheduled');
    await api.enqueue(queue, { ...job, payload: 1 });
    await answer(429, 'scheduled', { 'retry-after': '60' });
    await clock.advance(61);
    await answer(200, 'completed');

    expect(ids.map((webhookId) => ids.indexOf(webhookId))).toEqual([0, 0, 2, 3, 4, 4]);
    expect(ids.join('')).toMatch(/^\w+$/);
  });

  it('changes with a retry that was made while the queue had no push', async () => {
    const receiver = await startReceiver((response) => response.writeHead(410).end());
    const { id, queue } = await pushOne(api, receiver.url);
    await api.patch(`/v1/queues/${queue}`, { reset: ['push'] });
    await api.post(`/v1/jobs/${id}/retry`);
    await api.patch(`/v1/queues/${queue}`, { push: { url: receiver.url } });
    expect(idOf(await receiver.nth(2))).not.toBe(idOf(receiver.deliveries[0]));
  });

  it('changes when the job comes back from a dead-letter queue', async () => {
    const receiver = await startReceiver((response) => response.writeHead(410).end());
    const queue = await pushTo(api, receiver.url);
    await api.patch('/v1/queues/dead', {});
    for (const [from, to] of [
      [queue, 'dead'],
      ['dead', queue],
    ]) {
      const sqs = JSON.stringify({ redrive: { queue: to, maxReceiveCount: 1 } });
      await sql('update leasehold.queues set sqs = $2 where name = $1', [from, sqs]);
    }
    await api.enqueue(queue);
    await api.fail((await api.claim('dead', { waitSeconds: 20 }))[0]);
    expect(idOf(await receiver.nth(2))).not.toBe(idOf(receiver.deliveries[0]));
  });

  it('differs between queues and databases, whatever the job id', async () => {
    const receiver = await startReceiver();
    const other = await startPushStack();
    // The tests' databases are copies of one, where a migration would have given each its own.
    await other.sql('update leasehold.service set installation = default');
    for (const [on, queue] of [
      [api, 'twin'],
      [api, 'sibling'],
      [other.api, 'twin'],
    ]) {
      await on.patch(`/v1/queues/${queue}`, { push: { url: receiver.url } });
      await jobIn(on, await on.enqueue(queue), 'completed');
    }
    const rests = receiver.deliveries.map((delivery) => idOf(delivery).slice(0, -delivery.job.id.length));
    expect(new Set(rests).size).toBe(3);
  });
});

describe('a rotated secret', () => {
  it('signs beside the new one for a day', async () => {
    const receiver = await startReceiver();
    const queue = await pushTo(api, receiver.url);
    const old = await secretOf(queue);
    const { secret } = await api.post(`/v1/queues/${queue}/push-secret`);
    await jobIn(api, await api.enqueue(queue), 'completed');
    await clock.advance(86_401);
    await jobIn(api, await api.enqueue(queue), 'completed');

    const [soon, later] = receiver.deliveries;
    for (const [key, delivery] of [
      [old, soon],
      [secret, soon],
      [secret, later],
    ])
      verify(key, delivery);
    expect(() => verify(old, later)).toThrow('No matching signature');
  });
});
