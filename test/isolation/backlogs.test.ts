import { describe, expect, it, vi } from 'vitest';
import { measureReads, seedJobs } from '../operating/seed.ts';
import {
  catchUpUntil,
  createDatabase,
  describePostgres,
  startInstance,
  startStack,
  until,
} from '../support/index.ts';
import { drain, times } from '../support/scenes.ts';
import { advanceAlone, beforeEvery, statesOf, taskOf } from './loops.ts';

/** How many batches of the task it takes for the jobs to reach the state. */
async function batchesUntil(stack, task, ids, state) {
  for (let batches = 1; batches <= 100; batches++) {
    await task.run();
    if ((await statesOf(stack, ids)).every((found) => found === state)) return batches;
  }
  return Number.POSITIVE_INFINITY;
}

const countsOf = async ({ api }, queue) => (await api.get(`/v1/queues/${queue}`)).counts;
const finish = async (task) => {
  while (await task.run());
};

describe.each([
  ['queue', { queue: 'other', group: 'big' }],
  ['group', { queue: 'big', group: 'other' }],
])("another %s's", (_, { queue, group }) => {
  it('due job does not wait for a backlog that fell due before it', async () => {
    const stack = await startStack({ steered: true });
    await seedJobs(stack.sql, {
      queue: 'big',
      group: `'big'`,
      state: 'scheduled',
      count: 12_000,
      ageSeconds: -50,
    });
    const id = await stack.api.enqueue(queue, { group, delaySeconds: 60 });
    await advanceAlone(stack, 61);

    const task = taskOf(stack, 'promote');
    expect(await batchesUntil(stack, task, [id], 'ready')).toBeLessThanOrEqual(2);
    expect((await countsOf(stack, 'big')).scheduled).toBeGreaterThan(5000);
    await finish(task);
    expect((await countsOf(stack, 'big')).scheduled).toBe(0);
  });

  it('lease is reclaimed without waiting for a backlog that ran out before it', async () => {
    const stack = await startStack({ steered: true });
    const { api } = stack;
    await seedJobs(stack.sql, { queue: 'big', group: `'big'`, state: 'ready', count: 7000 });
    for (let n = 0; n < 7; n++) await api.claim('big', { maxJobs: 1000, leaseSeconds: 600 });
    const id = await api.enqueue(queue, { group });
    await api.claim(queue, { leaseSeconds: 601 });
    await stack.maintenance.catchUp();
    await advanceAlone(stack, 602);

    const task = taskOf(stack, 'reclaim');
    await stack.sql('update leasehold.service set seen_at = null');
    expect(await batchesUntil(stack, task, [id], 'ready')).toBeLessThanOrEqual(2);
    expect((await countsOf(stack, 'big')).running).toBeGreaterThan(0);
    await finish(task);
    expect((await countsOf(stack, 'big')).running).toBe(0);
  });

  it('dependant is released without waiting for a backlog of follow-ups', async () => {
    const stack = await startStack({ steered: true });
    const { api } = stack;
    const root = await api.enqueue('roots');
    await drain(api, 'roots');
    await api.enqueueAll(
      'big',
      times(3000, () => ({ group: 'big', dependsOn: [root] })),
    );
    const id = await api.enqueue(queue, { group, dependsOn: [root] });

    const task = taskOf(stack, 'settle');
    expect(await batchesUntil(stack, task, [id], 'ready')).toBeLessThanOrEqual(2);
    expect((await countsOf(stack, 'big')).waiting).toBeGreaterThan(0);
    await finish(task);
    expect((await countsOf(stack, 'big')).waiting).toBe(0);
  });
});

it("a schedule's tick does not wait for another queue's many", async () => {
  const stack = await startStack({ steered: true });
  const { api, sql } = stack;
  await api.put('/v1/schedules/big', { everySeconds: 60, job: { queue: 'big' } });
  await sql(`insert into leasehold.schedules
    select (jsonb_populate_record(s, jsonb_build_object('name', 'big' || n))).*
    from leasehold.schedules s, generate_series(1, 399) n`);
  await api.put('/v1/schedules/other', { everySeconds: 61, job: { queue: 'other' } });
  await advanceAlone(stack, 62);

  const task = taskOf(stack, 'tick');
  await task.run();
  await task.run();
  expect((await countsOf(stack, 'other')).ready).toBe(1);
  expect((await countsOf(stack, 'big')).ready).toBeLessThan(400);
  await finish(task);
  expect((await countsOf(stack, 'big')).ready).toBe(400);
});

it('the grace after an outage reaches every lease of a fleet that is larger than its batch', async () => {
  const stack = await startStack({ steered: true });
  await seedJobs(stack.sql, { queue: 'big', state: 'ready', count: 6000 });
  for (let n = 0; n < 6; n++) await stack.api.claim('big', { maxJobs: 1000, leaseSeconds: 600 });
  await stack.maintenance.catchUp();
  await stack.clock.advance(700, { outage: true });
  expect((await countsOf(stack, 'big')).running).toBe(6000);
});

