import { expect, test } from 'vitest';
import { hashOf } from '../../src/policy/turns.ts';
import { startStack } from '../support/index.ts';
import { drain, newQueue, times } from '../support/scenes.ts';

const { api } = await startStack();
const groupsOf = (jobs) => jobs.map((job) => job.group ?? '');
const inHashOrder = (groups) => groups.toSorted((a, b) => hashOf(a) - hashOf(b));
const jobsFor = (group, count, fields = {}) =>
  times(count, (payload) => ({ group: group || undefined, payload, ...fields }));

test.each([1, 2, 5, 100])(
  'groups take turns in hash order, each in its own order, claimed %i at a time',
  async (maxJobs) => {
    const queue = newQueue();
    const groups = ['a', 'b', 'ünï', ''];
    await api.enqueueAll(
      queue,
      groups.flatMap((group) => jobsFor(group, 4)),
    );
    const jobs = await drain(api, queue, { maxJobs });
    expect(groupsOf(jobs)).toEqual(times(4, () => inHashOrder(groups)).flat());
    expect(jobs.map((job) => job.payload)).toEqual(times(16, (n) => Math.floor(n / 4)));
  },
);

test.each([1, 3, 100])('a weight is the number of jobs in a turn, claimed %i at a time', async (maxJobs) => {
  const queue = newQueue();
  const [first, second] = inHashOrder(['a', 'b']);
  await api.claim(queue);
  await api.patch(`/v1/queues/${queue}/group?name=${first}`, { weight: 3 });
  await api.enqueueAll(queue, [...jobsFor(first, 7), ...jobsFor(second, 4)]);
  const order = groupsOf(await drain(api, queue, { maxJobs }));
  expect(order.map((group) => (group === first ? 'A' : 'b')).join('')).toBe('AAAbAAAbAbb');
});

test('priority comes before turns, even when a level holds less than was asked', async () => {
  const queue = newQueue();
  await api.enqueueAll(queue, [
    ...jobsFor('c', 3),
    ...jobsFor('a', 1, { priority: 1 }),
    ...jobsFor('b', 6, { priority: 1 }),
  ]);
  expect(
    groupsOf(await api.claim(queue, { maxJobs: 8 }))
      .sort()
      .join(''),
  ).toBe('abbbbbbc');
});

test("a new group's first job comes within one turn of a neighbour's backlog", async () => {
  const queue = newQueue();
  await api.enqueueAll(queue, jobsFor('flood', 2000));
  await api.claim(queue, { maxJobs: 7 });
  await api.enqueue(queue, { group: 'newcomer' });
  expect(groupsOf(await api.claim(queue))).toEqual(['newcomer']);
});

test("a queue's last slots are shared in turn too", async () => {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { concurrency: 4 });
  await api.enqueueAll(queue, [...jobsFor('a', 50), ...jobsFor('b', 50)]);
  expect(groupsOf(await api.claim(queue, { maxJobs: 100 })).sort()).toEqual(['a', 'a', 'b', 'b']);
});

test('hundreds of blocked groups do not keep a claim from the few that are free', async () => {
  const queue = newQueue();
  await api.patch(`/v1/queues/${queue}`, { groupConcurrency: 1 });
  await api.enqueueAll(
    queue,
    times(600, (n) => ({ group: `busy ${n % 300}`, priority: 1 })),
  );
  expect(await api.claim(queue, { maxJobs: 300 })).toHaveLength(300);
  await api.enqueueAll(queue, [...jobsFor('free', 2), ...jobsFor('', 2)]);
  expect(groupsOf(await api.claim(queue, { maxJobs: 10 })).sort()).toEqual(['', '', 'free']);
});

test('shuffle lines jobs up by their content alone, and answers in the order of the request', async () => {
  async function shuffled(payloads) {
    const queue = 'shuffled';
    const jobs = payloads.map((payload) => ({ queue, payload, idempotencyKey: crypto.randomUUID() }));
    const added = (await api.post('/v1/jobs/bulk', { jobs, shuffle: true })).jobs;
    const claimed = await drain(api, queue, { maxJobs: 100 });
    for (const job of claimed) expect(added[payloads.indexOf(job.payload)].id).toBe(job.id);
    return claimed.map((job) => job.payload);
  }
  const payloads = times(40, (n) => `module@v${n}`);
  const order = await shuffled(payloads);
  expect(order).not.toEqual(payloads);
  expect(await shuffled(payloads.toReversed())).toEqual(order);
});

test('each job of a claim is labelled with its own group', async () => {
  const queue = newQueue();
  await api.enqueueAll(
    queue,
    times(30, (n) => ({ group: `group ${n % 10}`, payload: `group ${n % 10}` })),
  );
  const jobs = await api.claim(queue, { maxJobs: 30 });
  expect(jobs).toHaveLength(30);
  expect(jobs.map((job) => job.group)).toEqual(jobs.map((job) => job.payload));
});
