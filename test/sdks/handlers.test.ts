import { describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { QUEUE, SDK_WORKERS, setUp } from './support/workers.ts';

// Released workers differ in the code, and programs may branch on it.
const TOO_LARGE = expect.stringMatching(/^(too_large|invalid_result)$/);

describe.each(SDK_WORKERS)('a handler of the %s worker', (kind) => {
  async function working(settings = {}) {
    const scene = await setUp(kind);
    const worker = scene.startWorker(settings);
    const outcome = async (job, state) => scene.reaches(await scene.api.enqueue(QUEUE, job), state);
    return { ...scene, worker, outcome };
  }

  test('gets and returns 64-bit numbers and any script unchanged', async () => {
    const { api, outcome } = await working();
    const payload = '{"z":9007199254740993,"a":"ü 日本 😀 \\u0000"}';
    const { id } = await outcome(`{"type":"echo","payload":${payload}}`, 'completed');
    expect((await api.send('GET', `/v1/jobs/${id}`)).text).toContain(`"result":${payload}`);
  });

  test('survives payloads that its language finds hard', async () => {
    const { api, outcome } = await working();
    for (const payload of ['1'.repeat(5000), '"\\ud83d"', '1e400', `${'['.repeat(256)}${']'.repeat(256)}`]) {
      const id = await api.enqueue(QUEUE, `{"type":"echo","payload":${payload}}`);
      expect(await api.get(`/v1/jobs/${id}?waitSeconds=30`)).toMatchObject({
        attempt: 1,
        finishedAt: expect.any(String),
      });
    }
    await outcome({ type: 'echo' }, 'completed');
  });

  test('reports progress, and hands a checkpoint to the next attempt', async () => {
    const { api, gate, reaches } = await working();
    const id = await api.enqueue(QUEUE, { ...gate.job('a'), type: 'resume', retry: { baseSeconds: 0 } });
    await until(async () => (await api.job(id)).progress?.done === 1);

    (await gate.started('a')).finish();
    expect(await reaches(id, 'completed')).toMatchObject({
      attempt: 2,
      result: { row: 7 },
      errors: [{ message: 'interrupted' }],
    });
  });

  test('keeps its lease when its progress is refused', async () => {
    const { api, gate, tap, reaches } = await working();
    const id = await api.enqueue(QUEUE, { ...gate.job('a'), type: 'chatty' });
    await until(() => tap.of('heartbeat').some(({ answer }) => answer.code === 'too_large'));
    await until(() => tap.of('heartbeat').at(-1).answer.results[0].ok);

    (await gate.started('a')).finish();
    expect(await reaches(id, 'completed')).toMatchObject({ attempt: 1 });
  });

  test('adds children', async () => {
    const { api, outcome } = await working();
    const { id } = await outcome({ type: 'split', payload: [1, 2] }, 'completed');
    const { jobs } = await api.get(`/v1/jobs?parentId=${id}&full=true`);
    expect(jobs.map(({ result }) => result).sort()).toEqual([1, 2]);
  });

  test('fails for good, hands a job back, or crashes without ending the worker', async () => {
    const { outcome } = await working();
    const retry = { baseSeconds: 600 };
    expect(await outcome({ type: 'crash', retry }, 'scheduled')).toMatchObject({
      errors: [{ message: expect.stringContaining('boom') }],
    });
    expect(await outcome({ type: 'unheard-of', retry }, 'scheduled')).toMatchObject({
      errors: [{ code: 'unknown_type' }],
    });
    expect(await outcome({ type: 'reject' }, 'failed')).toMatchObject({
      errors: [{ code: 'bad_input', message: 'no such customer' }],
    });
    expect(await outcome({ type: 'snooze' }, 'scheduled')).toMatchObject({ errors: [] });
  });

  test('fails a result that cannot be stored, and spares its neighbours in the batch', async () => {
    const { api, tap, gate, enqueueHeld, reaches } = await working();
    // While the first complete goes unanswered, the others gather behind it. No claim may carry them.
    tap.fault = ({ action, body }) => {
      if (action === 'complete') return 'reset';
      return body.complete?.length ? { status: 413, code: 'too_large' } : undefined;
    };
    const sizes = [1, 2, 2 ** 20 + 1, 3, 4, 33 * 2 ** 20];
    const ids = await api.enqueueAll(
      QUEUE,
      sizes.map((payload) => ({ type: 'repeat', payload })),
    );
    await enqueueHeld('last');
    (await gate.started('last')).finish();
    tap.fault = () => undefined;

    for (const [index, id] of ids.entries()) {
      if (sizes[index] < 10) await reaches(id, 'completed');
      else expect((await reaches(id, 'failed')).errors).toMatchObject([{ code: TOO_LARGE }]);
    }
    expect(tap.of('complete').some(({ body, answer }) => body.jobs.length > 1 && answer?.code)).toBe(true);
    const { errors } = await reaches(await api.enqueue(QUEUE, { type: 'not-json' }), 'failed');
    expect(errors[0].message).toMatch(/JSON/i);
  });

  test('that ignores a shutdown has its job released all the same', async () => {
    const { api, worker, outcome, heartbeats } = await working({ grace: 0.1 });
    const { id } = await outcome({ type: 'deaf' }, 'running');
    await heartbeats(1);

    expect(await worker.kill('SIGTERM')).toMatchObject({ code: 0 });
    expect(await api.claim(QUEUE)).toMatchObject([{ id, attempt: 1 }]);
  });
});
