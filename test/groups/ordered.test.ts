import { expect, test } from 'vitest';
import { connectApplication } from '../sql-enqueue/application.ts';
import { describePostgres, startStack, until } from '../support/index.ts';
import { drain, idsOf, newQueue, startWaiting, times } from '../support/scenes.ts';

// Steered, so a job that has fallen due stays scheduled until a test promotes it.
const stack = await startStack({ instances: 2, steered: true });
const { api, instances, clock, sql, database } = stack;

const SOON = { delaySeconds: 0.001 };

async function orderedQueue(groupOrdered = true) {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { groupOrdered });
  /** Returns once the jobs that are due `SOON` are. */
  async function add(...jobs) {
    const ids = await api.enqueueAll(
      queue,
      jobs.map((job) => ({ group: 'a', ...job })),
    );
    const later = (await clock.now()).getTime() + 2;
    await until(async () => (await clock.now()).getTime() > later);
    return ids;
  }
  const order = async (fields = {}) => idsOf(await drain(instances[1].api, queue, { maxJobs: 5, ...fields }));
  return { queue, add, order };
}

async function promote(...ids) {
  for (const id of ids) await sql(`select leasehold.line_up($1, 'scheduled', leasehold.now())`, [[id]]);
}

test.each([{}, { capacity: 10 }])(
  'jobs that fall due together run in their order, however they are promoted, for claims with %j',
  async (fields) => {
    const { add, order } = await orderedQueue();
    const ids = await add(...times(5, (n) => ({ ...SOON, priority: n % 3 })));
    await promote(ids[4], ids[1]);
    expect(await order(fields)).toEqual([]);
    await promote(ids[3], ids[0]);
    expect(await order(fields)).toEqual(ids.slice(0, 2));
    await promote(ids[2]);
    expect(await order(fields)).toEqual(ids.slice(2));
  },
);

test('a job does not overtake one that fell due before it came, and is told why it waits', async () => {
  const { add, order } = await orderedQueue();
  const [early, due] = await add({}, SOON);
  const [late] = await add({ priority: 9 }, { delaySeconds: 1000 });
  expect(await order()).toEqual([early]);
  expect((await api.job(late)).reason.code).toBe('group_ordered');
  await promote(due);
  expect((await api.job(due)).reason.code).not.toBe('group_ordered');
  expect(await order()).toEqual([due, late]);
});

test.each([
  ['promoted', (id) => promote(id), 0],
  ['cancelled', (id) => api.post(`/v1/jobs/${id}/cancel`), 1],
  ['put off', (id) => api.patch(`/v1/jobs/${id}`, { runAt: '2099-01-01T00:00:00Z' }), 1],
])('a group that waits for a due job goes on when that is %s', async (_, act, next) => {
  const { queue, add } = await orderedQueue();
  const ids = [...(await add({ ...SOON, priority: -1 })), ...(await add({}))];
  const { jobs } = await startWaiting(instances[1], queue);
  await act(ids[0]);
  expect(idsOf(await jobs)).toEqual([ids[next]]);
});

test('a change that does not put a job off leaves it its place', async () => {
  const { add, order } = await orderedQueue();
  const replacing = { uniqueKey: 'key', onDuplicate: 'replace' };
  const due = await add(SOON, { ...SOON, ...replacing }, SOON);
  const ready = await add({});
  const ahead = await add({ delaySeconds: 100 }, { delaySeconds: 100 });
  await add(replacing);
  for (const id of [due[0], ahead[0]]) await api.patch(`/v1/jobs/${id}`, { priority: 3 });
  await clock.advance(101);
  expect(await order()).toEqual([...due, ...ready, ...ahead]);
});

test('a job that is put off, or brought forward, goes by its new time', async () => {
  const { add, order } = await orderedQueue();
  const [first, second, third] = await add({}, { delaySeconds: 50 }, { delaySeconds: 1000 });
  const inSeconds = async (seconds) => new Date((await clock.now()).getTime() + seconds * 1000).toISOString();
  await api.patch(`/v1/jobs/${first}`, { runAt: await inSeconds(80) });
  await api.patch(`/v1/jobs/${third}`, { runAt: await inSeconds(20) });
  await clock.advance(100);
  expect(await order()).toEqual([third, second, first]);
});

test('a dependant that is released does not overtake a job that fell due before', async () => {
  const { add, order } = await orderedQueue();
  const other = newQueue();
  const [dependant, due] = await add({ dependsOn: [await api.enqueue(other)] }, SOON);
  await drain(api, other);
  await stack.engine.settler.finish();
  await promote(due);
  expect(await order()).toEqual([due, dependant]);
});

test('shuffled jobs with a delay run in the order that they would without one', async () => {
  const { queue } = await orderedQueue();
  async function shuffled(fields) {
    const jobs = times(8, (payload) => ({ queue, group: 'a', payload, ...fields }));
    const ids = idsOf((await api.post('/v1/jobs/bulk', { jobs, shuffle: true })).jobs);
    if (fields.delaySeconds) await promote(...ids);
    return (await drain(api, queue)).map((job) => job.payload);
  }
  expect(await shuffled(SOON)).toEqual(await shuffled({}));
});

test('a clock that steps back does not reorder jobs without a delay', async () => {
  const { add, order } = await orderedQueue();
  const [first] = await add({});
  await clock.advance(-3600);
  const [second] = await add({}, { delaySeconds: 100 });
  await api.patch(`/v1/jobs/${first}`, { priority: -1 });
  expect(await order()).toEqual([first, second]);
  await clock.advance(3600);
});

test('turning the setting on orders the jobs that were promoted, or started, before', async () => {
  const { queue, add, order } = await orderedQueue(false);
  const started = await add({}, {});
  const running = await api.claim(queue, { maxJobs: 2 });
  const due = await add(SOON, SOON);
  await promote(due[1], due[0]);
  await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
  for (const job of running) await api.release(job);
  expect(await order()).toEqual([...started, ...due]);
});

test('a claim that waits with little room gets the next job when a costly head is cancelled', async () => {
  const { queue, add } = await orderedQueue();
  const [costly, cheap] = await add({ cost: 9 }, {});
  const { jobs } = await startWaiting(instances[1], queue, { capacity: 10, inUse: 5 });
  await api.post(`/v1/jobs/${costly}/cancel`);
  expect(idsOf(await jobs)).toEqual([cheap]);
});

describePostgres("beside an application's open transaction", () => {
  test('a due job that is locked holds its group back, and no other', async () => {
    const { add, order } = await orderedQueue();
    const [locked, behind, other] = await add(SOON, SOON, { ...SOON, group: 'b' });
    const application = await connectApplication(database);
    await application.sql(`begin; select from leasehold.live_jobs where id = ${locked} for update`);
    await promote(behind, other);
    expect(await order()).toEqual([other]);
    await application.sql('rollback');
    await promote(locked);
    expect(await order()).toEqual([locked, behind]);
  });

  test('a job that was enqueued while the setting was turned on keeps its place', async () => {
    const { queue, add, order } = await orderedQueue(false);
    const application = await connectApplication(database);
    const [first] = await add({});
    await application.sql('begin');
    const second = await application.enqueue(queue, { group: 'a', priority: 1 });
    await api.patch(`/v1/queues/${queue}`, { groupOrdered: true });
    const rest = await add({ priority: 1 }, {});
    await application.sql('commit');
    expect(await order()).toEqual([first, second, ...rest]);
  });
});
