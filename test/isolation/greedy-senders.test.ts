import { expect, it, vi } from 'vitest';
import { Ticket } from '../../src/http/admission.ts';
import { answerOn, open, send } from '../http/socket.ts';
import { apiAt, cleanUp, startStack, until } from '../support/index.ts';

const adminKey = 'an-admin-key-that-is-long-enough';

async function startWithKeys(count, settings) {
  const stack = await startStack({ adminKey, ...settings });
  const keys = [];
  while (keys.length < count)
    keys.push((await stack.api.post('/v1/keys', { name: 'k', scopes: ['admin'] })).key);
  const apis = keys.map((key) => apiAt(stack.url, key));
  // An instance looks a key up at its first use.
  for (const api of apis) await api.get('/v1/key');
  return { ...stack, keys, apis };
}

it('refuses the keys that keep bulk calls in flight, and neither another key nor their own small calls', async () => {
  const { engine, apis } = await startWithKeys(4, { maxJobsInFlight: 1000 });
  const { enqueue } = engine;
  const stalled = [];
  const resume = () => stalled.splice(0).map((go) => go());
  cleanUp(resume);
  vi.spyOn(engine, 'enqueue').mockImplementation(async (caller, jobs, options) => {
    if (jobs[0].queue === 'flood') await new Promise((go) => stalled.push(go));
    return enqueue(caller, jobs, options);
  });

  const [modest, ...greedy] = apis;
  const statuses = [];
  const calls = [];
  const admitted = [];
  for (const api of greedy) {
    for (let call = 0; call < 12; call++) {
      const answer = api.send('POST', '/v1/jobs/bulk', { jobs: Array(100).fill({ queue: 'flood' }) });
      calls.push(answer.then(({ status }) => statuses.push(status)));
    }
    await until(() => stalled.length + statuses.length === calls.length);
    admitted.push(stalled.length);
  }
  expect(admitted).toEqual([10, 15, 16]);
  expect(new Set(statuses)).toEqual(new Set([503]));

  expect(await modest.enqueueAll('quiet', Array(50).fill({}))).toHaveLength(50);
  for (const api of greedy) await api.enqueue('quiet');
  resume();
  await Promise.all(calls);
});

it("counts a slow sender's bytes against its own key", async () => {
  const { url, keys, apis } = await startWithKeys(2, { maxBytesInFlight: 2_000_000 });
  const status = async (api, bytes) =>
    (await api.send('POST', '/v1/queues/q/jobs', { payload: 'x'.repeat(bytes) })).status;
  const headers = { Authorization: `Bearer ${keys[0]}`, 'Content-Length': 1_995_000 };
  const added = vi.spyOn(Ticket.prototype, 'addBytes');
  await send(url, 'POST /v1/queues/q/jobs', headers, ' '.repeat(1_994_000));
  await until(() => added.mock.calls.reduce((bytes, [more]) => bytes + more, 0) === 4096 + 1_994_000);
  expect(await status(apis[0], 10_000)).toBe(503);
  expect([await status(apis[1], 500_000), await status(apis[0], 100)]).toEqual([200, 200]);
});

it("lets a key await a job although another's awaiting calls have filled the allowance", async () => {
  const { api, engine, apis } = await startWithKeys(2, { maxBytesInFlight: 20_000 });
  const id = await api.enqueue('slow');
  const awaitJob = (through) => through.send('GET', `/v1/jobs/${id}?waitSeconds=55`);
  const waiting = [0, 0, 0, 0].map((n) => awaitJob(apis[n]));
  await until(() => engine.finishes.waiting === 4);
  expect((await awaitJob(apis[0])).status).toBe(503);
  waiting.push(awaitJob(apis[1]));
  await until(() => engine.finishes.waiting === 5);
  await api.post(`/v1/jobs/${id}/cancel`);
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual(Array(5).fill(200));
});

it('goes on counting a waiting claim whose body is padded', async () => {
  const { api, engine } = await startStack({ maxBytesInFlight: 100_000 });
  const body = `{"queues":["idle"],"waitSeconds":55}${' '.repeat(60_000)}`;
  void api.send('POST', '/v1/claim', body);
  await until(() => engine.dispatcher.waiting === 1);
  expect((await api.send('POST', '/v1/claim', body.replace('55', '0'))).status).toBe(503);
});

it("takes a small request, and another key's large one, in the middle of a run of large bodies", async () => {
  const { url, engine, keys } = await startWithKeys(2);
  const request = (key, queue, padding) =>
    `POST /v1/queues/${queue}/jobs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${key}\r\nContent-Length: ${padding + 2}\r\n\r\n{${' '.repeat(padding)}`;
  const senders = [];
  for (const text of [
    request(keys[0], 'small', 0),
    ...Array(10).fill(request(keys[0], 'large', 70_000)),
    request(keys[1], 'other', 70_000),
  ]) {
    const socket = await open(url);
    await new Promise((written) => socket.write(text, written));
    senders.push(socket);
  }
  // By its answer the service has read the rest.
  await answerOn(await send(url, 'GET /healthz'));

  const [small, ...large] = senders;
  const { enqueue } = engine;
  const order = [];
  vi.spyOn(engine, 'enqueue').mockImplementation((caller, jobs, options) => {
    if (order.push(jobs[0].queue) === 1) small.write('}');
    return enqueue(caller, jobs, options);
  });
  for (const socket of large) socket.write('}');
  await Promise.all(senders.map(answerOn));
  expect(order.slice(0, 4)).toEqual(expect.arrayContaining(['small', 'other']));
});
