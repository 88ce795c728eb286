import { expect, test } from 'vitest';
import { BatchSize } from '../../src/engine/retention/batch-size.ts';
import { describePostgres, own, startStack } from '../support/index.ts';
import { copies, failAll, finishAll, openSnapshot, statusOf } from './scenes.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

const { api, sql, clock, database } = await startStack({ steered: true });
const statuses = (...ids) => Promise.all(ids.map((id) => statusOf(api, id)));
const keep = (queue, completedSeconds, failedSeconds = 7 * DAY) =>
  api.patch(`/v1/queues/${queue}`, { retention: { completedSeconds, failedSeconds } });

test('completed jobs stay a day, failed and cancelled ones a week, and unfinished ones for ever', async () => {
  const [completed] = await finishAll(api, 'plain', [{}]);
  const [failed] = await failAll(api, 'plain', [{}]);
  const [cancelled, ready] = await api.enqueueAll('plain', copies(2));
  await api.post(`/v1/jobs/${cancelled}/cancel`);
  const ids = [completed, failed, cancelled, ready];

  await clock.advance(DAY - HOUR);
  expect(await statuses(...ids)).toEqual([200, 200, 200, 200]);
  await clock.advance(2 * HOUR);
  expect(await statuses(...ids)).toEqual([404, 200, 200, 200]);
  await clock.advance(6 * DAY);
  expect(await statuses(...ids)).toEqual([404, 404, 404, 200]);
  expect((await api.get('/v1/queues/plain')).counts).toMatchObject({
    completed: 0,
    failed: 0,
    cancelled: 0,
    ready: 1,
  });
});

test('all that hangs on a job goes with it', async () => {
  await keep('laden', 60);
  const [dependency] = await finishAll(api, 'laden', [{}]);
  const id = await api.enqueue('laden', { idempotencyKey: 'once', dependsOn: [dependency] });
  await api.fail((await api.claim('laden', { waitSeconds: 10 }))[0], { retryAfterSeconds: 0, checkpoint: 1 });
  await api.complete((await api.claim('laden', { waitSeconds: 10 }))[0], { children: [{}] });
  await api.complete((await api.claim('laden'))[0]);
  await api.get(`/v1/jobs/${id}?waitSeconds=10`);
  const tables = ['outcomes', 'errors', 'progress', 'idempotency_keys', 'dependencies', 'splits'];
  const rows = () =>
    sql(tables.map((name) => `select '${name}' from leasehold.${name} where job_id = ${id}`).join(' union '));
  expect(await rows()).toHaveLength(tables.length);

  await clock.advance(120);
  expect(await rows()).toEqual([]);
  expect(await sql(`select id from leasehold.jobs where queue = 'laden'`)).toEqual([]);
});

test('children stay as long as their parent, and no longer', async () => {
  await keep('elders', 10 * HOUR);
  await keep('young', 60);
  const parent = await api.enqueue('elders');
  const { children } = await api.complete((await api.claim('elders'))[0], { children: [{ queue: 'young' }] });
  const { children: grandchildren } = await api.complete((await api.claim('young'))[0], { children: [{}] });
  await api.complete((await api.claim('young'))[0]);
  await api.get(`/v1/jobs/${parent}?waitSeconds=10`);
  const family = [parent, children[0].id, grandchildren[0].id];

  await clock.advance(10 * HOUR - 120);
  expect(await statuses(...family)).toEqual([200, 200, 200]);
  await clock.advance(240);
  expect(await statuses(...family)).toEqual([404, 404, 404]);
});

test('a dependency stays while a dependant is unfinished, and holds up no other job', async () => {
  await keep('needed', 60);
  const [dependency, other] = await finishAll(api, 'needed', copies(2));
  const dependant = await api.enqueue('needy', { dependsOn: [dependency] });
  await clock.advance(DAY);
  expect(await statuses(dependency, other)).toEqual([200, 404]);

  await api.post(`/v1/jobs/${dependant}/cancel`);
  await clock.advance(HOUR + 60);
  expect(await statuses(dependency, dependant)).toEqual([404, 200]);
});

