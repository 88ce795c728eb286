import { beforeAll, describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { times } from '../support/scenes.ts';
import { ALL_PRODUCERS, order } from './support/producers.ts';
import { ADMIN_KEY, naming, QUEUE, SDK_WORKERS, setUp } from './support/workers.ts';

const HOUR = 3600;
const echo = (payload, options = {}) => ({ queue: QUEUE, type: 'echo', payload, ...options });

describe.each(SDK_WORKERS)('the steps of a %s handler', (kind) => {
  let scene: Awaited<ReturnType<typeof setUp>>;
  let worker: ReturnType<typeof scene.startWorker>;
  // One slot, so that a suspended handler that kept it would stop everything.
  beforeAll(async () => {
    scene = await setUp(kind, { leaseSeconds: 600 });
    worker = scene.startWorker();
  }, 120_000);

  const start = (script, options = {}) =>
    scene.api.enqueue(QUEUE, { type: 'durable', payload: { script }, retry: { baseSeconds: 0 }, ...options });
  const resultOf = async (id) => (await scene.reaches(id, 'completed')).result;
  const namesOf = async (id) => (await scene.api.get(`/v1/jobs/${id}/steps`)).steps.map(({ name }) => name);
  const waitsAt = (id, step) => until(async () => (await scene.api.job(id)).reason?.step === step);
  const held = (name) => ({ step: name, url: scene.gate.job(name).payload.url });
  const leaseOf = (id) =>
    scene.tap
      .of('claim')
      .flatMap(({ answer }) => answer?.jobs ?? [])
      .findLast((job) => job.id === id);
  const runsOf = (name) => scene.gate.names().filter((run) => run === name).length;

  test('run once each, in a loop too, and each gets a full set of attempts', async () => {
    const script = [held('once'), ...[2, 3, 4].map((n) => ({ step: 'loop', value: n, failUntil: n }))];
    const id = await start(script, { maxAttempts: 2 });
    (await scene.gate.started('once')).finish({ a: 1 });
    expect(await scene.reaches(id, 'completed')).toMatchObject({ attempt: 4, result: [{ a: 1 }, 2, 3, 4] });
    expect([runsOf('once'), await namesOf(id)]).toEqual([1, ['once', 'loop', 'loop#2', 'loop#3']]);
  });

  test('give what was recorded first, through a lost answer', async () => {
    const id = await start([held('raced')]);
    const run = await scene.gate.started('raced');
    await scene.api.steps(leaseOf(id), { name: 'raced', result: 'first' });
    const faults = ['lose answer', 'bad gateway'];
    scene.tap.fault = ({ action }) => (action === 'steps' ? faults.shift() : undefined);
    run.finish('second');
    expect([await resultOf(id), faults]).toEqual([['first'], []]);
  });

  test('sleep without a slot or an attempt, and tell a time-out from a null signal', async () => {
    const waits = [
      { sleep: 'nap', seconds: HOUR },
      { signal: 'a', seconds: HOUR },
      { signal: 'b', seconds: HOUR },
    ];
    const id = await start([...waits, { signal: 'early' }], { maxAttempts: 1 });
    await scene.api.signal(id, 'early', { payload: { n: 1 } });
    await waitsAt(id, 'nap');
    expect(await resultOf(await scene.api.enqueue(QUEUE, { type: 'echo', payload: 'meanwhile' }))).toBe(
      'meanwhile',
    );
    await scene.clock.advance(HOUR);
    await waitsAt(id, 'a');
    await scene.api.signal(id, 'a');
    await waitsAt(id, 'b');
    await scene.clock.advance(HOUR);

    expect(await resultOf(id)).toEqual([null, { payload: null }, 'timed out', { payload: { n: 1 } }]);
    await until(() => worker.output.stdout.includes(`outcome ${id} completed`));
    expect(worker.output.stdout.match(new RegExp(`(?<=outcome ${id} )\\w+`, 'g'))).toEqual([
      ...times(3, () => 'suspended'),
      'completed',
    ]);
    expect(worker.output.stderr).not.toMatch(naming(id));
  });

  test('in parallel are recorded before a wait beside them suspends the job', async () => {
    const id = await start([
      { parallel: [held('left'), held('right'), { step: 'quick' }] },
      { signal: 'go' },
    ]);
    const runs = [await scene.gate.started('left'), await scene.gate.started('right')];
    for (const [n, run] of runs.entries()) run.finish(n);
    await waitsAt(id, 'go');
    await scene.api.signal(id, 'go');
    expect((await resultOf(id))[0]).toEqual([0, 1, null]);

    const beside = await start([{ parallel: [held('slow'), { signal: 'beside' }] }]);
    // In a language with threads, the wait may come before the step has begun.
    await until(async () => runsOf('slow') > 0 || (await scene.api.job(beside)).state === 'waiting');
    if (runsOf('slow') > 0) {
      (await scene.gate.started('slow')).finish(1);
      await waitsAt(beside, 'beside');
      expect(await namesOf(beside)).toEqual(['slow']);
    }
    await scene.api.signal(beside, 'beside');
    (await scene.gate.started('slow')).finish(1);
    expect([await resultOf(beside), runsOf('slow')]).toEqual([[[1, { payload: null }]], 1]);
  });

  test('go no further when a catch is put around a wait', async () => {
    const id = await start([{ swallow: { signal: 'go' } }, held('after')]);
    await waitsAt(id, 'go');
    if (kind !== 'TypeScript') await worker.says([/swallowed/, naming(id)]);
    await resultOf(await scene.api.enqueue(QUEUE, { type: 'echo' }));
    expect(runsOf('after')).toBe(0);
    await scene.api.signal(id, 'go', { payload: 1 });
    (await scene.gate.started('after')).finish(2);
    expect(await resultOf(id)).toEqual([{ payload: 1 }, 2]);
  });

  test('call other tasks and get their outcomes, on a single slot', async () => {
    const jobs = [echo('a'), echo({ name: 'x', permanent: true }, { type: 'step' }), echo('c')];
    const id = await start([{ call: 'parts', jobs }, { call: 'none', jobs: [] }, { invoice: 'bill' }]);
    const completed = (result) => ({ state: 'completed', result, code: null });
    expect(await resultOf(id)).toEqual([
      [completed('a'), { state: 'failed', result: null, code: 'hopeless' }, completed('c')],
      [],
      5,
    ]);
    expect(await scene.api.job(id)).toMatchObject({ attempt: 1, children: { completed: 3, failed: 1 } });
    expect(await namesOf(id)).toEqual(
      expect.arrayContaining(['parts', 'parts:results', 'bill', 'bill:results']),
    );
  });

  test.each([
    ['child_failed', { invoice: 'bill', note: 'hopeless' }],
    ['nested_step', { nested: { sleep: 'inner', seconds: HOUR } }],
  ])('fail for good with %s', async (code, op) => {
    expect(await scene.reaches(await start([op]), 'failed')).toMatchObject({
      attempt: 1,
      errors: [{ code }],
    });
  });

  test('fail for good when a result cannot be stored', async () => {
    const id = await start([held('huge')]);
    (await scene.gate.started('huge')).finish('x'.repeat(2 ** 20));
    expect(await scene.reaches(id, 'failed')).toMatchObject({
      attempt: 1,
      errors: [{ code: 'invalid_result', message: expect.stringContaining('huge') }],
    });
  });

  test("read the job's own fields, pass them on, and read its dependencies' results", async () => {
    const dependency = await scene.api.enqueue(QUEUE, { type: 'echo', payload: 7, ref: 'seven' });
    const child = { queue: QUEUE, type: 'durable', payload: { script: [{ job: true }] } };
    const id = await start([{ inputs: true }, { job: true }, { call: 'c', jobs: [child], inherit: true }], {
      dependsOn: [dependency],
      priority: 3,
      tags: ['t'],
      expiresInSeconds: HOUR,
    });
    const [inputs, own, [{ result }]] = await resultOf(id);
    expect(inputs[0]).toEqual({ ref: 'seven', state: 'completed', result: 7 });
    expect([own, ...result]).toEqual([
      { priority: 3, parentId: null, tags: ['t'], hasExpiry: true },
      { priority: 3, parentId: id, tags: ['t'], hasExpiry: false },
    ]);
  });

  test('pass on no metadata that is over the limit, as that of an SQS message may be', async () => {
    const id = await start([{ call: 'c', jobs: [echo(1)], inherit: true }], { delaySeconds: HOUR });
    const metadata = JSON.stringify({ 'AWS.SenderId': '1', large: 'x'.repeat(5000) });
    await scene.sql('update leasehold.jobs set metadata = $2 where id = $1', [id, metadata]);
    await scene.api.patch(`/v1/jobs/${id}`, { runAt: '2020-01-01T00:00:00Z' });
    expect((await resultOf(id))[0]).toMatchObject([{ result: 1 }]);
  });

  test('read from `inputs` the results that were too large for the wait', async () => {
    const id = await start([held('filling'), { call: 'parts', jobs: [echo('y'.repeat(2000))] }]);
    const run = await scene.gate.started('filling');
    const result = 'x'.repeat(2 ** 20 - 100);
    await scene.api.steps(leaseOf(id), ...times(8, (n) => ({ name: `s${n}`, result })));
    run.finish();
    expect((await resultOf(id))[1]).toMatchObject([{ result: 'y'.repeat(2000) }]);
    const { steps } = await scene.api.get(`/v1/jobs/${id}/steps`);
    expect(steps.at(-1).result.truncated).toBe(true);
  });
});

describe.each(SDK_WORKERS.filter((kind) => !kind.includes('processes')))('a batch handler of %s', (kind) => {
  test('gets many jobs in one call, each with its own outcome', async () => {
    const { api, reaches, startWorker } = await setUp(kind, { leaseSeconds: 600 });
    const batchOf = (payloads) =>
      api.enqueueAll(
        QUEUE,
        payloads.map((payload) => ({ type: 'batch', payload, maxAttempts: 1 })),
      );
    const [first, bad, ...others] = await batchOf([{}, { fail: true }, {}, {}]);
    startWorker({ concurrency: 8, batch: true });
    for (const id of [first, ...others]) expect((await reaches(id, 'completed')).result).toBe(4);
    expect((await reaches(bad, 'failed')).errors).toMatchObject([{ code: 'planned' }]);

    for (const id of await batchOf([{}, {}, { crash: true }, {}])) {
      expect((await reaches(id, 'failed')).errors[0].message).toContain('batch crashed');
    }

    // It lingers for no longer than its time-out allows.
    const alone = await api.enqueue(QUEUE, { type: 'batch', payload: {}, timeoutSeconds: 6 });
    expect(await reaches(alone, 'completed')).toMatchObject({ attempt: 1, result: 1 });
  });
});

describe.each(ALL_PRODUCERS)('the %s producer', (kind) => {
  test('sends a signal once through a lost answer, and raises a refusal', async () => {
    const { api, tap } = await setUp(kind);
    const signal = (fields) =>
      order(
        kind,
        { do: 'signal', name: 's', payload: [1], ...fields },
        { LEASEHOLD_URL: tap.url, LEASEHOLD_KEY: ADMIN_KEY },
      );
    const id = await api.enqueue(QUEUE, { uniqueKey: 'order/7' });
    const faults = ['lose answer'];
    tap.fault = () => faults.shift();
    expect(await signal({ queue: QUEUE, uniqueKey: 'order/7' })).toMatchObject({ id });
    expect((await api.get(`/v1/jobs/${id}/steps`)).signals).toHaveLength(1);

    await api.post(`/v1/jobs/${id}/cancel`);
    expect(await signal({ id })).toMatchObject({ error: { status: 409, code: 'invalid_state' } });
  });
});
