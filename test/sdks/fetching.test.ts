import { describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { setUp } from './support/workers.ts';

// A wait that no test outlives: whatever happens within it did not come from a timer.
const AN_HOUR = 3600;

describe.each(['TypeScript', 'Python', 'Go'])('the %s worker', (kind) => {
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
});
