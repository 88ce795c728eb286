import { describe, expect, it } from 'vitest';
import { readPushQueues } from '../../src/engine/push/queues.ts';
import { Fleet } from '../../src/push/fleet.ts';
import { cleanUp, until } from '../support/index.ts';
import { AT_ONCE, hang, jobIn, LOOPBACK, logOf, pushTo, startPushStack, startReceiver } from './support.ts';

const KIB = 1024;
const { api, engine, pusher } = await startPushStack();
await pusher.stop(0);

/** Serves the queues as the instance would, with far less memory. */
async function serve(queues, poolBytes) {
  const fleet = new Fleet(
    engine,
    { allow: LOOPBACK.pushAllow, resultBytes: 100 * KIB, poolBytes },
    () => undefined,
  );
  cleanUp(() => fleet.stop(0));
  async function readSettings() {
    for (const row of await readPushQueues(engine, queues)) await fleet.serve(row);
  }
  await readSettings();
  return readSettings;
}

describe('memory', () => {
  it("bounds a queue's payloads in flight, and is left for the next queue", async () => {
    const [slow, well] = [await startReceiver(hang), await startReceiver()];
    const queues = [await pushTo(api, slow.url, { concurrency: 100 }), await pushTo(api, well.url)];
    const ids = await api.enqueueAll(queues[0], Array(20).fill({ payload: 'x'.repeat(500 * KIB) }));
    await serve(queues, 5000 * KIB);
    await slow.nth(6);
    await jobIn(api, await api.enqueue(queues[1]), 'completed');
    expect((await api.get(`/v1/queues/${queues[0]}`)).counts.running).toBeLessThanOrEqual(10);

    for (let n = 1; n <= ids.length; n++) (await slow.nth(n)).response.end();
    for (const id of ids) expect((await jobIn(api, id, 'completed')).attempt).toBe(1);
  });

  it('has long answers take turns, and loses none', async () => {
    const body = '1'.repeat(90 * KIB);
    const receiver = await startReceiver((response) => response.setHeader('connection', 'close').write(body));
    const queue = await pushTo(api, receiver.url);
    const ids = await api.enqueueAll(queue, Array(6).fill({}));
    await serve([queue], 200 * KIB);
    await receiver.nth(6);
    for (const { response } of receiver.deliveries) response.end();
    for (const id of ids) {
      await jobIn(api, id, 'completed');
      expect((await api.send('GET', `/v1/jobs/${id}`)).text).toContain(`"result":${body},`);
    }
  });

  it('runs no job again because its answer found no room in time', async () => {
    const receiver = await startReceiver((response) => response.write('1'.repeat(50 * KIB)));
    const queue = await pushTo(api, receiver.url);
    const readSettings = await serve([queue], 200 * KIB);
    await api.enqueueAll(queue, [{}, {}]);
    await receiver.nth(2);
    await api.patch(`/v1/queues/${queue}`, { push: { url: receiver.url, timeoutSeconds: 0.3 } });
    await readSettings();
    // On a busy machine, an attempt's time may run out before its answer has begun.
    const id = await api.enqueue(queue, AT_ONCE);
    await until(async () => (await logOf(api, id)).join().includes('no memory free'));
    expect((await api.job(id)).state).toBe('completed');
  });
});