describe.each([
  [
    'promote',
    'scheduled',
    (api) =>
      api.enqueueAll(
        'q',
        times(40, () => ({ delaySeconds: 5 })),
      ),
  ],
  [
    'reclaim',
    'running',
    async (api) => {
      const ids = await api.enqueueAll(
        'q',
        times(40, () => ({})),
      );
      await api.claim('q', { maxJobs: 40, leaseSeconds: 5 });
      return ids;
    },
  ],
  [
    'settle',
    'waiting',
    async (api) => {
      const roots = await api.enqueueAll(
        'roots',
        times(40, () => ({ maxAttempts: 1 })),
      );
      await api.claim('roots', { maxJobs: 40, leaseSeconds: 5 });
      return api.enqueueAll(
        'q',
        roots.map((id) => ({ dependsOn: [id], onDependencyFailure: 'run' })),
      );
    },
  ],
])('%s', (task, before, makeJobs) => {
  it('passes over a job that keeps failing, says so once, and takes it when it is mended', async () => {
    const stack = await startStack({ steered: true });
    await stack.maintenance.catchUp();
    const ids = await makeJobs(stack.api);
    const mend = await beforeEvery(stack, 'update', 'live_jobs', `new.id = ${ids[17]}`, `raise 'poisoned'`);
    const shown = vi.spyOn(console, 'error').mockImplementation(() => {});
    await stack.clock.advance(6);
    await stack.maintenance.catchUp();
    shown.mockRestore();

    expect(await statesOf(stack, ids)).toEqual(ids.map((_, n) => (n === 17 ? before : 'ready')));
    expect(stack.logs.filter(({ item }) => item)).toMatchObject([
      { task, err: { message: expect.stringContaining('poisoned') } },
    ]);
    await mend();
    await catchUpUntil(stack.maintenance, async () => (await statesOf(stack, [ids[17]]))[0] === 'ready');
  });
});

describePostgres('a tick whose statement takes too long', () => {
  it('stays due', async () => {
    const database = await createDatabase();
    // Direct, because behind a pooler the server has no time-out.
    const settings = { steered: true, databaseUrl: database.url, databaseTimeoutSeconds: 0.5 };
    const instance = await startInstance(database, settings);
    await instance.api.put('/v1/schedules/hourly', { everySeconds: 3600, job: { queue: 'q' } });
    await advanceAlone({ database, clock: database.clock }, 3601);
    const mend = await beforeEvery(database, 'insert', 'jobs', 'true', 'perform pg_sleep(60)');
    const task = taskOf(instance, 'tick');
    const shown = vi.spyOn(console, 'error').mockImplementation(() => {});
    await task.run();
    shown.mockRestore();
    await mend();
    await until(async () => !(await task.run()) && (await countsOf(instance, 'q')).ready === 1);
  });
});

describePostgres('a step of the settler', () => {
  it('reads a bounded number of edges, when many jobs share many dependencies and one of those fails', async () => {
    const stack = await startStack({ steered: true });
    const { api, engine } = stack;
    const roots = await api.enqueueAll(
      'roots',
      times(1200, () => ({})),
    );
    // A transaction goes on to further steps while it has time, so each step is made to use that time up.
    await beforeEvery(
      stack,
      'insert or update',
      'live_jobs',
      `new.queue = 'wide'`,
      'perform pg_sleep(0.025)',
    );
    const { query } = engine.db;
    let most = 0;
    engine.db.query = async (statement, values) => {
      if (!['settle', 'retry'].includes(statement.label)) return query(statement, values);
      const { value, rows } = await measureReads(engine.db, (inside) => inside.query(statement, values));
      most = Math.max(most, rows);
      return value;
    };

    const wide = await api.enqueueAll(
      'wide',
      times(10, () => ({ dependsOn: roots })),
    );
    await engine.settler.finish();
    await api.post(`/v1/jobs/${roots[0]}/cancel`);
    await engine.settler.finish();
    expect(new Set(await statesOf(stack, wide))).toEqual(new Set(['cancelled']));
    await api.post(`/v1/jobs/${roots[0]}/retry`);
    await engine.settler.finish();
    expect(new Set(await statesOf(stack, wide))).toEqual(new Set(['waiting']));
    // One step for all would read each of the 12,000 edges several times.
    expect(most).toBeLessThan(15_000);
  });

  it('shrinks after a time-out, until it gets through', async () => {
    const database = await createDatabase();
    // Direct, because behind a pooler the server has no time-out.
    const instance = await startInstance(database, {
      steered: true,
      databaseUrl: database.url,
      databaseTimeoutSeconds: 1,
    });
    const { api, engine } = instance;
    const roots = await api.enqueueAll(
      'roots',
      times(8, () => ({})),
    );
    const ids = await api.enqueueAll(
      'q',
      roots.map((id) => ({ dependsOn: [id] })),
    );
    // Any statement that comes to a fifth job takes too long.
    const slowFifth = `if length(set_config('test.jobs', concat(current_setting('test.jobs', true), 'x'), true)) > 4
      then perform pg_sleep(60); end if`;
    await beforeEvery(database, 'update', 'live_jobs', `new.queue = 'q' and new.state = 'ready'`, slowFifth);
    let timeouts = 0;
    engine.db.onStatement((_label, _seconds, error) => error?.timedOut && timeouts++);

    await drain(api, 'roots', { maxJobs: 8 });
    await engine.settler.finish();
    expect(await statesOf(database, ids)).toEqual(ids.map(() => 'ready'));
    expect(timeouts).toBeGreaterThan(0);
  });
});
