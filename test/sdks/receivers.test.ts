import { describe, expect, test } from 'vitest';
import { bodyOf, delivery, SECRET, secretOf } from '../client/deliveries.ts';
import { spawnLeasehold, startStack, until } from '../support/index.ts';
import { startGate } from './support/gate.ts';
import { RECEIVERS } from './support/languages.ts';
import { INVOICE } from './support/producers.ts';
import { spanLog } from './support/spans.ts';
import { ADMIN_KEY, QUEUE } from './support/workers.ts';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4700';
const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** Their servers do not tell a handler that its caller has gone. */
const DEAF_TO_HANG_UPS = ['Python on WSGI', 'Java'];

const completed = (result) => ({ state: 'completed', result });
const failed = (attempt, message) => ({
  state: 'failed',
  attempt,
  errors: Array(attempt).fill({ message: expect.stringMatching(message) }),
});
const NO_LEASE = failed(1, /A pushed job has no lease.*no_lease/s);

/** Each job, which has two attempts, and how it must end. */
const JOBS = [
  ['echo', { text: 'ü😀\n' }, completed({ text: 'ü😀\n' })],
  ['echo', '17', completed('17')],
  ['echo', '', completed('')],
  ['logs', { lines: [{ level: 'warn', message: 'noted' }] }, completed(null)],
  ['invoice', INVOICE, completed(expect.objectContaining({ id: INVOICE.id, count: 5 }))],
  ['batch', {}, completed(1)],
  ['batch', { fail: true }, failed(1, /planned/)],
  ['invoice', { ...INVOICE, amount: 'plenty' }, failed(1, /amount.*invalid_payload/s)],
  ['reject', null, failed(1, /no such customer \(bad_input\)/)],
  ['not-json', null, failed(1, /invalid_re/)],
  ['crash', null, failed(2, /500.*boom/)],
  ['stranger', null, failed(2, /stranger.*unknown_type/)],
  ['split', [1], NO_LEASE],
  ['durable', { script: [{ step: 'a', value: 1 }] }, NO_LEASE],
  ['step', { name: 'saves a checkpoint', releases: 1 }, NO_LEASE],
];

describe.each(Object.keys(RECEIVERS))('the %s receiver', (kind) => {
  async function startReceiver(settings) {
    const { output } = spawnLeasehold([JSON.stringify(settings)], { command: RECEIVERS[kind] });
    const port = await until(() => {
      if (!output.stdout.includes('\n')) throw new Error(`It does not listen:\n${output.stderr}`);
      return Number.parseInt(output.stdout, 10);
    });
    return { url: `http://127.0.0.1:${port}/`, output };
  }

  test("gives the service each handler's verdict", async () => {
    const { api } = await startStack({ adminKey: ADMIN_KEY, secret: ADMIN_KEY, pushAllow: ['127.0.0.0/8'] });
    const path = `/v1/queues/${QUEUE}`;
    await api.patch(path, { defaults: { maxAttempts: 2, retry: { baseSeconds: 0 } } });
    const { secret } = await api.get(`${path}/push-secret`);
    // The receiver has not heard of this, so only the second of two signatures is one that it knows.
    await api.post(`${path}/push-secret`);
    const { spansFile, spans } = spanLog();
    const { url, output } = await startReceiver({ secrets: [SECRET, secret], spansFile });
    await api.patch(path, { push: { url, concurrency: 2, timeoutSeconds: 300 } });

    const metadata = { traceparent: `00-${TRACE}-00f067aa0ba90200-01` };
    const ids = await api.enqueueAll(
      QUEUE,
      JOBS.map(([type, payload]) => ({ type, payload, metadata })),
    );
    for (const [index, [type, , ending]] of JOBS.entries()) {
      expect(await api.get(`/v1/jobs/${ids[index]}?waitSeconds=50`), type).toMatchObject(ending);
    }
    expect(await spans('inside')).toMatchObject([{ traceId: TRACE }]);
    await until(() => output.stderr.includes('noted'));

    const snoozed = await api.enqueue(QUEUE, { type: 'snooze', maxAttempts: 1 });
    const held = await until(async () => {
      const job = await api.job(snoozed);
      return job.state === 'scheduled' && job;
    });
    expect((Date.parse(held.runAt) - Date.parse(held.createdAt)) / 1000).toBeGreaterThanOrEqual(600);
    expect(held.errors).toEqual([]);
  });

  test('runs only what is signed, fresh and of a bounded size, and stops what nobody waits for', async () => {
    const { url } = await startReceiver({ secrets: [SECRET] });
    const statusOf = async (request) => (await fetch(url, request)).status;
    const good = delivery();
    const withHeader = (name, value) => ({ ...good, headers: { ...good.headers, [name]: value } });
    const ofSize = (bytes) => delivery({}, { body: bodyOf({}).padEnd(bytes) });
    const requests = [
      [200, good],
      [200, delivery({}, { skew: -200 })],
      [200, delivery({}, { skew: 200 })],
      [200, withHeader('webhook-signature', `v1a,other v1, é ${good.headers['webhook-signature']}`)],
      [200, ofSize(MAX_BODY_BYTES)],
      [401, delivery({}, { skew: -400 })],
      [401, delivery({}, { skew: 400 })],
      [401, delivery({}, { secrets: [secretOf('theirs')] })],
      [401, delivery({}, { body: '[]' })],
      [401, { ...good, body: `${good.body} ` }],
      [401, { ...good, headers: {} }],
      [401, withHeader('webhook-id', 'msg_2')],
      [401, withHeader('webhook-timestamp', 'NaN')],
      [401, withHeader('webhook-signature', 'v1,')],
      [401, withHeader('webhook-signature', good.headers['webhook-signature'].replace('v1', 'v2'))],
      [405, {}],
      [413, ofSize(MAX_BODY_BYTES + 1)],
    ];
    for (const [index, [status, request]] of requests.entries()) {
      expect(await statusOf(request), `request ${index}`).toBe(status);
    }

    // The gate never opens, so only a stop ends these.
    const gate = await startGate();
    const timeoutAt = new Date(Date.now() - 200_000).toISOString();
    expect(await statusOf(delivery({ ...gate.job('slow'), timeoutAt }, { skew: -200 }))).toBe(500);
    expect(await statusOf(delivery())).toBe(200);
    if (DEAF_TO_HANG_UPS.includes(kind)) return;
    const caller = new AbortController();
    const abandoned = statusOf({ ...delivery(gate.job('abandoned')), signal: caller.signal });
    const run = await gate.started('abandoned');
    caller.abort();
    await expect(abandoned).rejects.toThrow();
    await until(() => run.stopped);
  });
});
