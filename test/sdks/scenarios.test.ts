import { describe, expect, test } from 'vitest';
import { apiAt, freePort, startInstance, until } from '../support/index.ts';
import { execute } from './support/tools.ts';
import { ADMIN_KEY, ALL_WORKERS, naming, QUEUE, setUp } from './support/workers.ts';

/** A process and all its descendants, parents first. */
async function familyOf(pid) {
  const children = await execute(['pgrep', '-P', pid]).catch(() => '');
  const families = await Promise.all(children.split('\n').filter(Boolean).map(familyOf));
  return [String(pid), ...families.flat()];
}

describe.each(ALL_WORKERS)('the %s worker', (kind) => {
  /** Starts the worker on one job, which the test holds. */
  async function midJob(options = {}, settings = {}) {
    const scene = await setUp(kind, options);
    const id = await scene.enqueueHeld('first');
    const worker = scene.startWorker(settings);
    return { ...scene, id, worker, run: await scene.gate.started('first') };
  }

  async function expectToCarryOn({ api, gate, reaches }) {
    const id = await api.enqueue(QUEUE, gate.job('next'));
    (await gate.started('next')).finish();
    expect(await reaches(id, 'completed', api)).toMatchObject({ attempt: 1 });
  }

  test('keeps a long job past the length of its lease', async () => {
    const { id, run, tap, clock, maintenance, heartbeats, reaches } = await midJob({
      leaseSeconds: 3,
      steered: false,
    });
    const firstExpiry = new Date(tap.of('claim')[0].answer.jobs[0].leaseExpiresAt);
    while ((await clock.now()) <= firstExpiry) await heartbeats(1);
    await maintenance.catchUp();

    run.finish({ took: 'long' });
    expect(await reaches(id, 'completed')).toMatchObject({
      attempt: 1,
      errors: [],
      result: { took: 'long' },
    });
  });

  test('stops a job whose lease is lost, and leaves the new holder alone', async () => {
    const scene = await midJob();
    const { id, run, api, tap, clock } = scene;
    tap.fault = () => 'reset';
    const taken = await until(async () => {
      await clock.advance(60);
      return (await api.claim(QUEUE, { leaseSeconds: 600 }))[0];
    });
    expect(run.stopped).toBe(false);

    tap.fault = () => undefined;
    await until(() => run.stopped);
    await scene.worker.says([/lost its lease/, naming(id)]);
    await expectToCarryOn(scene);
    await api.complete(taken, { result: 'from the new holder' });
    expect(await api.job(id)).toMatchObject({
      attempt: 2,
      result: 'from the new holder',
      errors: [{ code: 'lease_expired' }],
    });
  });

  test('says so when its report finds the lease lost', async () => {
    const { id, run, api, tap, worker } = await midJob({ leaseSeconds: 3600 });
    await api.release(tap.of('claim')[0].answer.jobs[0], { delaySeconds: 600 });

    run.finish();
    await worker.says([/lost its lease/, naming(id)]);
  });

  test('stops a job that passes its time-out, and says so', async () => {
    const scene = await setUp(kind, { leaseSeconds: 3 });
    const id = await scene.enqueueHeld('slow', { timeoutSeconds: 600, maxAttempts: 1 });
    const worker = scene.startWorker();
    const run = await scene.gate.started('slow');
    await scene.clock.advance(601);

    await until(() => run.stopped);
    await worker.says([/lost its lease/, naming(id)]);
    await expectToCarryOn(scene);
  });

  test('stops a job that is cancelled', async () => {
    const scene = await midJob();
    await scene.api.post(`/v1/jobs/${scene.id}/cancel`);

    await until(() => scene.run.stopped);
    await scene.reaches(scene.id, 'cancelled');
    await expectToCarryOn(scene);
  });

  test('rides out a restart of the service', async () => {
    const scene = await midJob();
    const { id, run, tap, gate, clock, database } = scene;
    await scene.close();
    const before = tap.calls.length;
    tap.fault = () => (tap.calls.length % 2 ? 'reset' : 'bad gateway');
    await until(() => tap.calls.length >= before + 2);
    run.finish({ during: 'the outage' });
    await until(() => tap.calls.slice(before).some(({ action }) => action !== 'heartbeat'));
    await clock.advance(60, { outage: true });

    const { api, url } = await startInstance(database, { adminKey: ADMIN_KEY, steered: true });
    Object.assign(tap, { target: url, fault: () => undefined });
    expect(await scene.reaches(id, 'completed', api)).toMatchObject({
      attempt: 1,
      errors: [],
      result: { during: 'the outage' },
    });
    await expectToCarryOn({ ...scene, api });
    expect(gate.names()).toEqual(['first', 'next']);
  });

  test('finishes its job on SIGTERM, and takes no other', async () => {
    const { id, run, api, worker, gate, enqueueHeld, heartbeats } = await midJob();
    const left = await enqueueHeld('left');
    const exited = worker.kill('SIGTERM');
    await heartbeats(2);

    run.finish({ in: 'time' });
    expect(await exited).toMatchObject({ code: 0 });
    expect(await api.job(id)).toMatchObject({ state: 'completed', result: { in: 'time' } });
    expect(await api.job(left)).toMatchObject({ state: 'ready' });
    expect(gate.names()).toEqual(['first']);
  });

  test('spends no attempt when SIGTERM also reaches what its job has started', async () => {
    const { api, gate, enqueueHeld, startWorker } = await setUp(kind);
    const id = await enqueueHeld('deployed', { type: 'subprocess' });
    const worker = startWorker({ grace: 1 });
    await gate.started('deployed');

    // As systemd does: every process, whatever its group.
    const pids = await familyOf(worker.child.pid);
    await execute(['kill', '-TERM', ...pids]).catch(() => {});
    expect(await worker.exited).toMatchObject({ code: 0 });
    expect(await api.job(id)).toMatchObject({ errors: [] });
    expect(await api.claim(QUEUE)).toMatchObject([{ id, attempt: 1 }]);
  });

  // That one is a screenful of bash: it has one slot, and always finishes the job in hand.
  if (kind !== 'curl and jq') {
    test('runs no more cost at once than its capacity, and fills the room that a job leaves', async () => {
      const { gate, enqueueHeld, startWorker, heartbeats } = await setUp(kind);
      for (const [name, cost] of Object.entries({ a: 6, b: 3, c: 5 })) await enqueueHeld(name, { cost });
      startWorker({ concurrency: 4, capacity: 10 });
      const [a] = [await gate.started('a'), await gate.started('b')];
      await heartbeats(3);
      expect(gate.names().sort()).toEqual(['a', 'b']);

      a.finish();
      await gate.started('c');
    });

    test('stays healthy while the service is away, and says that it is', async () => {
      const healthPort = await freePort();
      const { tap } = await midJob({}, { healthPort });
      const health = () => apiAt(`http://127.0.0.1:${healthPort}`).get('/healthz');
      expect(await health()).toEqual({ ok: true, running: 1, stuck: 0, connected: true });

      tap.fault = () => 'bad gateway';
      await until(async () => !(await health()).connected);
      tap.fault = () => undefined;
      await until(async () => (await health()).connected);
    });

    test('releases what outlasts the grace period, without spending an attempt', async () => {
      const { id, run, api, worker } = await midJob({}, { concurrency: 2, grace: 0.2 });

      expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
      await until(() => run.stopped);
      expect(await api.claim(QUEUE)).toMatchObject([{ id, attempt: 1 }]);
      expect(await api.job(id)).toMatchObject({ errors: [] });
    });

    test('releases the jobs of an answer that was on its way at SIGTERM', async () => {
      const { api, tap, gate, enqueueHeld, startWorker } = await setUp(kind);
      tap.fault = (call) => (call === tap.calls[0] ? 'withhold answer' : undefined);
      const id = await enqueueHeld('unseen');
      const worker = startWorker();
      await until(() => tap.calls[0].answer);

      expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
      expect(await api.claim(QUEUE)).toMatchObject([{ id, attempt: 1 }]);
      expect(gate.names()).toEqual([]);
    });
  }

  test('repeats a claim and a complete whose answers were lost', async () => {
    const { tap, gate, enqueueHeld, startWorker, reaches } = await setUp(kind);
    const completions = () =>
      tap.calls.filter(({ action, body }) => action === 'complete' || body.complete?.length);
    tap.fault = (call) => ([tap.of('claim')[0], completions()[0]].includes(call) ? 'lose answer' : undefined);
    const id = await enqueueHeld('once');
    startWorker();

    (await gate.started('once')).finish();
    await until(() => completions()[1]?.answer);
    expect(await reaches(id, 'completed')).toMatchObject({ attempt: 1, errors: [] });
    expect(gate.names()).toEqual(['once']);
  });

  test('exits with the reason when its key is wrong', async () => {
    const { startWorker } = await setUp(kind);
    const { code, stderr } = await startWorker({}, { LEASEHOLD_KEY: 'not-a-key' }).exited;
    expect(code).toBeGreaterThan(0);
    expect(stderr).toMatch(/unauthorized|key is not/i);
  });
});
