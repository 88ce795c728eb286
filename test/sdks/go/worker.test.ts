import { expect, test } from 'vitest';
import { until } from '../../support/index.ts';
import { QUEUE, setUp } from '../support/workers.ts';

const echoes = (length) => Array.from({ length }, () => ({ type: 'echo' }));

test('a completion rides on the next claim', async () => {
  const { tap, gate, enqueueHeld, startWorker, heartbeats, reaches } = await setUp('Go');
  const id = await enqueueHeld('first');
  startWorker();
  await heartbeats(1);
  (await gate.started('first')).finish();

  await reaches(id, 'completed');
  expect(tap.of('claim')[1].body.complete).toMatchObject([{ id }]);
  expect(tap.of('complete')).toEqual([]);
});

test('a service that does not know keepPlace gets its jobs back all the same', async () => {
  const { api, tap, gate, enqueueHeld, startWorker } = await setUp('Go');
  tap.fault = ({ body }) =>
    body.jobs?.some((job) => job.keepPlace) && { status: 400, code: 'invalid_request' };
  await enqueueHeld('running');
  const id = await enqueueHeld('prefetched');
  const worker = startWorker({ prefetch: 1 });
  await gate.started('running');

  worker.child.kill('SIGTERM');
  expect(await until(async () => (await api.claim(QUEUE))[0])).toMatchObject({ id, attempt: 1 });
});

test("a proxy's 404 page in place of the service costs no job", async () => {
  const { tap, gate, enqueueHeld, startWorker, reaches } = await setUp('Go');
  const id = await enqueueHeld('first');
  startWorker();
  const run = await gate.started('first');
  const before = tap.calls.length;
  tap.fault = () => ({ status: 404 });
  run.finish();
  await until(() => tap.calls.length >= before + 3);

  tap.fault = () => undefined;
  expect(await reaches(id, 'completed')).toMatchObject({ attempt: 1 });
});

test('a worker with two claims in flight runs each job once', async () => {
  const { api, tap, startWorker } = await setUp('Go', { leaseSeconds: 600 });
  const ids = await api.enqueueAll(QUEUE, echoes(2500));
  const worker = startWorker({ concurrency: 2000 });

  const completed = () => worker.output.stdout.match(/\d+(?= completed)/g) ?? [];
  await until(
    () => completed().length >= ids.length && tap.of('claim').filter(({ answer }) => !answer).length === 2,
  );
  expect(completed().sort()).toEqual(ids.sort());
});
