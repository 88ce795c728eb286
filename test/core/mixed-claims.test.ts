// What few jobs have travels apart from the rest of a claim's answer, so it must find its way back to the right job.
import { expect, it } from 'vitest';
import { startStack } from '../support/index.ts';
import { newQueue } from '../support/scenes.ts';

const { api } = await startStack();
const EXPIRY = '2099-01-02T03:04:05.678Z';
const PLAIN = { tags: [], expiresAt: null, parentId: null, checkpoint: null, steps: undefined };
const KINDS = [[], ['tags'], ['steps'], [], ['checkpoint'], ['expiry'], ['parent'], []];
const EVERYTHING = ['tags', 'expiry', 'parent', 'steps', 'checkpoint'];

/** Readies a job with these features in `queue`, and gives what a claim should say of it. */
async function prepare(queue, features, n, options) {
  const has = (feature) => features.includes(feature);
  const mark = `"${n}",\x01\\`;
  const given = { ...(has('tags') && { tags: [`tag:${n}`] }), ...(has('expiry') && { expiresAt: EXPIRY }) };
  // The priority lets it be claimed ahead of those that are ready already.
  const job = { queue, payload: mark, ...given, ...options, priority: 10 };
  const expected = { ...PLAIN, queue, payload: mark, ...given };
  if (has('parent')) {
    const parents = newQueue();
    expected.parentId = await api.enqueue(parents);
    await api.complete((await api.claim(parents))[0], { children: [job] });
  } else await api.post('/v1/jobs/bulk', { jobs: [job] });
  const [claimed] = await api.claim(queue);
  if (has('steps')) expected.steps = await api.steps(claimed, { name: `step ${n}`, result: mark });
  if (has('checkpoint')) expected.checkpoint = { mark };
  await api.release(claimed, has('checkpoint') ? { checkpoint: { mark } } : {});
  await api.patch(`/v1/jobs/${claimed.id}`, { priority: n % 2 });
  return { id: claimed.id, ...expected };
}

it.each([
  ['one queue', { queues: 1, groups: 1, claims: 1 }],
  ['several groups and queues', { queues: 2, groups: 3, claims: 1 }],
  ['claims that arrive together', { queues: 1, groups: 3, claims: 3 }],
  ['claims with a capacity', { queues: 2, groups: 3, claims: 2, capacity: 7 }],
])('gives each job its own rare fields with %s', async (_, { queues, groups, claims, capacity }) => {
  const names = Array.from({ length: queues }, () => newQueue());
  const expected = [];
  for (const [n, features] of [...KINDS, EVERYTHING, ...KINDS].entries()) {
    const options = { cost: 1 + (n % 3), ...(groups > 1 && { group: `g${n % groups}` }) };
    expected.push(await prepare(names[n % queues], features, n, options));
  }

  const claimed = new Map();
  const claim = () => api.claim(names, { maxJobs: Math.ceil(expected.length / claims), capacity });
  for (let round = 0; round < expected.length && claimed.size < expected.length; round++) {
    const answers = await Promise.all(Array.from({ length: claims }, claim));
    for (const job of answers.flat()) claimed.set(job.id, { steps: undefined, ...job });
  }
  expect(expected.map(({ id }) => claimed.get(id))).toMatchObject(expected);
});
