import { expect, test } from 'vitest';
import {
  cleanUp,
  createDatabase,
  describePostgres,
  spawnServe,
  startStack,
  until,
} from '../support/index.ts';
import { send } from './socket.ts';

/** Makes enqueues wait in the database, and nothing else. Gives the function that lets them go on. */
async function stallEnqueues({ db }) {
  let resume = () => {};
  let ended = Promise.resolve();
  await new Promise((locked) => {
    ended = db.transaction(async (transaction) => {
      await transaction.query({ label: 'test', text: 'lock table leasehold.jobs in share mode' });
      await new Promise((resolve) => {
        resume = resolve;
        locked();
      });
    });
  });
  const end = () => {
    resume();
    return ended;
  };
  cleanUp(end);
  return end;
}

/** Sends them all at once. `answered` fills as the answers come. */
function flood(api, count, path, body) {
  const answered = [];
  const calls = Array.from({ length: count }, async () => answered.push(await api.send('POST', path, body)));
  return { answered, done: Promise.all(calls) };
}

const stored = async (api) => (await api.get('/v1/queues/flood')).counts.ready;

test('a sender that promises a large body and stalls takes no room from others', async () => {
  const { url, api } = await startStack({ maxBytesInFlight: 100_000 });
  await send(url, 'POST /v1/queues/q/jobs', { 'Content-Length': 90_000 }, '{');
  await api.get('/healthz');
  expect((await api.send('POST', '/v1/queues/q/jobs', { payload: 'x'.repeat(80_000) })).status).toBe(200);
});

test('the room of a sender that hangs up in mid-body is given back', async () => {
  const { url, api } = await startStack({ maxBytesInFlight: 100_000 });
  const status = async () =>
    (await api.send('POST', '/v1/queues/q/jobs', { payload: 'x'.repeat(60_000) })).status;
  const socket = await send(url, 'POST /v1/queues/q/jobs', { 'Content-Length': 90_000 }, ' '.repeat(60_000));
  await api.get('/healthz');
  await until(async () => (await status()) === 503);
  socket.destroy();
  await until(async () => (await status()) === 200);
});

test('waiting claims take no room from heartbeats', async () => {
  const { api, engine } = await startStack({ maxBytesInFlight: 10_000 });
  await api.enqueue('busy');
  const [job] = await api.claim('busy');
  for (let waiting = 1; waiting <= 5; waiting++) {
    void api.claim('idle', { waitSeconds: 55 });
    await until(() => engine.dispatcher.waiting === waiting);
  }
  expect(await api.heartbeat(job)).toMatchObject({ cancelRequested: false });
});

test('a claim past the limit of waiting claims gets a 503, unless there is a job for it', async () => {
  const { api, engine } = await startStack({ maxWaitingClaims: 2 });
  const waiting = [1, 2].map(() => api.claim('idle', { waitSeconds: 55 }));
  await until(() => engine.dispatcher.waiting === 2);

  const { status, headers, body } = await api.send('POST', '/v1/claim', {
    queues: ['idle'],
    waitSeconds: 55,
  });
  expect([status, headers['retry-after'], body.code]).toEqual([503, '1', 'unavailable']);
  await api.enqueue('busy');
  expect(await api.claim('busy', { waitSeconds: 55 })).toHaveLength(1);

  await api.enqueueAll('idle', [{}, {}]);
  expect((await Promise.all(waiting)).flat()).toHaveLength(2);
});

test('callers who await a job are bounded, and take no room from operators', async () => {
  const { api, engine } = await startStack({ maxBytesInFlight: 10_000 });
  const id = await api.enqueue('slow');
  const awaitJob = () => api.send('GET', `/v1/jobs/${id}?waitSeconds=55`);
  const waiting = [awaitJob(), awaitJob()];
  await until(() => engine.finishes.waiting === 2);
  expect((await awaitJob()).status).toBe(503);

  await api.post(`/v1/jobs/${id}/cancel`);
  expect((await Promise.all(waiting)).map(({ body }) => body.state)).toEqual(['cancelled', 'cancelled']);
});

describePostgres('while enqueues are stalled in the database', () => {
  const job = { queue: 'flood' };

  test.each([
    ['jobs waiting to be stored', { maxJobsInFlight: 100 }, { jobs: Array(25).fill(job) }],
    [
      'bytes of requests in flight',
      { maxBytesInFlight: 60_000 },
      { jobs: [{ ...job, payload: 'x'.repeat(10_000) }] },
    ],
  ])('those past the limit of %s get a 503, and work goes on', async (limit, settings, body) => {
    const { api, database } = await startStack(settings);
    await api.enqueueAll('work', [{}, {}]);
    const [running] = await api.claim('work');
    const resume = await stallEnqueues(database);

    const { answered, done } = flood(api, 20, '/v1/jobs/bulk', body);
    await until(() => answered.length === 16);
    for (const { status, headers, body } of answered) {
      expect([status, headers['retry-after'], body.detail]).toEqual([
        503,
        '1',
        expect.stringContaining(limit),
      ]);
    }
    await api.heartbeat(running);
    await api.complete(running);
    expect(await api.claim('work')).toHaveLength(1);

    await resume();
    await done;
    await api.post('/v1/jobs/bulk', body);
    expect(await stored(api)).toBe(5 * body.jobs.length);
  });

  test('a flood of twice its heap does not kill the service', async () => {
    const database = await createDatabase();
    const env = { DATABASE_URL: database.serviceUrl, LEASEHOLD_MAX_BYTES_IN_FLIGHT: '16000000' };
    const { api } = await spawnServe({
      ...env,
      LEASEHOLD_DATABASE_TIMEOUT_SECONDS: '60',
      NODE_OPTIONS: '--max-old-space-size=128',
    });
    const resume = await stallEnqueues(database);

    // As objects, this payload would take twenty times the room of its text.
    const body = Buffer.from(`{"payload":[${'{},'.repeat(333_000)}0]}`);
    const { answered, done } = flood(api, 256, '/v1/queues/flood/jobs', body);
    await until(() => answered.length >= 240);
    await resume();
    await done;

    const accepted = answered.filter(({ status }) => status === 200).length;
    expect(answered.filter(({ status }) => status === 503)).toHaveLength(256 - accepted);
    expect(await stored(api)).toBe(accepted);
  });
});
