import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, idsOf, newQueue, secondsBetween, times } from '../support/scenes.ts';

const { api, sql, clock } = await startStack();

test('jobs come out by priority, and then in the order in which they came', async () => {
  const queue = newQueue();
  const [low, first, urgent, second] = await api.enqueueAll(queue, [
    { priority: -1 },
    {},
    { priority: 7 },
    {},
  ]);
  const third = await api.enqueue(queue);
  expect(idsOf(await api.claim(queue, { maxJobs: 10 }))).toEqual([urgent, first, second, third, low]);
});

test('a claim fills up from its queues in order of preference, and never takes more than it asked', async () => {
  const [main, spare] = [newQueue(), newQueue()];
  const spares = await api.enqueueAll(spare, [{ priority: 9 }, {}, {}]);
  const mains = await api.enqueueAll(main, [{}, {}]);
  expect(idsOf(await api.claim([main, 'unused', spare], { maxJobs: 3 }))).toEqual([...mains, spares[0]]);
});

test('a claim takes jobs of hundreds of priorities in one go, highest first', async () => {
  const queue = newQueue();
  const ids = await api.enqueueAll(
    queue,
    times(300, (priority) => ({ priority })),
  );
  expect(idsOf(await api.claim(queue, { maxJobs: 1000 }))).toEqual(ids.toReversed());
});

test('a delayed job waits for its time, and due jobs line up by it', async () => {
  const queue = newQueue();
  const runAt = new Date((await clock.now()).getTime() + 100_000).toISOString();
  const [later, sooner] = await api.enqueueAll(queue, [{ delaySeconds: 200 }, { runAt }]);
  expect(await api.job(later)).toMatchObject({ state: 'scheduled' });
  await clock.advance(50);
  expect(await api.claim(queue)).toEqual([]);
  await clock.advance(200);
  expect(idsOf(await api.claim(queue, { maxJobs: 2 }))).toEqual([sooner, later]);
});

test('a bulk call with one bad job stores none', async () => {
  const queue = newQueue();
  const bad = { queue, delaySeconds: 1, runAt: '2030-01-01T00:00:00Z' };
  const answer = await api.send('POST', '/v1/jobs/bulk', { jobs: [{ queue }, bad] });
  expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringContaining('jobs[1].runAt') } });
  expect(await api.claim(queue)).toEqual([]);
});

test('an idempotency key gives the same job within a call, between calls, and after it has finished', async () => {
  const queue = newQueue();
  const job = { queue, idempotencyKey: 'order 7' };
  const { jobs } = await api.post('/v1/jobs/bulk', { jobs: [job, job, { ...job, queue: newQueue() }] });
  const { id } = jobs[0];
  expect(jobs.map((each) => [each.id === id, each.duplicate])).toEqual([
    [true, false],
    [true, true],
    [false, false],
  ]);
  expect(idsOf(await drain(api, queue))).toEqual([id]);
  expect(await api.post(`/v1/queues/${queue}/jobs`, { idempotencyKey: 'order 7' })).toEqual({
    id,
    duplicate: true,
  });
});

test("a queue's defaults fill in what a job leaves out", async () => {
  const queue = newQueue();
  const retry = { strategy: 'fixed', baseSeconds: 50, jitter: 0 };
  const defaults = { maxAttempts: 3, priority: 4, timeoutSeconds: 500, leaseSeconds: 90, retry };
  await api.patch(`/v1/queues/${queue}`, { defaults });
  const id = await api.enqueue(queue, { retry: { baseSeconds: 70 } });
  const [job] = await api.claim(queue);
  const { startedAt, priority } = await api.job(id);
  expect({ ...job, priority }).toMatchObject({ maxAttempts: 3, leaseSeconds: 90, priority: 4 });
  expect(secondsBetween(startedAt, job.timeoutAt)).toBe(500);
  const { runAt } = await api.fail(job);
  expect(secondsBetween((await api.job(id)).errors[0].at, runAt)).toBe(70);
});

test('concurrent calls share statements, and a bad one fails alone', async () => {
  const queue = newQueue();
  const send = (job) => api.send('POST', `/v1/queues/${queue}/jobs`, job);

  const answers = await Promise.all(
    times(60, (n) => send(n % 20 === 7 ? { dependsOn: ['999999'] } : { payload: n })),
  );
  expect(answers.map((answer) => answer.status)).toEqual(times(60, (n) => (n % 20 === 7 ? 400 : 200)));
  expect(answers[7].body.detail).toMatch(/^dependsOn names job 999999/);
  const stored = new Map((await drain(api, queue, { maxJobs: 100 })).map((job) => [job.id, job.payload]));
  expect(stored.size).toBe(57);
  for (const [n, { body }] of answers.entries()) if (body.id) expect(stored.get(body.id)).toBe(n);

  await Promise.all(times(100, () => send({})));
  const commits = await sql(
    'select distinct xmin::text from leasehold.jobs where queue = $1 and payload is null',
    [queue],
  );
  expect(commits.length).toBeLessThan(100);
});

test('a claim returns fewer jobs to stay under 32 MiB, and leaves the rest ready', async () => {
  const queue = newQueue();
  const payload = 'x'.repeat(1024 * 1024 - 2);
  for (let call = 0; call < 2; call++)
    await api.enqueueAll(
      queue,
      times(17, () => ({ payload })),
    );
  const first = await api.send('POST', '/v1/claim', { queues: [queue], maxJobs: 100 });
  expect(first.text.length).toBeLessThan(32 * 1024 * 1024);
  const rest = await api.claim(queue, { maxJobs: 100 });
  expect(first.body.jobs.length + rest.length).toBe(34);
  expect(rest.map((job) => job.attempt)).toEqual(times(rest.length, () => 1));
});

test.each([2n ** 31n - 3n, 2n ** 53n + 1n])('ids and places in line work on from %s', async (start) => {
  const queue = newQueue();
  await sql("select setval('leasehold.numbers', $1)", [String(start)]);
  const ids = await api.enqueueAll(
    queue,
    times(6, () => ({ group: 'a' })),
  );
  expect(ids).toEqual(times(6, (n) => String(start + BigInt(n + 1))));
  await api.release((await api.claim(queue))[0]);
  expect(idsOf(await drain(api, queue))).toEqual([...ids.slice(1), ids[0]]);
});

test.each(['1'.repeat(30), '9223372036854775808', '0', '-1', '1e3', 'abc'])(
  'the id %s is unknown',
  async (id) => {
    const leaseToken = '00000000-0000-4000-8000-000000000000';
    const answers = await Promise.all([
      api.send('GET', `/v1/jobs/${id}`),
      api.send('PATCH', `/v1/jobs/${id}`, { priority: 1 }),
      ...['cancel', 'retry'].map((verb) => api.send('POST', `/v1/jobs/${id}/${verb}`)),
      ...['heartbeat', 'complete', 'fail', 'release'].map((verb) =>
        api.send('POST', `/v1/jobs/${id}/${verb}`, { leaseToken }),
      ),
    ]);
    expect(answers.map((answer) => answer.status)).toEqual(times(8, () => 404));
  },
);
