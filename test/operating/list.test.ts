import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { reachOf, UNRESTRICTED } from '../../src/engine/access.ts';
import { listJobs } from '../../src/engine/listing/list.ts';
import { startStack } from '../support/index.ts';
import { copies, failAll, finishAll, idsOf, pagesOf } from './scenes.ts';

const { api, engine, clock, sql } = await startStack();
const listed = async (query) => idsOf((await pagesOf(api, `/v1/jobs?${query}`)).flatMap(({ jobs }) => jobs));

describe('every filter, through any page and window', () => {
  const everything = [];
  let midway = '';

  beforeAll(async () => {
    const mixed = (count, job = {}) =>
      Array.from({ length: count }, (_, n) => ({
        ...job,
        type: ['a', 'b', null][n % 3],
        group: ['x', null][n % 2],
      }));
    const ids = [];
    for (const queue of ['one', 'two']) {
      midway = (await clock.now()).toISOString();
      ids.push(...(await finishAll(api, queue, mixed(14))), ...(await failAll(api, queue, mixed(13), 'E1')));
      ids.push(...(await failAll(api, queue, mixed(4))), ...(await api.enqueueAll(queue, mixed(30))));
      await api.claim(queue, { maxJobs: 12, leaseSeconds: 3600 });
      ids.push(...(await api.enqueueAll(queue, mixed(12, { delaySeconds: 3600 }))));
      ids.push(...(await api.enqueueAll(queue, mixed(12, { dependsOn: [ids.at(-1)] }))));
    }
    for (const id of ids.toReversed()) everything.push(await api.job(id));
  });

  test('gives what filtering all the jobs gives', async () => {
    const filters = fc.record(
      {
        queue: fc.constantFrom('one', 'two'),
        state: fc.constantFrom('scheduled', 'waiting', 'ready', 'running', 'completed', 'failed'),
        type: fc.constantFrom('a', null),
        group: fc.constantFrom('x', null),
        errorCode: fc.constantFrom('E1', null),
        finishedAfter: fc.constant(midway),
        dependsOn: fc.constant(everything[0].dependsOn[0]),
        reach: fc.constant('two'),
      },
      { requiredKeys: [] },
    );
    const sparse = filters.chain((all) =>
      fc.subarray(Object.entries(all), { maxLength: Math.min(3, Object.keys(all).length) }),
    );
    const matches = (job, [field, value]) =>
      ({
        errorCode: (job.errors.at(-1)?.code ?? null) === value,
        finishedAfter: job.finishedAt !== null && new Date(job.finishedAt) > new Date(value),
        dependsOn: job.dependsOn.includes(value),
        reach: job.queue === value,
      })[field] ?? job[field] === value;
    const none = { type: 'noType', group: 'noGroup', errorCode: 'noErrorCode' };

    const property = fc.asyncProperty(
      sparse,
      fc.constantFrom(7, 50),
      fc.constantFrom(12, 40, 1000),
      async (fields, limit, window) => {
        const { reach, ...filter } = Object.fromEntries(
          fields.map(([f, v]) => (v === null ? [none[f], true] : [f, v])),
        );
        const caller = { ...UNRESTRICTED, reach: reachOf(reach ? [reach] : null) };
        const found = [];
        let cursor: string | null | undefined;
        do {
          const page = await listJobs(engine, caller, { ...filter, limit, cursor }, window);
          expect(page.jobs.length).toBeLessThanOrEqual(limit);
          found.push(...page.jobs);
          cursor = page.nextCursor;
        } while (cursor !== null);
        expect(idsOf(found)).toEqual(
          idsOf(everything.filter((job) => fields.every((field) => matches(job, field)))),
        );
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 50 });
  });

  test('finishedBefore leaves out later and unfinished jobs', async () => {
    const early = everything.filter(({ queue, finishedAt }) => queue === 'one' && finishedAt);
    expect(await listed(`finishedBefore=${midway}`)).toEqual(idsOf(early));
  });
});

test('a full last page has no cursor', async () => {
  await api.enqueueAll('even', copies(4));
  expect((await pagesOf(api, '/v1/jobs?queue=even&limit=2')).map(({ jobs }) => jobs.length)).toEqual([2, 2]);
});

test("a job's children and dependencies are listed, in any queue", async () => {
  const parent = await api.enqueue('family');
  const [job] = await api.claim('family');
  const children = [{ ref: 'a' }, { ref: 'b', queue: 'elsewhere' }, { dependsOnRefs: ['a', 'b'] }];
  const [a, b, c] = idsOf((await api.complete(job, { children })).children);
  await api.complete((await api.claim('elsewhere'))[0]);

  expect(await listed(`parentId=${parent}&limit=2`)).toEqual([c, b, a]);
  expect(await listed(`parentId=${parent}&state=completed`)).toEqual([b]);
  expect(await listed(`dependencyOf=${c}`)).toEqual([b, a]);
  expect(await listed('parentId=nonsense')).toEqual([]);
  const outsider = { ...UNRESTRICTED, reach: reachOf(['elsewhere']) };
  expect((await listJobs(engine, outsider, { dependencyOf: c })).jobs).toEqual([]);
  expect((await api.job(parent)).children).toMatchObject({ ready: 1, waiting: 1, completed: 1, failed: 0 });
});

test('payloads and results come only with full, and then as sent', async () => {
  await api.post('/v1/queues/exact/jobs', '{"payload":{"z":9007199254740993,"a":1.0}}');
  const [brief] = (await api.get('/v1/jobs?queue=exact')).jobs;
  expect(brief).not.toHaveProperty('payload');
  expect(brief).not.toHaveProperty('result');
  expect((await api.send('GET', '/v1/jobs?queue=exact&full=true')).text).toContain(
    '{"z":9007199254740993,"a":1.0}',
  );
});

test('an answer is cut at 32 MiB, and the cursor goes on from there', async () => {
  const ids = await api.enqueueAll('heavy', copies(34));
  await sql(`update leasehold.jobs set payload = '"' || repeat('x', 1048574) || '"' where queue = 'heavy'`);
  const first = await api.send('GET', '/v1/jobs?queue=heavy&full=true');
  expect(first.text.length).toBeLessThanOrEqual(32 * 2 ** 20);
  const second = await api.get(`/v1/jobs?queue=heavy&cursor=${first.body.nextCursor}`);
  expect(first.body.jobs).toHaveLength(31);
  expect(idsOf([...first.body.jobs, ...second.jobs])).toEqual(ids.toReversed());
});

test.each([
  ['/v1/jobs?cursor=abc', 'cursor'],
  ['/v1/queues?cursor=AA', 'cursor'],
  ['/v1/workers?cursor=%F0%9F%98%80', 'cursor'],
  ['/v1/jobs?type=a&noType=true', 'noType'],
])('%s is refused', async (path, field) => {
  const { status, body } = await api.send('GET', path);
  expect([status, body.detail]).toEqual([400, expect.stringContaining(field)]);
});
