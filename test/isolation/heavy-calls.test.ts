import { expect, it } from 'vitest';
import { LIMITS } from '../../src/contract/index.ts';
import { UNRESTRICTED } from '../../src/engine/access.ts';
import { Coalescer } from '../../src/engine/coalescer.ts';
import { createDatabase, describePostgres, startInstance, startStack, until } from '../support/index.ts';
import { drain, leaseCall, times } from '../support/scenes.ts';
import { beforeEvery } from './loops.ts';

/** Keeps every statement that stores a job in the queue `slow` busy, with no lock. Gives the way to let them end. */
async function slowDown(database) {
  await database.sql('create table leasehold.go_on ()');
  const spin = 'while not exists (select from leasehold.go_on) loop perform pg_sleep(0.01); end loop';
  await beforeEvery(database, 'insert', 'jobs', `new.queue = 'slow'`, spin);
  return () => database.sql('insert into leasehold.go_on default values');
}

const sleeping = async ({ sql }) =>
  (await sql(`select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`))
    .length;

it('refuses a call with more dependencies than the limit, names the way out, and stores nothing', async () => {
  const { api } = await startStack({ steered: true });
  const id = await api.enqueue('q');
  const [job] = await api.claim('q');
  const wide = { queue: 'wide', dependsOn: Array(LIMITS.dependenciesPerJob).fill(id) };
  const jobs = Array(LIMITS.dependenciesPerCall / LIMITS.dependenciesPerJob + 1).fill(wide);

  const bulk = await api.send('POST', '/v1/jobs/bulk', { jobs });
  const split = await leaseCall(api, 'complete', job, { children: jobs });
  expect([bulk.status, split.status]).toEqual([413, 413]);
  expect(bulk.body.detail).toMatch(/^jobs have 510000 dependencies .* limit is 500000\. Split/);
  expect(split.body.detail).toMatch(/^children have 510000/);
  expect((await api.send('GET', '/v1/queues/wide')).status).toBe(404);
  expect(await api.job(id)).toMatchObject({ state: 'running' });
});

it('a bulk retry takes fewer jobs when they have many dependencies, and its cursor leads to the rest', async () => {
  const { api, engine } = await startStack({ steered: true });
  const roots = await api.enqueueAll(
    'roots',
    times(1000, () => ({})),
  );
  await api.enqueueAll(
    'wide',
    times(25, () => ({ dependsOn: roots })),
  );
  await api.post('/v1/queues/wide/cancel', { state: 'waiting' });
  await engine.settler.finish();

  const first = await api.post('/v1/queues/wide/retry', { state: 'cancelled' });
  expect(first).toMatchObject({ count: 20, skipped: 0 });
  const rest = await api.post('/v1/queues/wide/retry', { state: 'cancelled', cursor: first.nextCursor });
  expect(rest).toEqual({ count: 5, skipped: 0, nextCursor: null });
});

it('a full batch is shared between keys, and then between the queues of each', async () => {
  const batches = [];
  const coalescer = new Coalescer(async (requests) => batches.push(requests) && requests, 4);
  const submit = (key, queue) => coalescer.submit(`${key} ${queue}`, 1, [key, queue]);
  await Promise.all([
    ...times(20, () => submit('a', 'x')),
    submit('a', 'y'),
    submit('b', 'x'),
    submit('b', 'x'),
  ]);
  expect(batches[0]).toEqual(['a x', 'b x', 'a y', 'b x']);
});

describePostgres('beside statements that take long', () => {
  it.each([
    ['jobs', () => times(1000, () => ({}))],
    ['replacements', () => times(100, () => ({ uniqueKey: crypto.randomUUID(), onDuplicate: 'replace' }))],
    ['dependencies', (id) => [{ dependsOn: Array(1000).fill(id) }]],
    ['bytes', () => times(3, () => ({ payload: 'x'.repeat(800_000) }))],
  ])('calls that are heavy in %s take two connections, and everything else goes on', async (_, jobsOf) => {
    const stack = await startStack({ adminKey: 'admin-key' });
    const { api } = stack;
    const noisy = api.withKey((await api.post('/v1/keys', { name: 'noisy', scopes: ['produce'] })).key);
    const root = await api.enqueue('roots');
    const letEnd = await slowDown(stack);
    const calls = times(6, () => noisy.enqueueAll('slow', jobsOf(root)));
    await until(async () => stack.engine.db.pool().waiting >= 4 && (await sleeping(stack)) === 2);

    await noisy.enqueue('small');
    await api.enqueueAll('large', jobsOf(root));
    expect(await drain(api, 'small')).toHaveLength(1);
    await letEnd();
    await Promise.all(calls);
  });

  it('a time-out fails only the call that caused it, and is no outage', async () => {
    const database = await createDatabase();
    // Direct, because behind a pooler the server has no time-out.
    const { api, engine } = await startInstance(database, {
      databaseUrl: database.url,
      databaseTimeoutSeconds: 1,
    });
    await slowDown(database);
    const enqueue = (queue) => engine.enqueue(UNRESTRICTED, [{ queue }], { path: '' });
    const [slow, inItsBatch] = [enqueue('slow').catch((error) => error), enqueue('quick')];
    await until(async () => (await sleeping(database)) > 0);
    await Promise.all([inItsBatch, api.enqueue('quick')]);

    expect(await slow).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('took too long'),
    });
    expect((await api.get('/v1/queues/quick')).counts.ready).toBe(2);
    expect((await api.send('GET', '/v1/queues/slow')).status).toBe(404);
  });
});
