import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect } from 'vitest';
import { cleanUp, until } from '../support/index.ts';

const QUEUES = ['plain', 'tenants'];
const READS = [
  'jobs?limit=5',
  'queues',
  'queues/tenants/groups',
  'queues/plain/errors',
  'workers',
  'diagnostics',
].map((path) => `/v1/${path}`);
const MOST_ROUNDS = 20_000;
/** Producers wait while this many jobs are unfinished, so that the load ends soon after it is told to. */
const BACKLOG = 300;

/**
 * Producers and workers that use most of what the service does. Each call goes to the next instance, so a job
 * that one build leases is finished by another. No call is ever repeated: one that fails is a fault.
 */
export async function startLoad(first, applicationUrl) {
  const instances = [];
  const faults = [];
  /** By id: the payload, and how often it was delivered. A job may be delivered before its enqueue is answered. */
  const acknowledged = new Map();
  const delivered = new Map();
  const completed = new Set();
  const runningGroups = new Set();
  let turn = 0;
  let producing = true;
  let working = true;

  async function call(method, path, body = undefined) {
    const instance = instances[turn++ % instances.length];
    instance.inFlight++;
    try {
      const answer = await instance.api[method](path, body);
      if (path.endsWith('/complete')) instance.completions++;
      return answer;
    } finally {
      instance.inFlight--;
    }
  }
  const post = (path, body) => call('post', path, body);

  async function enqueueAll(jobs) {
    const answer = await post('/v1/jobs/bulk', { jobs });
    for (const [index, { id }] of answer.jobs.entries()) acknowledged.set(id, jobs[index].payload);
  }

  const application = new pg.Client(applicationUrl);
  await application.connect();
  cleanUp(() => application.end());

  const producers = [
    async (n) => {
      const payload = { n, fate: ['complete', 'fail', 'release', 'split'][n % 4] };
      const job = { payload, idempotencyKey: `key-${n}`, uniqueKey: `unique-${n}`, metadata: { n: `${n}` } };
      const { id } = await post('/v1/queues/plain/jobs', job);
      acknowledged.set(id, payload);
      expect(await post('/v1/queues/plain/jobs', job)).toEqual({ id, duplicate: true });
      expect(await call('get', `/v1/jobs/${id}`)).toMatchObject({ payload });
    },
    (n) =>
      enqueueAll([
        { queue: 'tenants', payload: { n }, group: `g${n % 7}`, cost: 1 + (n % 3) },
        { queue: 'plain', payload: { n }, ref: 'first', delaySeconds: 0.05 },
        { queue: 'plain', payload: { n }, dependsOnRefs: ['first'] },
      ]),
    async (n) => {
      const { rows } = await application.query(
        `select leasehold.enqueue('plain', $1::json, '{"priority": 1}') as id`,
        [{ n }],
      );
      acknowledged.set(rows[0].id, { n });
    },
    // An operator, so that a change to the tables that breaks a rarely used function is noticed too.
    async (n) => {
      const job = { payload: { n }, delaySeconds: 3600, group: 'late', groupVersion: `${n}` };
      const replacing = { ...job, uniqueKey: `late-${n}`, onDuplicate: 'replace' };
      const { id } = await post('/v1/queues/plain/jobs', replacing);
      await post('/v1/queues/plain/jobs', replacing);
      await call('patch', `/v1/jobs/${id}`, { priority: 2 });
      await post(`/v1/jobs/${id}/cancel`);
      await post(`/v1/jobs/${id}/retry`);
      acknowledged.set(id, job.payload);

      await call('put', '/v1/schedules/by-hand', {
        everySeconds: 3600,
        overlap: 'allow',
        job: { queue: 'plain', payload: { n } },
      });
      acknowledged.set((await post('/v1/schedules/by-hand/run')).id, { n });
      await call('patch', '/v1/queues/tenants/group?name=g1', { weight: 1 + (n % 3) });
      await post('/v1/queues/plain/purge', { state: 'failed' });
      for (const path of READS) await call('get', path);
    },
  ];

  async function handle({ id, leaseToken, attempt, group, payload }) {
    const { times = 0 } = delivered.get(id) ?? {};
    delivered.set(id, { times: times + 1, payload });
    expect(completed.has(id), `Job ${id} ran after its completion`).toBe(false);
    // A higher one would be an attempt that was spent without reaching a worker.
    expect(attempt, `The attempt of job ${id}`).toBe(payload.fate === 'fail' ? times + 1 : 1);
    expect(runningGroups.has(group), `Two jobs of the group ${group} ran at once`).toBe(false);
    if (group !== null) runningGroups.add(group);
    const report = (verb, fields) => post(`/v1/jobs/${id}/${verb}`, { leaseToken, ...fields });
    await report('heartbeat', { progress: 0.5 });
    runningGroups.delete(group);

    if (times === 0 && payload.fate === 'fail')
      return report('fail', { error: { message: 'Once' }, retryAfterSeconds: 0 });
    if (times === 0 && payload.fate === 'release') return report('release', { checkpoint: 1 });
    const children = payload.fate === 'split' ? [{ payload: { parent: id } }] : undefined;
    const answer = await report('complete', { result: id, children });
    for (const child of answer.children ?? []) acknowledged.set(child.id, { parent: id });
    completed.add(id);
  }

  async function work(fields, n) {
    const queues = n % 2 ? QUEUES : QUEUES.toReversed();
    const claim = {
      queues,
      maxJobs: 4,
      waitSeconds: 0.2,
      leaseSeconds: 120,
      claimId: randomUUID(),
      ...fields,
    };
    const { jobs } = await post('/v1/claim', claim);
    if (jobs.length > 0 && n % 3 === 0) {
      const byId = (list) => list.toSorted((a, b) => a.id - b.id);
      expect(byId((await post('/v1/claim', claim)).jobs), 'A repeated claim').toMatchObject(
        byId(jobs).map(sharedFields),
      );
    }
    await Promise.all(jobs.map(handle));
  }

  async function repeat(isOn, round) {
    for (let n = 0; isOn() && faults.length === 0 && n < MOST_ROUNDS; n++) {
      await round(n).catch((error) => faults.push(error));
    }
  }

  /** Ends early on a fault, and throws it. */
  async function reach(condition) {
    await until(() => faults.length > 0 || condition(), { timeoutMs: 120_000 });
    if (faults.length > 0) throw faults[0];
  }

  const load = {
    add: ({ api }) => instances.push({ api, inFlight: 0, completions: 0 }),
    /** As a load balancer does: it sends no more, and waits for the calls in flight. */
    async remove({ api }) {
      const [instance] = instances.splice(
        instances.findIndex((candidate) => candidate.api === api),
        1,
      );
      await reach(() => instance.inFlight === 0);
    },
    /** Resolves when every instance has completed more jobs. */
    flowing() {
      const targets = instances.map(({ completions }) => completions + 60);
      return reach(() => instances.every(({ completions }, index) => completions >= targets[index]));
    },
    /** Every job that was acknowledged must have been delivered as it was sent, and have completed. */
    async finish() {
      producing = false;
      await producersDone;
      await reach(async () => {
        const { queues } = await instances[0].api.get('/v1/queues');
        return (
          queues.reduce((jobs, { counts }) => jobs + counts.completed, 0) >= acknowledged.size &&
          completed.size >= acknowledged.size
        );
      });
      working = false;
      await workersDone;
      expect(faults).toEqual([]);
      expect(completed).toEqual(new Set(acknowledged.keys()));
      expect(new Map([...delivered].map(([id, { payload }]) => [id, payload]))).toEqual(acknowledged);
      return { jobs: completed.size, calls: turn };
    },
  };

  load.add(first);
  await first.api.patch('/v1/queues/tenants', { groupOrdered: true, concurrency: 5 });
  const hasRoom = () => !producing || acknowledged.size - completed.size < BACKLOG;
  const producersDone = Promise.all(
    producers.map((produce) =>
      repeat(
        () => producing,
        (n) => reach(hasRoom).then(() => produce(n)),
      ),
    ),
  );
  const workersDone = Promise.all(
    [{}, {}, {}, { capacity: 6, workerId: 'careful' }].map((fields) =>
      repeat(
        () => working,
        (n) => work(fields, n),
      ),
    ),
  );
  cleanUp(async () => {
    producing = working = false;
    await Promise.all([producersDone, workersDone]);
  });
  return load;
}

/** Some of what every release gives of a claimed job. A later one may give more. */
const sharedFields = ({ id, leaseToken, leaseExpiresAt, payload, metadata, group, checkpoint }) => ({
  id,
  leaseToken,
  leaseExpiresAt,
  payload,
  metadata,
  group,
  checkpoint,
});
