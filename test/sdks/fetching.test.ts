import { describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { QUEUE, SDK_WORKERS, setUp } from './support/workers.ts';

// A wait that no test outlives: whatever happens within it did not come from a timer.
const AN_HOUR = 3600;

describe.each(SDK_WORKERS)('the %s worker', (kind) => {
  async function withJobs(names, settings) {
    const scene = await setUp(kind);
    const ids = {};
    for (const name of names) ids[name] = await scene.enqueueHeld(name);
    scene.startWorker(settings);
    const claims = () => scene.tap.of('claim').filter(({ body }) => body.maxJobs !== 0);
    async function finish(name) {
      (await scene.gate.started(name)).finish();
      await scene.reaches(ids[name], 'completed');
    }
    return { ...scene, claims, finish, asked: () => claims().map(({ body }) => body.maxJobs) };
  }

  test('never claims without a free slot, and claims as soon as one opens', async () => {
    const { gate, asked, finish, heartbeats } = await withJobs(['a', 'b', 'c', 'd'], {
      concurrency: 2,
      pollInterval: AN_HOUR,
    });
    await heartbeats(3);
    expect(asked()).toEqual([2]);

    await finish('a');
    await gate.started('c');
    await heartbeats(3);
    expect(asked()).toEqual([2, 1]);
  });

  test('waits out its poll interval after a short answer, even when a job ends', async () => {
    const { asked, finish, enqueueHeld, gate, heartbeats } = await withJobs(['a', 'b'], {
      concurrency: 3,
      pollInterval: AN_HOUR,
    });
    await gate.started('b');
    await enqueueHeld('later');
    await finish('a');
    await heartbeats(3);
    expect(asked()).toEqual([3]);
  });

  test('polls again when the interval is over, and holds no request open', async () => {
    const { claims, enqueueHeld, gate } = await withJobs([], { pollInterval: 0.1 });
    await until(() => claims()[0].answer);
    await enqueueHeld('later');
    await gate.started('later');
    expect(claims().filter(({ body }) => body.waitSeconds > 0)).toEqual([]);
  });

  test('waits in one long poll after a short answer', async () => {
    const { claims, finish, enqueueHeld, gate, heartbeats } = await withJobs(['a', 'b'], { concurrency: 3 });
    await until(() => claims().length === 2);
    await finish('a');
    await heartbeats(3);
    expect(claims().map(({ answer }) => answer?.jobs.length)).toEqual([2, undefined]);

    await enqueueHeld('later');
    await gate.started('later');
    expect(claims()[1].answer.jobs).toHaveLength(1);
  });

  test('keeps its cooldown, even after a full answer', async () => {
    const { asked, finish, heartbeats } = await withJobs(['a', 'b', 'c'], {
      concurrency: 2,
      cooldown: AN_HOUR,
    });
    await finish('a');
    await heartbeats(3);
    expect(asked()).toEqual([2]);
  });

  test('leases what it prefetches, and puts it back in its place at a stop', async () => {
    const { api, gate, tap, enqueueHeld, startWorker } = await setUp(kind);
    const ids = [await enqueueHeld('a'), await enqueueHeld('b'), await enqueueHeld('c')];
    const worker = startWorker({ prefetch: 1 });
    const run = await gate.started('a');
    await until(() => tap.of('heartbeat').some(({ body }) => body.jobs.some(({ id }) => id === ids[1])));

    const exited = worker.kill('SIGTERM');
    await until(() => tap.of('release')[0]?.answer);
    run.finish();
    expect(await exited).toMatchObject({ code: 0 });
    expect(gate.names()).toEqual(['a']);
    expect(await api.claim(QUEUE)).toMatchObject([{ id: ids[1], attempt: 1 }]);
  });

  test('takes no job above its largest cost', async () => {
    const { api, gate, enqueueHeld, startWorker, heartbeats } = await setUp(kind);
    const tooLarge = await enqueueHeld('too-large', { cost: 21, group: 'one' });
    await enqueueHeld('large', { cost: 20, group: 'another' });
    startWorker({ concurrency: undefined, capacity: 10, maxCost: 20 });

    (await gate.started('large')).finish();
    await enqueueHeld('small', { group: 'another' });
    await gate.started('small');
    await heartbeats(2);
    expect(await api.job(tooLarge)).toMatchObject({ state: 'ready' });
  });

  test('runs each of many short jobs once, in far fewer requests than jobs', async () => {
    const { api, tap, startWorker } = await setUp(kind, { leaseSeconds: 600 });
    const jobs = Array.from({ length: 1000 }, (_, payload) => ({ type: 'echo', payload }));
    const ids = await api.enqueueAll(QUEUE, jobs);
    const worker = startWorker({ concurrency: 8 });

    const completed = () => [...worker.output.stdout.matchAll(/^outcome (\S+) completed$/gm)];
    await until(() => completed().length >= ids.length, { timeoutMs: 120_000 });
    expect(
      completed()
        .map(([, id]) => id)
        .sort(),
    ).toEqual(ids.sort());
    expect((await api.get(`/v1/queues/${QUEUE}`)).counts).toMatchObject({ ready: 0, running: 0 });
    // A claim and a completion for each job would make twice as many.
    expect(tap.calls.length).toBeLessThan(ids.length);
  });
});
