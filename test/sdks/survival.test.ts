import { describe, expect, test } from 'vitest';
import { apiAt, freePort, until } from '../support/index.ts';
import { MISDEEDS } from './support/languages.ts';
import { naming, QUEUE, SDK_WORKERS, setUp } from './support/workers.ts';

describe.each(SDK_WORKERS)('the %s worker', (kind) => {
  test('reports every misdeed of a handler, and the job beside it comes to no harm', async () => {
    const { api, gate, enqueueHeld, startWorker, reaches } = await setUp(kind);
    const neighbour = await enqueueHeld('neighbour');
    const worker = startWorker({ concurrency: 2 });
    const run = await gate.started('neighbour');

    const misdeeds = Object.entries(MISDEEDS[kind]);
    expect(misdeeds).not.toEqual([]);
    for (const [payload, { state, result, message, code, log }] of misdeeds) {
      const id = await api.enqueue(QUEUE, { type: 'misbehave', payload, maxAttempts: 1 });
      const job = await reaches(id, state).catch((cause) => {
        throw new Error(`"${payload}" did not end as ${state}. The log:\n${worker.output.stderr}`, { cause });
      });
      if (result !== undefined) expect(job.result, payload).toEqual(result);
      if (message) expect(job.errors.at(-1).message, payload).toMatch(message);
      if (code) expect(job.errors.at(-1).code, payload).toBe(code);
      if (log) await worker.says(log);
    }

    run.finish();
    expect(await reaches(neighbour, 'completed')).toMatchObject({ attempt: 1, errors: [] });
    expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
  });

  /** Starts the worker on a job that will not stop, and lets that job's time run out. */
  async function pastTimeOut(settings) {
    const scene = await setUp(kind);
    const id = await scene.enqueueHeld('slow', { type: 'obstinate', timeoutSeconds: 600, maxAttempts: 1 });
    const healthPort = await freePort();
    const worker = scene.startWorker({ stuckSeconds: 0.2, healthPort, ...settings });
    const run = await scene.gate.started('slow');
    await scene.clock.advance(601);
    await worker.says([/lost its lease/, naming(id)]);
    return {
      ...scene,
      id,
      worker,
      run,
      health: () => apiAt(`http://127.0.0.1:${healthPort}`).send('GET', '/'),
    };
  }

  if (kind === 'Python in processes') {
    test('kills a handler that runs on past its time-out, and uses the slot again', async () => {
      const { run, gate, enqueueHeld, health } = await pastTimeOut();
      await until(() => run.stopped);
      await enqueueHeld('next');
      await gate.started('next');
      expect(await health()).toMatchObject({ status: 200, body: { stuck: 0 } });
    });
    return;
  }

  test('says that a slot is stuck, and is unhealthy until the handler ends', async () => {
    const { id, api, run, worker, gate, enqueueHeld, health } = await pastTimeOut();
    const next = await enqueueHeld('next');
    await worker.says([/is stuck/, naming(id)]);
    expect(await health()).toMatchObject({ status: 503, body: { ok: false, stuck: 1 } });
    expect(await api.job(next)).toMatchObject({ state: 'ready' });

    run.finish();
    await gate.started('next');
    expect(await health()).toMatchObject({ status: 200, body: { ok: true, stuck: 0, running: 1 } });
    expect(worker.output.stderr.match(/is stuck/g)).toHaveLength(1);
    await until(() => worker.output.stdout.includes(`outcome ${id} lost\n`));
  });

  test('puts a spare slot in place of a stuck one, and takes it back', async () => {
    const { api, run, gate, enqueueHeld, health, heartbeats } = await pastTimeOut({ spareSlots: 1 });
    await enqueueHeld('next');
    await gate.started('next');
    expect(await health()).toMatchObject({ status: 200, body: { ok: true, stuck: 1 } });

    const last = await enqueueHeld('last');
    run.finish();
    await until(async () => (await health()).body.stuck === 0);
    await heartbeats(3);
    expect(await api.job(last)).toMatchObject({ state: 'ready' });
  });
});
