import { expect, test } from 'vitest';
import { until } from '../../support/index.ts';
import { naming, QUEUE, setUp } from '../support/workers.ts';

const misdeed = (payload) => ({ type: 'misbehave', payload, maxAttempts: 1 });

async function besideANeighbour(settings) {
  const scene = await setUp('Java');
  const neighbour = await scene.enqueueHeld('neighbour');
  const worker = scene.startWorker({ concurrency: 2, ...settings });
  return { ...scene, neighbour, worker, run: await scene.gate.started('neighbour') };
}

test.each(['exit', 'exit from another thread'])(
  'a Java handler that calls %s fails its own job, and its neighbour finishes',
  async (payload) => {
    const { api, worker, neighbour, run, reaches } = await besideANeighbour();
    const guilty = await api.enqueue(QUEUE, misdeed(payload));
    expect(await reaches(guilty, 'failed')).toMatchObject({
      errors: [{ code: 'exit', stack: expect.stringContaining('Misdeeds.exit') }],
    });

    run.finish();
    expect(await worker.exited).toMatchObject({ code: 3, stderr: expect.stringContaining('System.exit') });
    expect(await api.job(neighbour)).toMatchObject({ state: 'completed', attempt: 1 });
  },
);

test('a neighbour that outlasts the grace after an exit spends no attempt', async () => {
  const { api, worker, neighbour } = await besideANeighbour({ grace: 0 });
  await api.enqueue(QUEUE, misdeed('exit'));
  await worker.exited;
  expect(await api.claim(QUEUE, { maxJobs: 2 })).toMatchObject([{ id: neighbour, attempt: 1 }]);
});

test('the Java worker goes on after a handler has filled the heap', async () => {
  const { api, startWorker, reaches } = await setUp('Java');
  startWorker();
  const greedy = await api.enqueue(QUEUE, misdeed('fill the heap'));
  expect(await reaches(greedy, 'failed')).toMatchObject({ errors: [{ code: 'OutOfMemoryError' }] });
  await reaches(await api.enqueue(QUEUE, { type: 'echo' }), 'completed');
});

test('a refusal ends the Java worker, although a handler left a thread behind', async () => {
  const { api, tap, startWorker, reaches } = await setUp('Java');
  const worker = startWorker({ pollInterval: 0.05 });
  await reaches(await api.enqueue(QUEUE, misdeed('leave a thread behind')), 'completed');
  tap.fault = () => ({ status: 401, code: 'unauthorized' });
  expect(await worker.exited).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/still running.*pool/),
  });
});

test('a second signal ends the grace period of the Java worker', async () => {
  const { api, worker, neighbour } = await besideANeighbour();
  worker.kill('SIGTERM');
  expect(await worker.kill('SIGINT')).toMatchObject({ code: 0 });
  expect(await api.claim(QUEUE)).toMatchObject([{ id: neighbour, attempt: 1 }]);
});

test('an embedded Java worker finishes its job when the JVM exits', async () => {
  const { api, worker, neighbour, run, heartbeats } = await besideANeighbour({ embedded: true });
  const exited = worker.kill('SIGTERM');
  await heartbeats(2);
  run.finish();
  expect(await exited).toMatchObject({ code: 143 });
  expect(await api.job(neighbour)).toMatchObject({ state: 'completed', attempt: 1 });
});

test('the Java worker names a time-out as the reason for a lost lease', async () => {
  const { enqueueHeld, startWorker, gate, clock } = await setUp('Java', { leaseSeconds: 3 });
  const id = await enqueueHeld('slow', { timeoutSeconds: 2, maxAttempts: 1 });
  const worker = startWorker();
  await gate.started('slow');
  await clock.advance(3);
  await worker.says([/lost its lease.*timed out/, naming(id)]);
});

test('the Java worker puts jobs back on a service that does not know keepPlace', async () => {
  const { api, tap, gate, enqueueHeld, startWorker, reaches } = await setUp('Java');
  tap.fault = ({ body }) => (body.jobs?.[0].keepPlace ? { status: 400, code: 'invalid_request' } : undefined);
  const [, waiting] = [await enqueueHeld('a'), await enqueueHeld('b')];
  const worker = startWorker({ prefetch: 1 });
  await gate.started('a');
  worker.kill('SIGTERM');
  await reaches(waiting, 'ready');
  expect(await api.claim(QUEUE)).toMatchObject([{ id: waiting, attempt: 1 }]);
});

test("the Java worker's claims carry its completions", async () => {
  const { api, tap, startWorker } = await setUp('Java');
  await api.enqueueAll(QUEUE, Array(50).fill({ type: 'echo' }));
  startWorker();
  await until(() => tap.of('claim').some(({ answer }) => answer?.completed?.[0]?.ok));
});
