import { expect, it } from 'vitest';
import { startStack } from '../support/index.ts';

const { api, clock, sql } = await startStack({ steered: true, adminKey: 'a-long-enough-admin-key' });
await clock.set('2027-03-01T12:00:10Z');

const daily = (queue, more = {}) => ({ cron: '@daily', job: { queue }, ...more });
const keyFor = async (queues) =>
  api.withKey((await api.post('/v1/keys', { name: 'k', scopes: ['admin'], queues })).key);

it('shows the defaults and the next runs, in UTC', async () => {
  const put = await api.put('/v1/schedules/a', {
    cron: '30 2 * * MON',
    timezone: 'Europe/Berlin',
    job: { queue: 'a' },
  });
  expect(put).toMatchObject({
    name: 'a',
    everySeconds: null,
    overlap: 'skip',
    catchUp: 'latest',
    paused: false,
  });
  expect(put).toMatchObject({ job: { queue: 'a' }, lastJobId: null, skippedRuns: 0, lastError: null });
  expect(put.nextRuns.map((time) => time.slice(5, 16))).toEqual([
    '03-08T01:30',
    '03-15T01:30',
    '03-22T01:30',
    '03-29T00:30',
    '04-05T00:30',
  ]);
  expect(await api.get('/v1/schedules/a')).toEqual(put);
});

it('keeps the payload byte for byte, in the schedule and in its jobs', async () => {
  const payload = '{"zz": 9007199254740993, "2":1.0, "__proto__":"\\u0000\\ud83d"}';
  const job = `{"queue":"exact","type":"t","metadata":{"__proto__":"x"},"retry":{"jitter":0},"payload":${payload}}`;
  const put = await api.send('PUT', '/v1/schedules/exact', `{"everySeconds":3600,"job":${job}}`);
  expect(put.body.job).toEqual(JSON.parse(job));
  const { id } = await api.post('/v1/schedules/exact/run');
  for (const path of ['/v1/schedules/exact', '/v1/schedules', `/v1/jobs/${id}`]) {
    const { text } = await api.send('GET', path);
    expect(text).toContain(`"payload":${payload}`);
    expect(text).toContain('"metadata":{"__proto__":"x"}');
  }
  expect(await api.job(id)).toMatchObject({ type: 't', schedule: 'exact', retry: { jitter: 0 } });
});

it.each([
  [{ cron: '0 0 31 4 *' }, /^cron .*never comes/],
  [{ cron: '@daily', timezone: 'Europe/Londn' }, /^timezone/],
  [{ cron: 'hourly' }, /^cron/],
  [{}, /cron or everySeconds/],
  [{ everySeconds: 0.5 }, /everySeconds/],
  [{ everySeconds: 5, job: {} }, /job\.queue/],
  [{ everySeconds: 5, job: { queue: 'q', runAt: '2030-01-01T00:00:00Z' } }, /^job\.runAt/],
  [{ everySeconds: 5, job: { queue: 'q', idempotencyKey: 'k' } }, /^job\.idempotencyKey/],
  [{ everySeconds: 5, job: { queue: 'q', dependsOnRefs: ['r'] } }, /^job\.dependsOnRefs/],
  [{ everySeconds: 5, job: { queue: 'q', dependsOn: ['999999', 'x'] } }, /^job\.dependsOn .*999999/],
])('refuses %j and stores nothing', async (fields, detail) => {
  const { status, body } = await api.send('PUT', '/v1/schedules/bad', { job: { queue: 'q' }, ...fields });
  expect([status, body.detail]).toEqual([400, expect.stringMatching(detail)]);
  expect((await api.send('GET', '/v1/schedules/bad')).status).toBe(404);
});

it('replaces a schedule whole, keeps its history, and works out the next run afresh', async () => {
  await api.put('/v1/schedules/b', daily('b', { overlap: 'allow', job: { queue: 'b', payload: 1 } }));
  const { id } = await api.post('/v1/schedules/b/run');
  const put = await api.put('/v1/schedules/b', { cron: '@hourly', job: { queue: 'b2' } });
  expect(put).toMatchObject({ overlap: 'skip', lastJobId: id });
  expect(put.job).toEqual({ queue: 'b2' });
  expect(put.nextRuns[0]).toBe('2027-03-01T13:00:00.000Z');
});

it('deletes a schedule and leaves its job', async () => {
  await api.put('/v1/schedules/c', daily('c'));
  const { id } = await api.post('/v1/schedules/c/run');
  expect(await api.delete('/v1/schedules/c')).toMatchObject({ name: 'c', nextRuns: [] });
  expect((await api.send('DELETE', '/v1/schedules/c')).status).toBe(404);
  expect((await api.job(id)).state).toBe('ready');
});

it('pages by name, within the reach of the key', async () => {
  for (const name of ['p3', 'p1', 'P9', 'p2']) await api.put(`/v1/schedules/${name}`, daily('paged'));
  const own = await keyFor(['paged']);
  const first = await own.get('/v1/schedules?limit=2');
  const last = await own.get(`/v1/schedules?limit=2&cursor=${first.nextCursor}`);
  expect([...first.schedules, ...last.schedules].map(({ name }) => name)).toEqual(['P9', 'p1', 'p2', 'p3']);
  expect(last.nextCursor).toBeNull();
});

it("keeps a key from another queue's schedules and jobs", async () => {
  const theirs = await api.put('/v1/schedules/theirs', daily('theirs'));
  const foreignJob = await api.enqueue('theirs');
  const own = await keyFor(['mine.*']);
  const status = async (...request) => (await own.send(...request)).status;

  expect(await status('PUT', '/v1/schedules/mine', daily('mine.a'))).toBe(200);
  expect(await status('PUT', '/v1/schedules/mine', daily('theirs'))).toBe(403);
  expect(await status('PUT', '/v1/schedules/theirs', daily('mine.a'))).toBe(403);
  const depending = daily('', { job: { queue: 'mine.a', dependsOn: [foreignJob] } });
  expect(await status('PUT', '/v1/schedules/mine', depending)).toBe(400);
  expect(await status('GET', '/v1/schedules/theirs')).toBe(404);
  expect(await status('PATCH', '/v1/schedules/theirs', { paused: true })).toBe(404);
  expect(await status('POST', '/v1/schedules/theirs/run')).toBe(404);
  expect(await status('DELETE', '/v1/schedules/theirs')).toBe(404);
  expect(await api.get('/v1/schedules/theirs')).toEqual(theirs);
});

it('shortens a page of large payloads to fit an answer', async () => {
  await sql(`insert into leasehold.schedules (name, cron, timezone, queue, job, payload, overlap, catch_up, paused)
    select 'large-' || n, '@daily', 'UTC', 'large', '{}', to_json(repeat('x', 1000000)), 'skip', 'latest', true
    from generate_series(10, 45) n`);
  const own = await keyFor(['large']);
  const { text, body } = await own.send('GET', '/v1/schedules');
  expect(text.length).toBeLessThan(32 * 1024 * 1024);
  const rest = await own.get(`/v1/schedules?cursor=${body.nextCursor}`);
  expect(body.schedules.length + rest.schedules.length).toBe(36);
});
