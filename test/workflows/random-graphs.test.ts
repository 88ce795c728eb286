import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startStack, until } from '../support/index.ts';
import { newQueue } from '../support/scenes.ts';

const { api, instances, sql } = await startStack({ instances: 2 });

const node = fc.record({
  edges: fc.array(fc.nat(), { maxLength: 3 }),
  lenient: fc.boolean(),
  failures: fc.constantFrom(0, 0, 0, 1, 2),
  children: fc.constantFrom(0, 0, 0, 2, 3),
});
const meddling = fc.array(fc.tuple(fc.constantFrom('cancel', 'retry', 'retry'), fc.nat()), { maxLength: 12 });

/** Each job depends on some of those before it. */
const graphOf = (nodes) =>
  nodes.map(({ edges, lenient, ...payload }, n) => ({
    ref: `${n}`,
    dependsOnRefs: n === 0 ? [] : edges.map((edge) => `${edge % n}`),
    onDependencyFailure: lenient ? 'run' : 'cancel',
    maxAttempts: 1,
    payload,
  }));

const jobsIn = async (queue) => (await api.get(`/v1/jobs?queue=${queue}&limit=1000`)).jobs;
const isFinished = (job) => ['completed', 'failed', 'cancelled'].includes(job.state);

/** Works and meddles until every job has finished. */
async function runOut(queue, nodes, acts, completions) {
  let over = false;
  async function work({ api: through }) {
    while (!over) {
      for (const job of await through.claim(queue, { maxJobs: 3, waitSeconds: 0.02 })) {
        const { dependsOn, onDependencyFailure } = await through.job(job.id);
        if (onDependencyFailure === 'cancel') {
          for (const id of dependsOn) expect((await through.job(id)).state).toBe('completed');
        }
        expect(completions).not.toContain(job.id);
        const [verb, pick] = acts.pop() ?? [];
        if (verb) {
          const jobs = await jobsIn(queue);
          expect([200, 409]).toContain(
            (await through.send('POST', `/v1/jobs/${jobs[pick % jobs.length].id}/${verb}`)).status,
          );
        }
        if (job.attempt <= job.payload.failures) await through.fail(job);
        else {
          const children = graphOf(
            nodes.slice(0, job.payload.children).map((each) => ({ ...each, children: 0 })),
          );
          completions.push((await through.complete(job, { children })).id);
        }
      }
    }
  }
  const settled = until(async () => {
    const [{ busy }] = await sql(
      'select exists (select from leasehold.live_jobs where queue = $1) or exists (select from leasehold.follow_ups) as busy',
      [queue],
    );
    return !busy;
  }).finally(() => {
    over = true;
  });
  await Promise.all([settled, ...instances.map(work)]);
}

async function expectConsistent(queue) {
  const jobs = await jobsIn(queue);
  expect(jobs.filter((job) => !isFinished(job))).toEqual([]);
  for (const job of jobs.filter((each) => each.state === 'completed')) {
    expect(jobs.filter((child) => child.parentId === job.id && child.state !== 'completed')).toEqual([]);
  }
  const early = await sql(
    `select d.job_id from leasehold.dependencies d
      join leasehold.outcomes job on job.job_id = d.job_id
      join leasehold.outcomes dependency on dependency.job_id = d.dependency_id
      where job.queue = $1 and d.required and job.started_at < dependency.finished_at`,
    [queue],
  );
  expect(early).toEqual([]);
  return jobs;
}

test('random graphs with failures, cancels and retries always finish, in order, and can be retried to the end', {
  timeout: 180_000,
}, async () => {
  const graphs = fc.array(node, { minLength: 3, maxLength: 14, size: 'max' });
  const property = fc.asyncProperty(graphs, meddling, async (nodes, acts) => {
    const queue = newQueue();
    const completions = [];
    await api.enqueueAll(queue, graphOf(nodes));
    await runOut(queue, nodes, [...acts], completions);

    for (let round = 0; ; round++) {
      const undone = (await expectConsistent(queue)).filter((job) => job.state !== 'completed');
      if (undone.length === 0) break;
      expect(round).toBeLessThan(80);
      for (const { id } of undone.reverse()) await api.send('POST', `/v1/jobs/${id}/retry`);
      await runOut(queue, nodes, [], completions);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 8, endOnFailure: true });
});
