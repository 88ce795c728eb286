// Troubles made of ordinary calls whose cost could grow with the number of priorities or queues.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../../../src/contract/limits.ts';
import { ratio } from '../../cases/case.ts';
import { startMeters } from '../../harness/usage.ts';
import { type Api, leaseOf } from '../../load/api.ts';
import { exchange } from '../../load/drain.ts';
import { formatNumber } from '../../report/format.ts';
import { median } from '../../statistics.ts';
import { during, inParallel, timed } from '../../time.ts';
import { type Trouble, verify } from '../trouble.ts';

/** Runs the loops for this long, each starting the action at most every `everyMs`. Gives the number of runs. */
async function repeat(
  seconds: number,
  loops: number,
  everyMs: number,
  action: () => Promise<unknown>,
): Promise<number> {
  const running = during(seconds);
  let runs = 0;
  await inParallel(loops, async () => {
    for (; running(); runs++) await Promise.all([action(), sleep(everyMs)]);
  });
  return runs;
}

async function medianOfThree(measure: () => Promise<number>): Promise<number> {
  return median([await measure(), await measure(), await measure()]);
}

const PRIORITIES = 2 * LIMITS.priority + 1;
const CLAIM = 100;

function enqueueAt(api: Api, queue: string, priorities: number[]): Promise<unknown> {
  return api.enqueueMany(priorities.map((n) => ({ queue, group: 'tenant', priority: n, payload: { n } })));
}

const everyPriority = (): number[] => Array.from({ length: PRIORITIES }, (_, n) => n - LIMITS.priority);

/** The milliseconds of a claim, whose jobs are then completed and replaced. */
async function claimOverPriorities(api: Api, queue: string): Promise<number> {
  const asked = performance.now();
  const jobs = await exchange(api, { queues: [queue], maxJobs: CLAIM, leaseSeconds: 300 });
  const ms = performance.now() - asked;
  const priorities = jobs.map((job) => job.payload.n);
  verify(new Set(priorities).size === CLAIM, `a claim got ${jobs.length} jobs`);
  await exchange(api, { queues: [queue], maxJobs: 0, complete: jobs.map(leaseOf) });
  await enqueueAt(api, queue, priorities);
  return ms;
}

export const manyPriorities: Trouble = {
  title: `claims over ${formatNumber(PRIORITIES)} priorities with groupConcurrency`,
  async make({ api, seconds, measured }) {
    await api.configure('limited', { groupConcurrency: 1000 });
    await enqueueAt(api, 'limited', everyPriority());
    const claims = await measured(() => repeat(seconds, 1, 0, () => claimOverPriorities(api, 'limited')));
    return { evidence: `${formatNumber(claims)} claims, each of ${CLAIM} jobs of as many priorities` };
  },
  async costs({ lab, api }) {
    await enqueueAt(api, 'plain', everyPriority());
    // The other queue has had its first claim.
    await claimOverPriorities(api, 'plain');
    const { limited, plain } = await lab.interleave({
      limited: () => claimOverPriorities(api, 'limited'),
      plain: () => claimOverPriorities(api, 'plain'),
    });
    const name = `a claim of ${CLAIM} with groupConcurrency, to one without`;
    return [ratio(name, limited, plain, 'ms')];
  },
};

const ROUND_TRIP_MS = 20;

/** The milliseconds of a claim on queues that no claim has named before, of which only the last has a job. */
async function coldClaim(api: Api): Promise<number> {
  const prefix = randomUUID();
  const queues = Array.from({ length: LIMITS.queuesPerClaim }, (_, n) => `${prefix}-${n}`);
  const { id } = await api.enqueue(queues.at(-1) as string, {});
  const asked = performance.now();
  const { jobs } = await api.claim({ queues, leaseSeconds: 300 });
  verify(jobs[0]?.id === id, "a claim did not get the last queue's job");
  return performance.now() - asked;
}

export const coldClaims: Trouble = {
  title: `cold claims on ${LIMITS.queuesPerClaim} queues, ${ROUND_TRIP_MS} ms from the database`,
  service: { roundTripMs: ROUND_TRIP_MS },
  async make({ api, seconds, measured }) {
    const readMs = 1000 * (await timed(() => api.call('GET', '/v1/jobs?limit=1')));
    verify(readMs >= ROUND_TRIP_MS - 2, 'the database is nearer than that');
    const claims = await measured(() => repeat(seconds, 4, 1000, () => coldClaim(api)));
    return { evidence: `${claims} claims, each of which got the job in its last queue` };
  },
  async costs({ api }) {
    const ms = await medianOfThree(() => coldClaim(api));
    const name = `a cold claim on ${LIMITS.queuesPerClaim} queues, at ${ROUND_TRIP_MS} ms a trip`;
    return [{ name, value: ms, unit: 'ms' }];
  },
};

const QUEUES = 10_000;

async function readPage(api: Api): Promise<void> {
  const { jobs } = await api.call<{ jobs: unknown[] }>('GET', '/v1/jobs?state=ready');
  verify(jobs.length > 0, 'a page of ready jobs was empty');
}

export const manyQueues: Trouble = {
  title: `${formatNumber(QUEUES)} queues that are listed and scraped`,
  async make({ lab, api, sql, seconds, measured }) {
    const count = Math.min(LIMITS.jobsPerEnqueue, lab.count(QUEUES));
    await api.enqueueMany(Array.from({ length: count }, (_, n) => ({ queue: `queue-${n}` })));
    const filled = `select count(distinct queue) from leasehold.live_jobs where queue like 'queue-%'`;
    verify((await sql.number(filled)) === count, 'some queues have no job');

    const reads = [
      () => readPage(api),
      () => api.text('GET', '/v1/queues'),
      () => api.text('GET', '/metrics'),
    ];
    const [pages, lists, scrapes] = await measured(() =>
      Promise.all(reads.map((read) => repeat(seconds, 1, 1000, read))),
    );
    return { evidence: `${pages} pages of ready jobs, ${lists} of queues and ${scrapes} scrapes` };
  },
  async costs({ lab, api, sql }) {
    // Otherwise autovacuum would do it during the idle time.
    await sql.rows('vacuum analyze');
    await sleep(1000 * lab.seconds(2));
    const read = startMeters(lab.meters());
    await sleep(1000 * lab.seconds(10));
    const { elapsed = 0, service = 0, database = 0 } = read();
    const share = (cpuSeconds: number): number => (100 * cpuSeconds) / elapsed;
    const pageSeconds = await medianOfThree(() => timed(() => readPage(api)));
    const bytes = Buffer.byteLength(await api.text('GET', '/metrics'));
    return [
      {
        name: 'share of a core when idle, with the database',
        value: share(service + database),
        unit: '%',
        detail: `PostgreSQL took ${share(database).toFixed(1)}%`,
      },
      { name: 'a page of /v1/jobs?state=ready', value: 1000 * pageSeconds, unit: 'ms' },
      { name: 'size of /metrics', value: bytes, unit: 'bytes' },
    ];
  },
};
