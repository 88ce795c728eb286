import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { defineTask, Leasehold } from '../../src/client/index.ts';
import { TestQueue } from '../../src/client/testing/index.ts';
import { startStack, until } from '../support/index.ts';
import { startWorker } from './real.ts';
import { advance, scriptedClient, scriptedWorker, steerClock } from './scripted.ts';

const { url } = await startStack();

function recorder(name, log) {
  async function around(label, next) {
    log.push(`${name} ${label}`);
    const answer = await next();
    log.push(`${name} got ${Array.isArray(answer) ? `${answer.length} ids` : answer}`);
    return answer;
  }
  return { enqueue: ({ via }, next) => around(via, next), handle: (_job, next) => around('handle', next) };
}

test("a worker runs its client's hooks outside its own, once each, and children pass inside them", async () => {
  const log = [];
  const [outer, inner] = [recorder('outer', log), recorder('inner', log)];
  const client = new Leasehold({ url, middleware: [outer] });
  await client.enqueue('layers');
  const { outcomes } = startWorker(client, {
    queues: ['layers'],
    middleware: [outer, inner],
    handler(_job, { addChildren }) {
      addChildren([{ delaySeconds: 600 }]);
      return 'done';
    },
  });
  await until(() => outcomes.length > 0);
  expect(outcomes).toMatchObject([{ kind: 'completed', state: 'waiting' }]);
  expect(log).toEqual([
    ...['outer http', 'outer got 1 ids', 'outer handle', 'inner handle'],
    ...[
      'outer child',
      'inner child',
      'inner got 0 ids',
      'outer got 0 ids',
      'inner got done',
      'outer got done',
    ],
  ]);
});

test("an enqueue hook runs once in its caller's context, and changes copies", async () => {
  steerClock();
  const request = new AsyncLocalStorage();
  const enqueue = vi.fn(async ({ jobs }, next) => {
    await null;
    jobs[0].metadata.user = request.getStore();
    return next();
  });
  const { client, calls } = scriptedClient({ middleware: [{ enqueue }] });
  const job = { metadata: {}, payload: [] };
  const answers = ['a', 'b'].map((user) => request.run(user, () => client.enqueue('q', job)));
  job.payload.push('too late');
  await advance(0);
  await calls[0].drop();
  await advance(100);
  await calls[1].answer({ results: ['1', '2'].map((id) => ({ ok: true, id })) });

  expect(await Promise.all(answers)).toMatchObject([{ id: '1' }, { id: '2' }]);
  expect(calls[1].body.jobs).toEqual(
    ['a', 'b'].map((user) => ({ queue: 'q', metadata: { user }, payload: [] })),
  );
  expect(enqueue).toHaveBeenCalledTimes(2);
  expect(job.metadata).toEqual({});
  request.disable();
});

test('a hook that forgets to enqueue does not lose the job in silence', async () => {
  const { client } = scriptedClient({ middleware: [{ async enqueue() {} }] });
  await expect(client.enqueue('q')).rejects.toThrow('must return what `next` answers');
  await expect(client.enqueueBulk([{ queue: 'q' }])).rejects.toThrow('must return what `next` answers');
});

test('hooks can wrap a payload on its way, and see why a job could not be run', async () => {
  const codes = [];
  const wrapping = {
    enqueue({ jobs }, next) {
      for (const job of jobs) job.payload = { wrapped: job.payload };
      return next();
    },
    handle(job, next) {
      job.payload = job.payload.wrapped;
      return next().catch((error) => codes.push(error.options.code));
    },
  };
  const queue = new TestQueue({ middleware: [wrapping] });
  const task = defineTask({ name: 'year', queue: 'q', payload: z.date() });
  await queue.client.enqueueBulk([task.job(new Date(0)), { queue: 'q', type: 'year' }, { queue: 'q' }]);
  const runs = await queue.drain([task.handler(({ payload }) => payload.getUTCFullYear())]);
  expect(runs[0].result).toBe(1970);
  expect(codes).toEqual(['invalid_payload', 'unknown_type']);
});

test('a hook that tries again keeps only the children of the run that succeeded', async () => {
  const queue = new TestQueue({ middleware: [{ handle: (_job, next) => next().catch(next) }] });
  let runs = 0;
  const { children } = await queue.run((_job, { addChildren }) => {
    addChildren([{ payload: ++runs }]);
    if (runs === 1) throw new Error('Once more');
  });
  expect(children).toEqual([{ queue: 'test', payload: 2 }]);
});

test('callbacks that reject cost nothing', async () => {
  const told = [];
  const { give, finish, claims } = await scriptedWorker({
    onOutcome: () => Promise.reject({ message: 'No metrics' }),
    async onError({ message }) {
      told.push(message);
      throw new Error('No log');
    },
  });
  await give(1);
  await finish(1);
  await give(0);
  expect(told).toEqual(['No metrics']);
  expect(claims()).toHaveLength(3);
});
