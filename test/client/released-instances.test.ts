import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fetchTransport, JsonText, Leasehold } from '../../src/client/index.ts';
import { createDatabase, onPostgres, spawnServe, temporaryFolder } from '../support/index.ts';
import { startBalancer } from './balancer.ts';
import { collect, newQueue } from './real.ts';

const BATCH = '/v1/jobs/batch';
// In a process of its own, so that moving the client's clock leaves the service's alone.
const { url } = await spawnServe(
  onPostgres
    ? { DATABASE_URL: (await createDatabase()).serviceUrl }
    : { LEASEHOLD_DATA_DIR: temporaryFolder() },
);
const direct = new Leasehold({ url });

/** Gives the function that moves the client's clock on by a minute. */
function steerMinutes() {
  const now = performance.now.bind(performance);
  let skippedMs = 0;
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now() + skippedMs);
  onTestFinished(() => spy.mockRestore());
  return () => {
    skippedMs += 60_000;
  };
}

describe.each([
  ['enqueue', (client, queue, jobs) => Promise.all(jobs.map((job) => client.enqueue(queue, job)))],
  ['enqueueBulk', (client, queue, jobs) => client.enqueueBulk(jobs.map((job) => ({ ...job, queue })))],
])('%s', (_, enqueueAll) => {
  async function behind(kindOf, options = {}) {
    const { url, requests } = await startBalancer(direct.url, kindOf);
    const client = new Leasehold({ url, ...options });
    /** Enqueues two equal jobs, checks that each was stored once, and gives the requests that it took. */
    async function enqueueTwo() {
      const [queue, before] = [newQueue(), requests.length];
      const answers = await enqueueAll(client, queue, [{}, { idempotencyKey: null }]);
      const stored = (await collect(direct.jobs.list({ queue }))).map(({ id }) => ({ id, duplicate: false }));
      expect(stored).toHaveLength(2);
      expect(answers).toEqual(expect.arrayContaining(stored));
      return requests.slice(before);
    }
    return { client, requests, enqueueTwo };
  }
  const hasJobKeys = ({ body }) => (body.jobs ?? [body]).every(({ idempotencyKey }) => idempotencyKey);
  const toBatch = (requests) => requests.filter(({ path }) => path === BATCH);

  test('falls back to a key for each job, which makes a lost answer safe, and stays there', async () => {
    const { enqueueTwo } = await behind((index) => (index === 1 ? 'released, lost' : 'released'));
    const [first, ...rest] = await enqueueTwo();
    expect([first.path, hasJobKeys(first)]).toEqual([BATCH, false]);
    expect(toBatch([...rest, ...(await enqueueTwo())])).toEqual([]);
  });

  test('falls back with the jobs as they were at the call, byte for byte', async () => {
    const { client } = await behind(() => 'released');
    const payload = { exact: new JsonText('[1.0, 9007199254740993]') };
    const enqueued = enqueueAll(client, newQueue(), [{ payload }]);
    payload.exact = 'changed';
    const job = await direct.jobs.get((await enqueued)[0].id, {}, { json: 'text' });
    expect(job.payload.text).toBe('{"exact":[1.0, 9007199254740993]}');
  });

  test.each([
    ['node:http', undefined],
    ['fetch', fetchTransport()],
  ])('after a lost answer, goes on to a new instance on a new connection, over %s', async (_, transport) => {
    let tied = null;
    const kindOf = (index, { socket }) => {
      if (index === 0) return 'new, lost';
      tied ??= socket;
      return socket === tied ? 'released' : 'new';
    };
    const requests = await (await behind(kindOf, { transport })).enqueueTwo();
    const { key, body } = requests[0];
    expect(requests.length).toBeGreaterThan(2);
    for (const request of requests) expect(request).toMatchObject({ path: BATCH, key, body });
  });

  test('after a lost answer and nothing but 404s, says that the jobs may have arrived', async () => {
    const { client, requests } = await behind((index) => (index === 0 ? 'new, lost' : 'released'), {
      retrySeconds: 0.5,
    });
    await expect(enqueueAll(client, newQueue(), [{}])).rejects.toMatchObject({ mayHaveArrived: true });
    expect(requests.length).toBeGreaterThan(1);
    expect(toBatch(requests)).toHaveLength(requests.length);
  });

  test('tries the route again after a minute, with keys that make both ways safe', async () => {
    const skipMinute = steerMinutes();
    let kinds = [];
    const { enqueueTwo } = await behind(() => kinds.shift() ?? 'released');
    await enqueueTwo();

    skipMinute();
    kinds = ['new, lost'];
    const requests = await enqueueTwo();
    expect(toBatch(requests).map(hasJobKeys)).toEqual([true, true]);

    skipMinute();
    kinds = ['new', 'new'];
    expect([...(await enqueueTwo()), ...(await enqueueTwo())].map(hasJobKeys)).toEqual([true, false]);
  });
});
