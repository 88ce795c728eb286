import { expect, test } from 'vitest';
import { startStack } from '../support/index.ts';
import { drain, newQueue, times } from '../support/scenes.ts';

const { api, engine, sql } = await startStack({ steered: true });

async function act(verb, id) {
  const answer = await api.send('POST', `/v1/jobs/${id}/${verb}`);
  await engine.settler.finish();
  return answer;
}

const statesOf = (...ids) => Promise.all(ids.map(async (id) => (await api.job(id)).state));

/**
 * A parent with a child that depends on a cancelled job, `late`, which itself depends on the parent. A second child
 * keeps the parent waiting. With `byGate`, it was another dependency that brought `late` down.
 */
async function knot({ queue = newQueue(), byGate = false, child = (_sibling) => ({}) } = {}) {
  const parents = newQueue();
  const gate = await api.enqueue(newQueue());
  const parent = await api.enqueue(parents);
  const late = await api.enqueue(queue, { dependsOn: [parent, gate] });
  await act('cancel', byGate ? gate : late);
  const { children } = await api.complete((await api.claim(parents))[0], {
    children: [{ dependsOn: [late], ...child('sibling') }, { ref: 'sibling' }],
  });
  await engine.settler.finish();
  return { parents, gate, parent, late, child: children[0].id };
}

function expectRefused(answer, { parent, late, child }) {
  expect(answer).toMatchObject({ status: 409, body: { code: 'invalid_state' } });
  expect(answer.body.detail).toContain(`jobs ${parent}, ${late}, ${child} waiting for each other`);
}

test('a retry is refused if the child that it brings back would close a cycle', async () => {
  const jobs = await knot();
  expectRefused(await act('retry', jobs.late), jobs);
  expect(await statesOf(jobs.parent, jobs.late, jobs.child)).toEqual(['waiting', 'cancelled', 'cancelled']);
});

test('a retry is refused if a child still waits for the job, and accepted once that child has run', async () => {
  const jobs = await knot({ child: (sibling) => ({ onDependencyFailure: 'run', dependsOnRefs: [sibling] }) });
  expectRefused(await act('retry', jobs.late), jobs);
  await api.complete((await api.claim(jobs.parents))[0]);
  await engine.settler.finish();
  expect((await act('retry', jobs.late)).status).toBe(200);
});

test('a retry is refused if the cycle is among the jobs that come back with it', async () => {
  const jobs = await knot({ byGate: true });
  expectRefused(await act('retry', jobs.gate), jobs);
});

test('a retry is accepted if the cycle is among jobs that another dependency keeps down', async () => {
  const jobs = await knot({ byGate: true });
  await api.fail((await api.claim(jobs.parents))[0], { retryable: false });
  await engine.settler.finish();
  expect((await act('retry', jobs.gate)).status).toBe(200);
  expect(await statesOf(jobs.parent, jobs.late)).toEqual(['failed', 'cancelled']);
});

test('a retry of the child is refused too, once the job that it depends on is back', async () => {
  const jobs = await knot({ child: () => ({ onDependencyFailure: 'run' }) });
  await act('cancel', jobs.child);
  expect((await act('retry', jobs.late)).status).toBe(200);
  expectRefused(await act('retry', jobs.child), jobs);
});

test("a parent's retry is refused if there would be a cycle among its descendants", async () => {
  const queue = newQueue();
  const top = await api.enqueue(queue);
  const { children } = await api.complete((await api.claim(queue))[0], {
    children: [{ ref: 'parent' }, { dependsOnRefs: ['parent'] }],
  });
  const [parent, late] = children.map(({ id }) => id);
  await act('cancel', late);
  const split = await api.complete((await api.claim(queue))[0], { children: [{ dependsOn: [late] }] });
  await engine.settler.finish();
  expect(await statesOf(top)).toEqual(['failed']);
  expectRefused(await act('retry', top), { parent, late, child: split.children[0].id });
});

test('a bulk retry skips the jobs that would close a cycle, and only those', async () => {
  const queue = newQueue();
  const knots = [await knot({ queue }), await knot({ queue })];
  const others = await api.enqueueAll(queue, [{}, {}]);
  for (const id of others) await act('cancel', id);
  const answer = await api.post(`/v1/queues/${queue}/retry`, { state: 'cancelled' });
  expect(answer).toMatchObject({ count: 2, skipped: 2 });
  expect(await statesOf(...others, ...knots.map(({ late }) => late))).toEqual([
    ...['ready', 'ready', 'cancelled', 'cancelled'],
  ]);
});

test('a child may come back with a job that does not wait for its parent', async () => {
  const queue = newQueue();
  const [parent, other] = await api.enqueueAll(queue, [{}, {}]);
  await act('cancel', other);
  await api.complete((await api.claim(queue))[0], { children: times(2, () => ({ dependsOn: [other] })) });
  await engine.settler.finish();
  expect((await act('retry', other)).status).toBe(200);
  for (let round = 0; round < 2; round++) {
    await drain(api, queue);
    await engine.settler.finish();
  }
  expect(await statesOf(parent)).toEqual(['completed']);
});

test('the search is bounded, and a job beyond it that would close a cycle stays down', async () => {
  const [queue, parents] = [newQueue(), newQueue()];
  const gate = await api.enqueue(queue);
  await api.enqueueAll(
    queue,
    times(3000, () => ({ dependsOn: [gate] })),
  );
  const parent = await api.enqueue(parents);
  const late = await api.enqueue(queue, { dependsOn: [parent, gate] });
  await act('cancel', gate);
  const { children } = await api.complete((await api.claim(parents))[0], {
    children: [{ dependsOn: [late] }, {}],
  });
  await engine.settler.finish();

  const [{ links }] = await sql(
    'select cardinality(awaited) as links from leasehold.waits_after_revival($1, true)',
    [[gate]],
  );
  expect(links).toBeLessThan(3000);
  expect((await act('retry', gate)).status).toBe(200);
  expect(await statesOf(late, children[0].id)).toEqual(['waiting', 'cancelled']);
});
