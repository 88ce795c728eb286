import { expect, test } from 'vitest';
import { z } from 'zod';
import { defineTask, Leasehold, Worker } from '../../src/client/index.ts';
import { cleanUp, startStack } from '../support/index.ts';
import { newQueue, startWorker } from './real.ts';
import { scriptedClient, settle } from './scripted.ts';

const { url, api } = await startStack();
const client = new Leasehold({ url });
const LARGE = 2n ** 63n - 1n;
const newTask = (fields = {}) => defineTask({ name: 'task', queue: newQueue(), ...fields });

test("a worker claims from its tasks' queues, and plain values are on the wire", async () => {
  const schema = z.object({ id: z.bigint(), at: z.date() });
  const [one, other] = ['one', 'other'].map((name) => newTask({ name, payload: schema, result: schema }));
  const next = ({ payload }) => ({ id: payload.id - 1n, at: new Date(payload.at.getTime() + 1) });
  const worker = new Worker({ client, tasks: [one.handler(next), other.handler(next)] });
  void worker.run();
  cleanUp(() => worker.stop());

  const payload = { id: LARGE, at: new Date(0) };
  const answers = await client.enqueueBulk([one.job(payload), other.job(payload)]);
  for (const { id } of answers) {
    expect(await client.result(one, id)).toEqual({ id: LARGE - 1n, at: new Date(1) });
    const { text } = await api.send('GET', `/v1/jobs/${id}`);
    expect(text).toContain(`"payload":{"id":${LARGE},"at":"1970-01-01T00:00:00.000Z"}`);
  }
});

test('a plain handler beside a task still reads numbers as its client says', async () => {
  const task = newTask();
  const typeOf = ({ payload }) => typeof payload.id;
  startWorker(client, { queues: [task.queue], tasks: [task.handler(typeOf)], handler: typeOf });
  const answers = await client.enqueueBulk([
    task.job({ id: LARGE }),
    { queue: task.queue, payload: { id: LARGE } },
  ]);
  expect(await Promise.all(answers.map(({ id }) => client.jobs.result(id)))).toEqual(['bigint', 'number']);
});

test('a result or a child that does not fit fails the job for good, and a reader checks the result too', async () => {
  const task = newTask({ payload: z.string(), result: z.number() });
  const handler = task.handler(({ payload }, { addChildren }) => {
    if (payload === 'child') addChildren([task.job(3)]);
    return payload === 'result' ? 'three' : 3;
  });
  startWorker(client, { queues: [task.queue], tasks: [handler] });
  for (const [payload, part] of Object.entries({ result: 'result', child: 'payload' })) {
    expect(await client.jobs.wait((await client.enqueue(task, payload)).id)).toMatchObject({
      state: 'failed',
      errors: [{ code: 'invalid_result', message: expect.stringContaining(`The ${part} does not fit`) }],
    });
  }
  const { id } = await client.enqueue(task, 'fine');
  await expect(client.result(newTask({ result: z.string() }), id)).rejects.toMatchObject({
    name: 'ValidationError',
    code: 'invalid_result',
  });
});

test("a task's handler or job in place of the task is named as the mistake", async () => {
  const { client } = scriptedClient();
  const task = newTask();
  for (const mistake of [task.handler(() => {}), task.job({}), undefined]) {
    await expect(client.enqueue(mistake, {})).rejects.toThrow("takes a task or a queue's name");
  }
});

test.each([
  [{ tags: new Set([1]) }, 'tags: JSON cannot carry this Set'],
  [{ rows: [{ byId: new Map() }] }, 'rows[0].byId: JSON cannot carry this Map'],
  [{ mean: Number.NaN }, 'mean: JSON cannot carry NaN'],
  [{ at: new Date('never') }, 'at: JSON cannot carry an invalid Date'],
  [{ bytes: new Uint8Array(1) }, 'bytes: JSON cannot carry this Uint8Array'],
  [{ file: Buffer.from('a') }, 'file: JSON cannot carry this Uint8Array'],
  [{ user: Promise.resolve() }, 'user: JSON cannot carry this Promise'],
  [{ done() {} }, 'done: JSON cannot carry a function'],
  [[undefined], '[0]: JSON cannot carry undefined in a list'],
])('%o is refused, even without a schema, and nothing of its call is sent', async (payload, message) => {
  const { client, calls } = scriptedClient();
  const task = newTask();
  await expect(
    client.enqueueBulk([task.job('fine'), { ...task.job(payload), ref: 'a' }]),
  ).rejects.toMatchObject({
    code: 'invalid_payload',
    message: expect.stringContaining(message),
  });
  expect(calls).toEqual([]);
});

test('an asynchronous schema is awaited, and the payload is as it was at the call', async () => {
  const { client, calls } = scriptedClient();
  const task = newTask({
    payload: z.object({ to: z.string().refine(async (to) => to !== 'nobody', 'unknown') }),
  });
  await expect(client.enqueue(task, { to: 'nobody' })).rejects.toThrow('to: unknown');
  const payload = { to: 'first' };
  void client.enqueue(task, payload);
  payload.to = 'changed';
  await settle();
  expect(calls.map(({ body }) => body.jobs[0].payload)).toEqual([{ to: 'first' }]);
  await calls[0].answer({ results: [{ ok: true, id: '1' }] });
});

test('calls of tasks and of plain jobs share a request, in their order', async () => {
  const { client, calls } = scriptedClient();
  void client.enqueue(newTask({ payload: z.bigint() }), 1n);
  void client.enqueue('q', { payload: 2 });
  await settle();
  expect(calls[0].body.jobs.map(({ payload }) => payload)).toEqual([1, 2]);
  await calls[0].answer({ results: Array(2).fill({ ok: true, id: '1' }) });
});

test("a call's options go over the task's, field by field", () => {
  const options = {
    priority: 5,
    delaySeconds: 9,
    retry: { baseSeconds: 1, jitter: 0 },
    metadata: { a: '1' },
  };
  const task = newTask({ options });
  const call = { priority: undefined, runAt: new Date(0), retry: { baseSeconds: 0 }, metadata: { b: '2' } };
  expect(JSON.parse(JSON.stringify(task.job(null, call)))).toEqual({
    ...{ queue: task.queue, type: 'task', payload: null, priority: 5, runAt: '1970-01-01T00:00:00.000Z' },
    ...{ retry: { baseSeconds: 0, jitter: 0 }, metadata: { a: '1', b: '2' } },
  });
  expect(() => task.job(null, { runAt: new Date('never') })).toThrow('`runAt` is an invalid Date');
});

test.each([
  [() => defineTask({ name: 'a' }), 'A task needs a `queue`'],
  [() => newTask({ payload: { to: z.string() } }), 'must be a Standard Schema'],
  [() => newTask({ priority: 5 }), 'A task has no `priority`'],
  [() => new Worker({ client, tasks: [newTask()] }), '[task.handler(…)]'],
  [
    () => new Worker({ client, tasks: [newTask().handler(String)], handlers: { task: String } }),
    'two handlers for "task"',
  ],
  [() => new Leasehold({ middleware: [() => {}] }), '`middleware` must be a list of objects'],
])('a mistake in setting up is named: %#', (mistake, message) => {
  expect(mistake).toThrow(message);
});
