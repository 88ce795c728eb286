import { describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { ALL_PRODUCERS, INVOICE, order } from './support/producers.ts';
import { ADMIN_KEY, QUEUE, SDK_WORKERS, setUp, spawnWorker } from './support/workers.ts';

const DUE_MS = Date.parse(INVOICE.at) + 24 * 3600 * 1000;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Each payload, and the field that its error must name. */
const MISFITS = [
  [{ ...INVOICE, id: 'not-a-uuid' }, /\bid\b/],
  [{ ...INVOICE, at: 'yesterday' }, /\bat\b/],
  [{ ...INVOICE, amount: 'plenty' }, /amount/],
  [{ ...INVOICE, amount: undefined }, /amount/],
  [{ ...INVOICE, at: null }, /\bat\b/],
  [{ ...INVOICE, lines: [{ sku: 'a', count: '3' }] }, /lines.*count/s],
  [{ ...INVOICE, lines: [{ sku: 'a', count: 1.5 }] }, /lines.*count/s],
  [{ ...INVOICE, lines: [{ sku: 3, count: 3 }] }, /lines.*sku/s],
  [{ ...INVOICE, lines: [{ sku: 'a' }] }, /lines.*count/s],
  ['an invoice', /./],
  [undefined, /./],
];

describe.each(SDK_WORKERS)('a task in the %s worker', (kind) => {
  async function working() {
    const scene = await setUp(kind);
    scene.startWorker();
    const send = (payload) => scene.api.enqueue(QUEUE, { type: 'invoice', payload });
    return { ...scene, outcome: async (payload, state) => scene.reaches(await send(payload), state) };
  }

  test('reads dates, UUIDs and decimals as any language writes them, and ignores unknown fields', async () => {
    const { outcome } = await working();
    for (const at of [INVOICE.at, '2031-03-04T07:06:07.089000+02:00', '2031-03-04T05:06:07.089000000Z']) {
      const { result } = await outcome({ ...INVOICE, at, addedLater: true }, 'completed');
      expect(result).toMatchObject({ id: INVOICE.id, due: expect.stringMatching(RFC_3339), count: 5 });
      expect(Date.parse(result.due)).toBe(DUE_MS);
      expect(result.amount).toMatch(/^19\.90?$/);
    }
    const amount = '12345678901234567890.123456789';
    expect((await outcome({ ...INVOICE, amount }, 'completed')).result).toMatchObject({ amount });
  });

  test('fails a payload that does not fit, for good and with the reason', async () => {
    const { outcome } = await working();
    for (const [payload, field] of MISFITS) {
      expect(await outcome(payload, 'failed'), JSON.stringify(payload)).toMatchObject({
        attempt: 1,
        errors: [{ code: 'invalid_payload', message: expect.stringMatching(field) }],
      });
    }
  });

  test("adds a task as a child, with that task's options", async () => {
    const { api, maintenance, outcome } = await working();
    const finished = outcome({ ...INVOICE, note: 'again' }, 'completed');
    const child = await until(async () =>
      (await api.get('/v1/jobs?state=completed&full=true')).jobs.find(({ parentId }) => parentId),
    );
    await maintenance.catchUp();
    expect(child).toMatchObject({ parentId: (await finished).id, priority: 5, result: { count: 5 } });
  });
});

describe.each(ALL_PRODUCERS)('a task in the %s producer', (kind) => {
  async function producing() {
    const scene = await setUp(kind);
    const env = { LEASEHOLD_URL: scene.url, LEASEHOLD_KEY: ADMIN_KEY };
    return { ...scene, invoice: (more = {}) => order(kind, { do: 'invoice', ...more }, env) };
  }

  test("is written as every language reads it, with the task's options", async () => {
    const { api, invoice } = await producing();
    const job = await api.job((await invoice()).id);
    expect(job).toMatchObject({ queue: QUEUE, type: 'invoice', priority: 5, maxAttempts: 3 });
    expect(job.metadata).toEqual({ team: 'billing' });
    expect(job.payload).toMatchObject({
      ...INVOICE,
      at: expect.stringMatching(RFC_3339),
      // Some decimal libraries drop trailing zeros.
      amount: expect.stringMatching(/^19\.90?$/),
    });
    expect(Date.parse(job.payload.at)).toBe(Date.parse(INVOICE.at));
  });

  test("takes a call's options over the task's", async () => {
    const { api, invoice } = await producing();
    const { id } = await invoice({ options: { priority: 0, delaySeconds: 60, metadata: { by: 'call' } } });
    expect(await api.job(id)).toMatchObject({
      state: 'scheduled',
      priority: 0,
      maxAttempts: 3,
      metadata: { team: 'billing', by: 'call' },
    });
  });

  test('gives the result in its type, whichever language worked it out', async () => {
    const { url, invoice } = await producing();
    const other = SDK_WORKERS.at(SDK_WORKERS.indexOf(kind) - 1);
    spawnWorker(other, {}, { LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY });
    expect((await invoice({ wait: true })).result).toEqual({
      id: INVOICE.id,
      dueMs: DUE_MS,
      amount: expect.stringMatching(/^19\.90?$/),
      count: 5,
    });
  });

  test('raises with the reason if the awaited job fails', async () => {
    const { api, invoice } = await producing();
    const answer = invoice({ wait: true });
    const job = await until(async () => (await api.claim(QUEUE))[0]);
    await api.fail(job, { error: { message: 'out of paper' }, retryable: false });
    expect((await answer).error).toMatchObject({
      code: 'job_failed',
      message: expect.stringContaining('out of paper'),
    });
  });
});