test('a group is forgotten failedSeconds after its last change, unless it has an override or jobs to run', async () => {
  const groupBackoff = { strategy: 'linear', baseSeconds: 1, maxSeconds: 1, suspendAfterFailures: 1 };
  await api.patch('/v1/queues/groups', { groupBackoff, retention: { failedSeconds: HOUR } });
  await failAll(
    api,
    'groups',
    ['idle', 'busy', 'weighted'].map((group) => ({ group })),
  );
  await api.enqueue('groups', { group: 'busy' });
  await api.patch('/v1/queues/groups/group?name=weighted', { weight: 2 });
  await api.patch('/v1/queues/groups/group?name=barred', { blockedUntil: '2999-01-01T00:00:00Z' });
  const names = async () =>
    (await api.get('/v1/queues/groups/groups?blocked=true')).groups.map(({ name }) => name);

  await clock.advance(HOUR - 120);
  expect(await names()).toEqual(['barred', 'busy', 'idle', 'weighted']);
  await clock.advance(240);
  expect(await names()).toEqual(['barred', 'busy', 'weighted']);
  await api.enqueue('groups', { group: 'idle' });
  expect(await api.claim('groups', { maxJobs: 5 })).toMatchObject([{ group: 'idle' }]);
});

test('with retention off nothing goes, and the lag shows', async () => {
  const off = await startStack({ retention: false });
  const [id] = await finishAll(off.api, 'kept', [{}]);
  await off.clock.advance(DAY + HOUR);
  expect(await statusOf(off.api, id)).toBe(200);
  expect(await off.api.get('/metrics')).toMatch(/^leasehold_collection_lag_seconds\{queue="kept"\} 36\d\d/m);
  const { checks } = await off.api.get('/v1/diagnostics');
  expect(checks.find(({ name }) => name === 'collection')).toMatchObject({
    status: 'warning',
    advice: expect.stringContaining('LEASEHOLD_RETENTION'),
  });
});

test('the batch grows while it is quick, and shrinks when it is slow or fails', () => {
  const batch = new BatchSize();
  const sizeAfter = (event) => [event(), batch.current][1];
  expect(sizeAfter(() => batch.took(1, { full: false }))).toBe(500);
  expect(sizeAfter(() => batch.took(1, { full: true }))).toBe(1000);
  expect(sizeAfter(() => batch.took(900, { full: true }))).toBe(500);
  expect(sizeAfter(() => batch.failed())).toBe(50);
  expect(sizeAfter(() => batch.failed())).toBe(5);
  expect(sizeAfter(() => batch.failed())).toBe(1);
  expect(sizeAfter(() => batch.took(900, { full: true }))).toBe(2);
});

describePostgres('beside open transactions', async () => {
  const begin = () => openSnapshot(database, 'read committed');

  test('a dependency is kept for a dependant that is not yet committed', async () => {
    await keep('racing', 60);
    const [dependency] = await finishAll(api, 'racing', [{}]);
    const producer = await begin();
    await producer.query(own(`select leasehold.add_jobs($1, '')`), [
      JSON.stringify([{ queue: 'racing', dependsOn: [dependency] }]),
    ]);
    await clock.advance(120);
    await producer.query('commit');
    await clock.advance(2 * HOUR);
    expect(await statusOf(api, dependency)).toBe(200);
  });

  test('a job that was locked when the collector passed is collected by the next sweep', async () => {
    await keep('locked', 60);
    const ids = await finishAll(api, 'locked', copies(2));
    const locker = await begin();
    await locker.query('select from leasehold.outcomes where job_id = $1 for update', [ids[0]]);
    await clock.advance(120);
    expect(await statuses(...ids)).toEqual([200, 404]);
    await locker.query('rollback');
    await clock.advance(360);
    expect(await statuses(...ids)).toEqual([404, 404]);
  });
});
